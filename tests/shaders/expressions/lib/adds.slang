import shared_type;
int operator*(Token left, int right) { return left.value + right; }
extension Token { int describe() { return 1; } }
public int viaAdds(Token token) { return token * 3 + token.describe(); }
