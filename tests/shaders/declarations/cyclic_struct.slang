struct Outer { Inner inner[2]; }
struct Inner { Outer outer; } // ERROR E39998
