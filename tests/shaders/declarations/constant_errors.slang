static float changing = 1;
float read() { return changing; }
static const float indirect = read() * 2; // ERROR E39997
static const float fine = sin(1.0);
