//// Bases, characters and swizzles of literals
// EXPECT int: 51 97 65 100 8 5 1 2
MAIN
{
    result[0] = 0b101 + 017 + 0x1F;
    result[1] = 'a';
    result[2] = '\x41';
    result[3] = (int)1e2f;
    result[4] = (int)0x1p3;
    result[5] = (int).5e1h;
    result[6] = 1.xx.y;
    result[7] = (int)2.5.xx.y;
}

//// The types of literals
// EXPECT int: 4 8 4 4 8 1 8 8
MAIN
{
    result[0] = sizeof(1);
    result[1] = sizeof(2147483648);
    result[2] = sizeof(0xFFFFFFFF);
    result[3] = sizeof(1l);
    result[4] = sizeof(1z);
    result[5] = sizeof(true);
    result[6] = sizeof(1.0lf);
    result[7] = sizeof(1ull);
}

//// Raw and joined strings hash alike
// EXPECT int: 807794786 803596449 807794786 0
MAIN
{
    result[0] = getStringHash("abc");
    result[1] = getStringHash(R"x(a"b)x");
    result[2] = getStringHash("a" "bc");
}

//// A string constant passes through a function
// EXPECT int: 6822401 0
static const String k = "hi";
int h(String s) { return getStringHash(s); }
MAIN
{
    result[0] = h(k);
}

//// The bits of a float constant
// EXPECT int: 1065353216 15360 0
MAIN
{
    result[0] = __floatAsInt(1.0);
    result[1] = __floatAsInt(1.0h);
}

//// A prefix needs digits
void f() { int c = 0x; }

//// A number that is too large
void f() { var c = 99999999999999999999999; } // ERROR E10003

//// Suffixes in an order that means nothing
void f() { var a = 0LUL; } // ERROR E10003
void g() { var a = 0LZ; } // ERROR E10003
void h() { var a = 0Ll; } // ERROR E10003
void k() { var a = 0ULL + 0llu + 0Lu + 0uz + 0ZU; }

//// Members of literals with a suffix or a base
// EXPECT int: 16 15 5 3
MAIN
{
    result[0] = 0x10.x;
    result[1] = 0xFu.xx.y;
    result[2] = 5ll.toInt();
    result[3] = int(0x1.8p1);
}
