//// Nested types see private members
// EXPECT int: 4 0
struct S
{
    int a;
    struct N { int g(S s) { return s.p; } }
    private int p = 4;
}
MAIN
{
    S s = S(1);
    S.N n;
    result[0] = n.g(s);
}

//// Each instance of a generic has its own statics
// EXPECT int: 3 2 0
struct S<T : IArithmetic> { static T z = T(2); }
MAIN
{
    S<int>.z += 1;
    result[0] = S<int>.z;
    result[1] = (int)S<float>.z;
}

//// Swizzles write through a property
// EXPECT int: 2 16 0
struct P
{
    int3 v;
    property int3 q
    {
        get { return v; }
        set { v = newValue * 2; }
    }
}
MAIN
{
    P p = {};
    p.q.y = 4;
    p.q.xz += 1;
    result[0] = p.v.x;
    result[1] = p.v.y;
}

//// Mutating methods write through a property
// EXPECT int: 4 0
struct S
{
    int a;
    [mutating] void n() { a++; }
}
struct H
{
    S s;
    property S p
    {
        get { return s; }
        set { s = newValue; }
    }
}
MAIN
{
    H h = {{1}};
    h.p.n();
    h.p.a += 2;
    result[0] = h.s.a;
}

//// A nonmutating setter
// EXPECT int: 6 1 0
struct W
{
    RWStructuredBuffer<int> b;
    __subscript(int i) -> int
    {
        get { return b[i]; }
        [nonmutating] set { b[i] = newValue; }
    }
}
void f(W w)
{
    w[0] = 2;
    w[0] *= 3;
}
MAIN
{
    f(W(result));
    result[1] = 1;
}

//// Methods that take 'this' by address
// EXPECT int: 5 0
struct S
{
    int a;
    [constref] int g() { return a; }
    [__ref] void h() { a = 3; }
}
int f(__constref S s) { return s.g(); }
MAIN
{
    S s = {1};
    s.h();
    result[0] = f(s) + f(S(2));
}

//// The type 'This'
// EXPECT int: 4 0
struct S
{
    int x;
    This d() { return This(x * 2); }
    static This z()
    {
        This t = {1};
        return t;
    }
}
MAIN
{
    result[0] = S.z().d().d().x;
}

//// Constructors assign 'this' and return early
// EXPECT int: 3 -1 0
struct S
{
    int x;
    __init(int a) { x = a; }
    __init(S a, S b)
    {
        this = a;
        x += b.x;
    }
    [ForceInline] __init(float f)
    {
        if (f<0)
        {
            x = -1;
            return;
        }
        x = 1;
    }
}
MAIN
{
    result[0] = S(S(1), S(2)).x;
    result[1] = S(-1.0).x;
}

//// A derived struct is passed as its base
// EXPECT int: 6 2 1 0
struct B
{
    int a;
    int f() { return 1; }
    [mutating] void s() { a = 5; }
}
struct D : B
{
    int b;
    int f() { return 2; }
}
void g(inout B b) { b.a++; }
MAIN
{
    D d = {1, 2};
    d.s();
    g(d);
    result[0] = d.a;
    result[1] = d.f();
    result[2] = ((B)d).f();
}

//// Bit fields wrap and extend their sign
// EXPECT int: 2 -1 16 2 0
struct S
{
    uint a : 4;
    int b : 4;
    bool c;
    uint64_t d : 40;
}
MAIN
{
    S s = {};
    s.a = 17;
    s.b = 15;
    s.a++;
    s.d = 1ull<<39;
    result[0] = s.a;
    result[1] = s.b;
    result[2] = sizeof(S);
    result[3] = (int)(s.d>>38);
}

//// Structs and arrays hold resources
// EXPECT int: 1 2 3 0
struct S
{
    RWStructuredBuffer<int> b;
    int k;
}
S mk(int k)
{
    S s = {result, k};
    return s;
}
void w(S s[2])
{
    s[0].b[s[0].k] = 1;
    s[1].b[s[1].k] = 2;
}
MAIN
{
    S a[2] = {mk(0), mk(1)};
    w(a);
    result[2] = 3;
}

