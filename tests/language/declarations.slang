//// Most keywords are also names
// EXPECT int: 16 0
struct S
{
    int get;
    int set;
    int ref;
    int let;
    int var;
    int func;
    int property;
    int module;
    int each;
    int sample;
    int in_;
    int is;
    int optional;
}
MAIN
{
    S s = {};
    int point = 1, line = 2, triangle = 3, import = 4, expand = 5, where = 6;
    result[0] = s.set + point + line + triangle + import + where;
}

//// Statics are initialized in order
// EXPECT int: 4 0
static int a = 1, b = a + 1;
static int c[] = {a, b};
static float2 v = {a, b};
MAIN
{
    result[0] = c[1] + (int)v.y;
}

//// Constants and loop counters are constexpr
// EXPECT int: 2 0 1 0
int f(constexpr int a) { return a; }
int g(constexpr int a)
{
    int b = a + 1;
    return f(b);
}
MAIN
{
    result[0] = g(1);
    for (int i = 0; i<2; i++) result[i + 1] = f(i);
}

//// A parameter is not constexpr
int f(constexpr int a) { return a; }
int g(int a) { return f(a); } // ERROR E39997
MAIN
{
    result[0] = g(1);
}

//// A static variable is not constexpr
int f(constexpr int a) { return a; }
static int k = 1;
MAIN
{
    result[0] = f(k); // ERROR E39997
}

//// A modern parameter is constant
func f(x : int) { x = 1; } // ERROR E30011

//// Two interpolations
nointerpolation linear float m; // ERROR E31201

//// A modifier twice
uniform uniform int x; // ERROR E31201

//// A struct is not inline
inline struct S {} // ERROR E31201

//// A struct is not const
const struct S {} // ERROR E31201

//// A local is not coherent
void f() { globallycoherent int y; } // ERROR E31201

//// A local has no register
void f() { int x : register(t0); } // ERROR E31201

//// A register needs a number
Texture2D t : register(t); // ERROR E39007
MAIN
{
}

//// A register's second part is a space
Texture2D t : register(t0, foo1); // ERROR E39007
MAIN
{
}

//// An offset's second part is a component
cbuffer C { float a : packoffset(c0.q); } // ERROR E39007
MAIN
{
}

//// An unknown image format
[format("nope")] RWTexture2D<float> t; // ERROR E31002
MAIN
{
}

//// Mutating and not
struct S { [nonmutating][mutating] void f() {} } // ERROR E31002

//// Slang 2026 takes attributes before 'struct'
#language slang 2026
module t;
struct [open] S {} // ERROR E31002
