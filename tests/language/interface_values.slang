//// A value changes its type in a loop
// EXPECT int: 3 14 3 0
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
    I a = mk(id.x);
    for (int i = 0; i<3; i++)
    {
        result[i] = a.f();
        a = mk(a.f()&1);
    }
}

//// An optional value
// EXPECT int: 3 14 -1 0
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
Optional<I> q(int k)
{
    if (k>1) return none;
    return mk(k);
}
MAIN
{
    for (int i = 0; i<3; i++)
    {
        if (let v = q(i + id.x)) result[i] = v.f();
        else result[i] = -1;
    }
}

//// Dispatch on a receiver and on arguments
// EXPECT int: 42 0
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
interface J { int c(I a, I b); }
struct X : J { int c(I a, I b) { return a.f() + b.f(); } }
struct Y : J { int c(I a, I b) { return a.f() * b.f(); } }
J mj(int k)
{
    if (k == 0) return X();
    return Y();
}
MAIN
{
    result[0] = mj(id.x + 1).c(mk(id.x), mk(id.x + 1));
}

//// Associated types follow the value
// EXPECT int: -18 -18 18 0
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
interface J
{
    associatedtype R : I;
    R n();
    int u(R r);
}
struct X : J
{
    typealias R = A;
    A n() { return A(7); }
    int u(A r) { return r.v; }
}
struct Y : J
{
    typealias R = B;
    B n() { return B(8); }
    int u(B r) { return - r.f(); }
}
int g<T : J>(T j)
{
    T.R a[2] = {j.n(), j.n()};
    return j.u(a[1]);
}
MAIN
{
    J j = X();
    if (id.x == 0) j = Y();
    result[0] = g(j);
    let k = j;
    result[1] = k.u(k.n());
    I r = k.n();
    result[2] = r.f();
}

//// Associated types inside other types
// EXPECT int: 18 12 13 0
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
interface J
{
    associatedtype R : I;
    Optional<R> n();
    R[2] m();
    Tuple<R, int> t();
}
struct X : J
{
    typealias R = A;
    Optional<A> n() { return none; }
    A[2] m() { return {A(1), A(2)}; }
    Tuple<A, int> t() { return makeTuple(A(1), 2); }
}
struct Y : J
{
    typealias R = B;
    Optional<B> n() { return B(8); }
    B[2] m() { return {B(1), B(2)}; }
    Tuple<B, int> t() { return makeTuple(B(3), 4); }
}
MAIN
{
    J j = X();
    if (id.x == 0) j = Y();
    result[0] = j.n().value.f();
    result[1] = j.m()[1].f();
    result[2] = j.t()._0.f();
}

//// A value is its own 'This'
// EXPECT int: 12 1 0
interface I
{
    This n();
    int v();
    bool eq(This b);
}
struct A : I
{
    int k;
    A n() { return A(k + 1); }
    int v() { return k; }
    bool eq(A b) { return k == b.k; }
}
struct B : I
{
    float k;
    B n() { return B(k * 2); }
    int v() { return (int)k; }
    bool eq(B b) { return k == b.k; }
}
MAIN
{
    I x = A(1);
    if (id.x == 0) x = B(3);
    x = x.n().n();
    result[0] = x.v();
    let y = x;
    result[1] = y.eq(y);
    result[2] = y.eq(y.n());
}

//// Generic interfaces
// EXPECT int: 2 8 0
interface I<let N : int> { vector<int, N> g(); }
struct A<let N : int> : I<N> { vector<int, N> g() { return N; } }
struct B : I<2> { int2 g() { return int2(7, 8); } }
I<2> mk(int k)
{
    if (k == 0) return A<2>();
    return B();
}
MAIN
{
    result[0] = mk(id.x).g().y;
    result[1] = mk(id.x + 1).g().y;
}

//// Fields of every width
// EXPECT int: 16 13 0
interface I { int f(); }
struct A : I
{
    bool b;
    uint8_t c;
    half h;
    double d;
    int16_t3 s;
    bool2 e;
    int f() { return b + c + (int)h + (int)d + s.z + e.y; }
}
struct B : I
{
    half2x3 m;
    int64_t2 l;
    int f() { return (int)m[1][2] + (int)l.y; }
}
I mk(int k)
{
    if (k == 0) return A(true, 2, 3, 4, 5, true);
    return B(6, 7);
}
MAIN
{
    result[0] = mk(id.x).f();
    result[1] = mk(id.x + 1).f();
}