//// Empty fields take no space
// EXPECT int: 3 4 0
struct E {}
struct S
{
    E e;
    int a;
    E f[2];
    int z[0];
}
MAIN
{
    S s = {{} , 3};
    result[0] = s.a;
    result[1] = sizeof(S);
    result[2] = sizeof(E);
}

//// Nested types of a generic struct
// EXPECT int: 4 2 8 0
struct S<T>
{
    struct N { T v; }
    enum E { A = 2 } static const int k = sizeof(T);
    typealias P = S<N>;
}
MAIN
{
    S<int>.P.N n = {{4}};
    result[0] = n.v.v;
    result[1] = (int)S<int>.E.A;
    result[2] = S<double>::k;
}

//// Atomics in fields
// EXPECT int: 7 0
struct S
{
    Atomic<int> a;
    int k;
}
groupshared S g;
void f(__ref Atomic<int> a) { a.add(2); }
MAIN
{
    g.a.store(1);
    f(g.a);
    g.a++;
    g.a += 3;
    result[0] = g.a.load();
}

//// Constants that need one another
// EXPECT int: 3 0
struct S
{
    static const int a = b + 1;
    static const int b = T.c;
}
struct T
{
    static const int c = 2;
    int d[S.a];
}
MAIN
{
    T t;
    result[0] = t.d.getCount();
}

//// A method is not mutating by default
struct S
{
    int x;
    void f() { x = 1; } // ERROR E30011
}

//// A const field
struct S { const int x; }
void f(S s) { s.x = 1; } // ERROR E30011

//// Not even a constructor assigns a const field
struct S
{
    const int x;
    __init() { x = 2; } // ERROR E30011
}
MAIN
{
    S s;
    result[0] = s.x;
}

//// A constref method changes nothing
struct S
{
    int x;
    [constref] void f() { x = 1; } // ERROR E30011
}

//// A property of no type
struct S { property void p { get {} } } // ERROR E31200

//// A parameter that cannot be copied cannot change
[__NonCopyableType] struct N
{
    int x;
    [mutating] void g() {}
}
void f(N n) { n.g(); } // ERROR E30011

//// Only open structs are inherited across modules
/// a.slang
struct B {}
/// t.slang
import a;
struct S : B {} // ERROR E30810

//// A bit field is not static
struct S { static int a : 3; } // ERROR E31201

//// Structs that hold each other
struct A { B b; }
struct B { A a; } // ERROR E39998

//// A 'ref' accessor
// EXPECT int: 4
struct Cell { int stored; property int value { ref { return stored; } } }
void bump(inout int number) { number++; }
MAIN
{
    Cell cell = { 1 };
    cell.value += 2;
    bump(cell.value);
    result[0] = cell.stored;
}

//// '__ref' needs an address
struct Cell { int stored; property int value { get { return stored; } set { stored = newValue; } } }
void one(__ref int number) {}
void two(__ref int2 numbers) {}
void f(inout Cell cell, inout int4 numbers)
{
    one(numbers.x);
    one(cell.value); // ERROR E30011
    two(numbers.xy); // ERROR E30011
}

//// Classes and structs do not mix
class Object {}
struct Value {}
struct First : Object {} // ERROR E30810
class Second : Value {} // ERROR E30810

//// A member cannot show a private type
struct Outer
{
    private struct Secret {}
    internal Secret secret; // ERROR E30604
}

//// An assignment gives what the getter then does
// EXPECT int: 5 1 5 2
static int reads;
struct S
{
    int held;
    int bits : 3;
    property int limited { get { reads++; return held; } set { held = min(newValue, 5); } }
}
MAIN
{
    reads = 0;
    S s = {};
    s.limited = 1, s.limited = 2;
    result[0] = (s.limited = 9);
    result[1] = (s.bits = 9);
    result[2] = s.held = s.limited = 7;
    result[3] = reads;
}

//// A struct cannot hold a buffer of itself
struct List<T> { StructuredBuffer<T> items; }
struct Tree { List<Tree> children; } // ERROR E39998
uniform Tree root;
MAIN {}
