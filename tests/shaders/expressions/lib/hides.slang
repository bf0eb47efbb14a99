import describes;
import shared_type;
int viaHidden(Token token) { return token.describe(); }
