//// Braces may be left out, or give one value to all components
// EXPECT int: 3 6 2 3 0
struct A { int a, b; }
struct B
{
    A x[2];
    float2 y;
}
MAIN
{
    B b = {1, 2, 3, 4, 5, 6};
    result[0] = b.x[1].a;
    result[1] = (int)b.y.y;
    B c = {{{1} , {2}} , {3}};
    result[2] = c.x[1].a;
    result[3] = (int)c.y.y;
}

//// One value fills a vector or a matrix
// EXPECT int: 3 4 1 1 0
MAIN
{
    float2x2 m = {{1, 2} , {3, 4}};
    float2x2 n = {float2(1, 2), 3, 4};
    float2x2 k = {1};
    result[0] = (int)m[1][0];
    result[1] = (int)n[1][1];
    result[2] = (int)k[1][1];
    float3 v = {1};
    result[3] = (int)v.y;
}

//// A scalar fills a vector field
// EXPECT int: 1 1 2 3 0
struct S
{
    float3 a;
    float3 b;
}
MAIN
{
    S s = {1};
    result[0] = (int)s.a.y;
    S t = {1, 2};
    result[1] = (int)t.a.y;
    result[2] = (int)t.b.y;
    S u = {1, 2, 3};
    result[3] = (int)u.a.z;
    result[4] = (int)u.b.z;
}

//// Scalars fill the rows of a matrix
// EXPECT int: 0 2 0 1 2 2 3 0
MAIN
{
    float4 v = {1, 2};
    result[0] = (int)v.w;
    float2 a[2] = {1, 2};
    result[1] = (int)a[0].y;
    result[2] = (int)a[1].y;
    float2x2 m = {1, 2};
    result[3] = (int)m[0][1];
    result[4] = (int)m[1][1];
    float2x2 n = {{1} , {2}};
    result[5] = (int)n[1][1];
    float4 w = {float2(1, 2), 3};
    result[6] = (int)w.w;
}

//// A matrix from one scalar for each row
// EXPECT int: 1 0
MAIN
{
    float2x2 m = float2x2(1, 2);
    result[0] = (int)m[0][1];
}

//// A scalar fills half of a 4-vector
// EXPECT int: 3 1 0
MAIN
{
    float4 v = float4(float2(1, 2), 3);
    result[0] = (int)v.w;
    float4 w = float4(1, float2(2, 3));
    result[1] = (int)w.y;
}

//// Slang 2026 does not fill half of a 4-vector
#language slang 2026
module t;
float4 f() { return float4(float2(1), 1); } // ERROR E39999

//// Plain fields may be left out
// EXPECT int: 1 0
struct S
{
    int x;
    int y;
}
MAIN
{
    S s = S(1);
    result[0] = s.x;
    result[1] = s.y;
    S t = S();
    result[2] = t.x;
}

//// Nested structs and arrays of them
// EXPECT int: 0 3 4 2 0
struct S
{
    int a;
    int b;
}
struct T
{
    S s;
    int c;
}
MAIN
{
    S s = {1, 2};
    T t = {s, 3};
    T u = {s};
    T v = {1, 2, 3};
    T w[] = {t, u, {s, 4}};
    T x[] = {1, 2, 3, 4, 5, 6};
    result[0] = u.c;
    result[1] = v.c;
    result[2] = w[2].c;
    result[3] = x.getCount();
}

//// A list is first tried as arguments
// EXPECT int: 2 3 4 0
struct S
{
    float3 p;
    float k;
}
MAIN
{
    S s = {1, 2};
    result[0] = (int)s.k;
    S t = {0.0, 1.0, 2.0, 3.0};
    result[1] = (int)t.k;
    S a[2] = {1, 2, 3, 4};
    result[2] = (int)a[0].k;
}

//// Unsized arrays take their size from the list
// EXPECT int: 2 2 1 3 0
MAIN
{
    float3 a[] = {1, 2, 3, 4, 5, 6};
    result[0] = a.getCount();
    int b[][2] = {1, 2, 3};
    result[1] = b.getCount();
    float2 c[] = {{1} , float2(2, 3)};
    result[2] = (int)c[0].y;
    int d = {3};
    result[3] = d;
    int e = {};
    result[4] = e;
}