//// Generic methods
// EXPECT int: 9 -4 0
interface I
{
    int g<T : IArithmetic>(T x, IFunc<int, T> f);
    int n<let N : int>();
}
struct A : I
{
    int g<T : IArithmetic>(T x, IFunc<int, T> f) { return f(x + x); }
    int n<let N : int>() { return N; }
}
struct B : I
{
    int g<T : IArithmetic>(T x, IFunc<int, T> f) { return f(x * x); }
    int n<let N : int>() { return - N; }
}
MAIN
{
    I x = A();
    if (id.x == 0) x = B();
    result[0] = x.g(3.0, (float v) => (int)v);
    result[1] = x.n<4>();
}

//// A diamond
// EXPECT int: 10 4 0
interface I { int f(); }
interface L : I { int l(); }
interface R : I { int r(); }
interface D : L, R {}
struct A : D
{
    int f() { return 1; }
    int l() { return 2; }
    int r() { return 3; }
}
struct B : D
{
    int f() { return 4; }
    int l() { return 5; }
    int r() { return 6; }
}
int u<T : R>(T t) { return t.r() + t.f(); }
MAIN
{
    D d = A();
    if (id.x == 0) d = B();
    result[0] = u(d);
    L l = d;
    result[1] = l.f();
}

//// Static requirements and constructors
// EXPECT int: 27 0
interface I
{
    static int k();
    __init(int x);
    int v();
}
struct A : I
{
    int w;
    static int k() { return 1; }
    __init(int x) { w = x; }
    int v() { return w; }
}
struct B : I
{
    static int k() { return 2; }
    __init(int x) {}
    int v() { return 7; }
}
int g<T : I>(T t) { return T.k() * 10 + T(3).v(); }
MAIN
{
    I x = A(1);
    if (id.x == 0) x = B(1);
    result[0] = g(x);
}

//// Properties and subscripts
// EXPECT int: -7 0
interface I
{
    property int p
    {
        get;
        set;
    }
    __subscript(int i) -> int
    {
        get;
        set;
    }
}
struct A : I
{
    int p;
    __subscript(int i) -> int
    {
        get { return p + i; }
        set { p = newValue; }
    }
}
struct B : I
{
    int p;
    __subscript(int i) -> int
    {
        get { return p * i; }
        set { p = -newValue; }
    }
}
MAIN
{
    I x = A(1);
    if (id.x == 0) x = B(2);
    x.p += 1;
    x[2] += 1;
    result[0] = x.p;
}

//// Requirements that throw
// EXPECT int: 0 3 0
interface I { int f() throws int; }
struct A : I { int f() throws int { throw 3; } }
struct B : I { int f() throws int { return 2; } }
MAIN
{
    I x = B();
    if (id.x == 0) x = A();
    do { result[0] = try x.f(); }
    catch (e : int) { result[1] = e; }
}

//// A struct is no output of interface type
interface I {}
struct S : I {}
void f(inout I x) {}
void g()
{
    S s;
    f(s); // ERROR E39999
}

//// A generic overload is better than one for the interface
// EXPECT int: 2 1 2 2 1
interface IPart { int size(); }
struct Bolt : IPart { int size() { return 1; } }
int which(IPart part) { return 1; }
int which<T : IPart>(T part) { return 2; }
int both(IPart one, IPart other) { return 1; }
int both<T : IPart>(T one, T other) { return 2; }
int scaled(IPart part, int by) { return 1; }
int scaled<T : IPart>(T part, float by) { return 2; }
struct Kit { int made; __init(IPart part) { made = 1; } __init<T : IPart>(T part) { made = 2; } }
MAIN
{
    IPart first = Bolt();
    IPart second = Bolt();
    result[0] = which(first);
    result[1] = both(first, second);
    result[2] = both(first, first);
    result[3] = Kit(first).made;
    result[4] = scaled(first, 1);
}

//// Dispatch holds types to 'anyValueSize'
[anyValueSize(4)] interface IPart { int size(); }
struct Bolt : IPart { int size() { return 1; } }
struct Plate : IPart { int2 sides; int size() { return sides.y; } } // ERROR E30019
MAIN
{
    IPart part = Bolt();
    if (id.x == 0)
        part = Plate(int2(1, 2));
    result[0] = part.size();
}
