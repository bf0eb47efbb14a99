//// Nested captures
// EXPECT int: 14 0
MAIN
{
    int k = 2;
    var f = (int x) => { var g = (int y) => x * y + k; return g(3); };
    result[0] = f(4);
}

//// A lambda outlives its function
// EXPECT int: 5 0
IFunc<int, int> mk(int k) { return (int x) => x + k; }
MAIN
{
    result[0] = mk(2)(3);
}

//// A lambda uses members
// EXPECT int: 5 0
struct S
{
    int v;
    int f()
    {
        var l = () => v + g();
        return l();
    }
    int g() { return 2; }
}
MAIN
{
    result[0] = S(3).f();
}

//// Inference from a lambda
// EXPECT int: 6 0
R ap<R, A>(IFunc<R, A> f, A a) { return f(a); }
MAIN
{
    result[0] = (int)ap((float x) => x * 2, 3.0);
}

//// A mutating function object
// EXPECT int: 4 4 0
struct C : IMutatingFunc<int, int>
{
    int s;
    [mutating] int operator()(int x)
    {
        s += x;
        return s;
    }
}
int f<F : IMutatingFunc<int, int>>(inout F g)
{
    g(1);
    return g(2);
}
MAIN
{
    C c = {1};
    result[0] = f(c);
    result[1] = c.s;
}

//// The result converts for a functype
// EXPECT int: 5 0
int s(functype(int, int) -> float f) { return (int)f(2, 3); }
MAIN
{
    result[0] = s((int x, int y) => x + y);
}

//// Named functions as values
// EXPECT int: 2 5 5 0
int tw(int x) { return x * 2; }
T idn<T>(T x) { return x; }
int ap(functype(int) -> int f, int x) { return f(x); }
int ap2(functype(int) -> int f) { return ap(f, 4); }
struct S { static int g(int x) { return x + 1; } }
MAIN
{
    result[0] = ap(tw, 1);
    result[1] = ap(idn<int>, 5);
    result[2] = ap2(S.g);
}

//// Captures are copies
// EXPECT int: 3 3 0
struct S<F : IFunc<int>> { F f; }
S<F> mk<F : IFunc<int>>(F f) { return {f}; }
MAIN
{
    int k = 3;
    let s = mk(() => k);
    k = 4;
    result[0] = s.f();
    result[1] = ((int x) => x + 1)(2);
}

//// Lambdas in constructors and accessors
// EXPECT int: 4 9 0
struct S
{
    int v;
    [mutating] void f()
    {
        let l = () => this.v;
        v = 9;
        result[0] = l();
    }
    __init(int x)
    {
        let l = () => x * 2;
        v = l();
    }
    property int p { get { let l = () => v; return l(); } }
}
MAIN
{
    S s = S(2);
    s.f();
    result[1] = s.p;
}

//// A variable holds either of two lambdas
// EXPECT int: 15 0
interface I { int f(); }
struct A : I
{
    int v;
    int f() { return v; }
}
struct B : I
{
    float w;
    int f() { return (int)w + 10; }
}
I mk(int k)
{
    if (k == 0) return A(3);
    return B(4);
}
MAIN
{
    IFunc<int, int> f = (int x) => x + 1;
    int k = 3;
    if (id.x == 0) f = (int x) => x * k;
    result[0] = f(5);
}

//// A functype captures nothing
int s(functype(int) -> int f) { return f(2); }
MAIN
{
    int b = 1;
    result[0] = s((int x) => x + b); // ERROR E30019
}

//// The parameters do not convert
int g(functype(int) -> int f) { return 1; }
void f() { g((float x) => 1); } // ERROR E30019

//// Captures are read only
void f()
{
    int x = 1;
    var l = () => { x = 2; }; // ERROR E30011
}

//// All returns have one type
void f() { var l = (int a) => { if (a>0) return 1; return 2.5; }; } // ERROR E30019

//// A capture must be copyable
[__NonCopyableType] struct N { int x; }
void f()
{
    N n;
    var l = () => n.x; // ERROR E31215
}
