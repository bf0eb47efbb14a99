static const int parts = 0;
int guarded(int whole) { return parts == 0 ? 0 : whole / parts; }
int unguarded(int whole) { return whole % parts; } // ERROR E30002
