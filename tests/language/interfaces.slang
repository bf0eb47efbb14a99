//// Constants as requirements
// EXPECT int: 3 0
interface I
{
    static const bool b;
    static const uint n;
}
struct S : I
{
    static const bool b = true;
    static const uint n = 3;
}
int f<T : I>()
{
    int a[T.n];
    return T.b ? a.getCount() : 0;
}
MAIN
{
    result[0] = f<S>();
}

//// Two conformances to one generic interface
// EXPECT int: 2 0
interface I<T> { T g(); }
struct S : I<int>, I<float> { int g() { return 1; } }
int a<X : I<float>>(X x) { return (int)(x.g() * 2.5); }
MAIN
{
    result[0] = a(S());
}

//// A constraint on an inherited associated type
// EXPECT int: 5 0
interface V { int v(); }
interface I
{
    associatedtype A;
    A g();
}
interface J : I { __constraint A : V; }
struct W : V { int v() { return 5; } }
struct S : J
{
    typealias A = W;
    W g() { return W(); }
}
int f<T : J>(T t) { return t.g().v(); }
MAIN
{
    result[0] = f(S());
}

//// An equality on an inherited associated type
// EXPECT int: 5 0
interface I
{
    associatedtype A;
    A g();
}
interface J : I { __constraint A == int; }
struct S : J
{
    typealias A = int;
    int g() { return 4; }
}
int f<T : J>(T t) { return t.g() + 1; }
MAIN
{
    result[0] = f(S());
}

//// Generic requirements
// EXPECT int: 5 0
interface I
{
    int f<let N : int>();
    int g<T : IInteger>(T x);
}
struct S : I
{
    int f<let K : int>() { return K; }
    int g<U : IArithmetic>(U x) { return 2; }
}
int h<T : I>(T t) { return t.f<3>() + t.g(1); }
MAIN
{
    result[0] = h(S());
}

//// Generic methods and defaults meet plain requirements
// EXPECT int: 5 4 0
interface I { int f(int x); }
struct S : I { int f<T>(T x) { return 5; } }
struct U : I { int f(int x, int y = 3) { return x + y; } }
int h(I t) { return t.f(1); }
MAIN
{
    result[0] = h(S());
    result[1] = h(U());
}

//// A generic constructor as a requirement
// EXPECT int: 3 0
interface I
{
    __init<T : IInteger>(T a);
    int s();
}
struct S : I
{
    int a;
    __init<T : IInteger>(T x) { a = x.toInt(); }
    int s() { return a; }
}
int g<T : I>() { return T(3u).s(); }
MAIN
{
    result[0] = g<S>();
}

//// Overloaded requirements
// EXPECT int: 12 0
interface I
{
    int f(int x);
    int f(float x);
}
struct S : I
{
    int f(float x) { return 2; }
    int f(int x) { return 1; }
}
int g<T : I>(T t) { return t.f(1) * 10 + t.f(1.0); }
MAIN
{
    result[0] = g(S());
}

//// Defaults call requirements
// EXPECT int: 5 0
interface I
{
    int f();
    int g() { return f() + h<int>(); }
    static int h<T>() { return sizeof(T); }
    [mutating] void m() { s(g()); }
    [mutating] void s(int x);
}
struct S : I
{
    int v;
    int f() { return v; }
    [mutating] void s(int x) { v = x; }
}
MAIN
{
    S s = {1};
    s.m();
    result[0] = s.v;
}

//// Each interface keeps its own default
// EXPECT int: 2 0
interface I { int f() { return 1; } }
interface J { int f() { return 2; } }
struct S : I, J {}
int g<T : J>(T t) { return t.f(); }
MAIN
{
    result[0] = g(S());
}

//// An output is not met by an input
interface I { void f(out int x); }
struct S : I { void f(int x) {} } // ERROR E38100

//// A constant is not met by a variable
interface I { static const int p; }
struct S : I { static int p = 1; } // ERROR E38100

//// A property lacks its setter
interface I { property int p { get; set; } }
struct S : I { property int p { get { return 1; } } } // ERROR E38100

//// A type is not met by a field
interface I { associatedtype A; }
struct S : I { int A; } // ERROR E38100

//// Nothing to override
interface I { void f(); }
struct S : I
{
    override void g() {} // ERROR E30853
    void f() {}
}

//// A required constructor has no body
interface I { __init() {} } // ERROR E31200

//// Two defaults of one name
interface I { int f() { return 1; } }
interface J { int f() { return 2; } }
struct S : I, J {}
int g(S s) { return s.f(); } // ERROR E39999

//// Two constants of one name
interface I { static const int k; }
interface J { static const int k; }
int g<T : I&J>() { return T.k; } // ERROR E39999

//// A sealed interface
/// a.slang
[sealed] interface I {}
/// t.slang
import a;
struct S : I {} // ERROR E30810

//// The builtin scalars are sealed
struct S : __BuiltinType {} // ERROR E30810

//// A dyn interface has no associated types
#language slang 2026
dyn interface I { associatedtype T; } // ERROR E31200

//// A dyn interface has no mutating methods
#language slang 2026
dyn interface I { [mutating] void f(); } // ERROR E31200

//// A generic type does not conform to a dyn interface
#language slang 2026
dyn interface I {}
struct S<T> : I {} // ERROR E30810

//// What conforms to a dyn interface holds no resource
dyn interface I {}
struct S : I { Texture2D t; } // ERROR E31215

//// A wrapper conforms as it says
interface I { int f(); }
struct A {}
export struct X : I = A; // ERROR E38029

//// A requirement overrides nothing
interface IBase { void f(); }
interface IMore : IBase { override void f(); } // ERROR E30853

//// An override with parameters that the requirement lacks
interface I { int f() { return 0; } }
struct S : I { override int f(int x) { return x; } } // ERROR E30853
