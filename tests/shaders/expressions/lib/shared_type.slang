struct Token { int value; }
