import shared_type;
public extension Token { public int describe() { return 7; } }
