import shared_type;
int operator*(Token left, int right) { return left.value * right; }
extension Token { int describe() { return 100; } }
public int viaMultiplies(Token token) { return token * 3 + token.describe(); }