//// Short lists are filled with zeros
// EXPECT int: 1 3 3 0
MAIN
{
    float3x2 m = {1, 2, 3};
    result[0] = (int)m[0][1];
    result[1] = (int)m[2][0];
    float2x3 n = {1, 2, 3};
    result[2] = (int)n[0][2];
    result[3] = (int)n[1][0];
    float3 v = {1, 2};
    result[4] = (int)v.z;
    float4 w = {1, 2, 3};
    result[5] = (int)w.w;
}

//// Components come from any shape
// EXPECT int: 8 2 3 2 0
MAIN
{
    float3x3 m = float3x3(float2x3(1, 2, 3, 4, 5, 6), float3(7, 8, 9));
    result[0] = (int)m[2][1];
    int2 v = int2(float2(1.5, 2.5));
    result[1] = v.y;
    int3 w = int3(1.5, uint2(2, 3));
    result[2] = w.z;
    result[3] = int4(bool2(true), 1u, 2.0h).w;
}

//// A constructor with only defaults is the default one
// EXPECT int: 6 6 6 0
struct S
{
    int x;
    __init(int a = 6) { x = a; }
}
MAIN
{
    S s;
    result[0] = s.x;
    S t = {};
    result[1] = t.x;
    result[2] = S().x;
}

//// An initial value uses an earlier field
// EXPECT int: 7 2 0
struct S
{
    int x = 1;
    int y = x + 1;
    __init(int k) { x = k; }
}
MAIN
{
    S s = S(7);
    result[0] = s.x;
    result[1] = s.y;
}

//// An initial value calls a method
// EXPECT int: 3 0
struct S
{
    int x = 1;
    int y = g();
    int g() { return x + 2; }
    __init() {}
}
MAIN
{
    S s;
    result[0] = s.y;
}

//// An extension adds a constructor
// EXPECT int: 1 3 5 0
struct S { int x; }
extension S { __init(float a, float b) { x = int(a + b); } }
MAIN
{
    result[0] = S(1).x;
    result[1] = S(1.0, 2.0).x;
    S s = {2.0, 3.0};
    result[2] = s.x;
}

//// A list and a cast call a constructor
// EXPECT int: 4 6 0
struct S
{
    int x;
    __init(int a) { x = a * 2; }
}
int f(S s) { return s.x; }
MAIN
{
    result[0] = f({2});
    result[1] = ((S)3).x;
}

//// Generic fields have their defaults
// EXPECT int: 2 2 0
struct S : IDefaultInitializable
{
    int a = 2;
    float b;
}
struct G<T : IDefaultInitializable>
{
    T t;
    T u = T();
}
MAIN
{
    G<S> g = {};
    result[0] = g.t.a;
    result[1] = g.u.a;
}

//// An empty list needs a constructor that takes nothing
struct S
{
    int x;
    __init(int a) { x = a; }
}
void f() { S s = {}; } // ERROR E39999

//// Too many values
void f() { float4 v = {1, 2, 3, 4, 5}; } // ERROR E30500

//// A resource cannot be left out
struct S
{
    int k;
    Texture2D t;
}
void f() { S s = {1}; } // ERROR E30500

//// A hidden field without a value forbids a list
/// a.slang
module a;
public struct S
{
    int y;
    public int g() { return y; }
}
/// t.slang
import a;
MAIN
{
    S s = {}; // ERROR E30500
    result[0] = s.g() + 1;
}

//// Lists among the arguments of a vector or a matrix
// EXPECT int: 1234 1234 1234 5336 1277 1234
int digits(float4 v) { return int(dot(v, float4(1000, 100, 10, 1))); }
MAIN
{
    float x = id.x + 1;
    result[0] = digits(float4({x, 2}, 3, 4));
    result[1] = digits(float4(float2x2({x, 2}, {3, 4})));
    result[2] = digits({{x, 2}, {3, 4}});
    result[3] = digits({5, {3}, 6});
    float2x2 rows = {{x, 2}, 7};
    result[4] = digits(float4(rows));
    result[5] = digits(float4(x, {2, 3, 4}));
}

//// A list calls a required constructor
// EXPECT int: 4
interface I { __init(int x); }
struct S : I { int a; __init(int x) { a = x + 1; } }
T make<T : I>() { T made = {3}; return made; }
MAIN { result[0] = make<S>().a; }

//// A matrix made of one row
// EXPECT int: 3 0
MAIN
{
    int3x3 m = int3x3(int3(1, 2, id.x + 3));
    result[0] = m[0].z;
    result[1] = m[1].x;
}
