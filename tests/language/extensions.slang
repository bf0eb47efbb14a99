//// An extension of all arrays
// EXPECT int: 10 0
interface I { int f(); }
extension<T : I, let N : int> T[N]:I
{
    int f()
    {
        int s = 0;
        for (int i = 0; i<N; i++) s += this[i].f();
        return s;
    }
}
extension int : I { int f() { return this; } }
MAIN
{
    int a[2][2] = {{1, 2} , {3, 4}};
    result[0] = a.f();
}

//// A conformance for some arguments
// EXPECT int: 1 1 0
interface I { int f(); }
struct S<T> {}
extension<T> S<T> : I { int f() { return 1; } }
extension S<int> : I { int f() { return 2; } }
int g<T : I>(T t) { return t.f(); }
MAIN
{
    result[0] = g(S<float>());
    result[1] = g(S<int>());
}

//// An extension of all matrices
// EXPECT int: 4 6 0
extension<T : __BuiltinArithmeticType, let R : int, let C : int> matrix<T, R, C>
{
    T last() { return this[R - 1][C - 1]; }
    static int n() { return R * C; }
}
MAIN
{
    result[0] = int2x2(1, 2, 3, 4).last();
    result[1] = float2x3.n();
}

//// Conformances that nest
// EXPECT int: 3 1 0
interface I { int f(); }
struct S : I { int f() { return 1; } }
struct G<T : I> { T t; }
extension<T : I> G<T> : I { int f() { return t.f() + 1; } }
MAIN
{
    G<G<S>> g;
    I i = g;
    result[0] = i.f();
    result[1] = i is G<G<S>>;
    result[2] = i is G<S>;
}

//// Constructors for builtin types
// EXPECT int: 3 4 5 0
struct A { int x; }
extension int { __init(A a) { return a.x; } }
extension float3 { __init(A a) { this = float3(a.x); } }
MAIN
{
    result[0] = int(A(3));
    result[1] = (int)A(4);
    result[2] = (int)float3(A(5)).z;
}

//// The extension of one instance wins
// EXPECT int: 2 0
struct S<T> {}
extension<T> S<T> { int k() { return 1; } }
extension S<int> { int k() { return 2; } }
MAIN
{
    S<int> s;
    result[0] = s.k();
}

//// The extension of one type wins
// EXPECT int: 2 0
interface I {}
struct S : I {}
extension<T : I> T { int k() { return 1; } }
extension S { int k() { return 2; } }
MAIN
{
    S s;
    result[0] = s.k();
}

//// Two extensions give one method
struct S {}
extension S { int k() { return 1; } }
extension S { int k() { return 2; } }
int g(S s) { return s.k(); } // ERROR E39999

//// Two extensions give one constant
struct S {}
extension S { static const int k = 1; }
extension S { static const int k = 2; }
int g() { return S.k; } // ERROR E39999

//// Not every type can be extended
extension<T> T { void f() {} } // ERROR E31200

//// An extension that only an import sees
/// a.slang
struct S {}
/// b.slang
import a;
extension S { int k() { return 1; } }
/// c.slang
import b;
/// t.slang
import a;
import c;
int f(S s) { return s.k(); } // ERROR E30027

//// A conformance that only an import sees
/// a.slang
struct S {}
interface I {}
/// b.slang
import a;
extension S : I {}
/// c.slang
import b;
/// t.slang
import a;
import c;
void g<T : I>(T t) {}
void f(S s) { g(s); } // ERROR E38029

//// An extension applies only where its conversions exist
// EXPECT int: 1 2
struct Odd { double value; }
struct Box<T> { T value; }
extension<T> Box<T> where int(T) { int kind() { return 1; } }
extension<T> Box<T> where Odd(T) implicit { int kind() { return 2; } }
MAIN
{
    Box<float> number = {1};
    Box<Odd> odd = {{1}};
    result[0] = number.kind();
    result[1] = odd.kind();
}

//// A member of an extension loses to a function that fits as well
// EXPECT int: 1 2
int pick(int x) { return 1; }
struct S { int bare() { return pick(0); } int own() { return this.pick(0); } }
extension S { int pick(int x) { return 2; } }
MAIN
{
    S s;
    result[0] = s.bare();
    result[1] = s.own();
}

//// Generic code calls the requirement, not an extension of every conformer
// EXPECT int: 1 2
interface I { int pick(); }
struct Own : I { int pick() { return 1; } }
struct Lent : I {}
extension<T : I> T { int pick() { return 2; } }
int call<T : I>(T t) { return t.pick(); }
MAIN
{
    result[0] = call(Own());
    result[1] = call(Lent());
}

//// A constructor of a number from a vector wins over taking its first component
// EXPECT int: 3 1
extension int { __init(float2 v) { this = int(v.x + v.y); } }
MAIN
{
    result[0] = int(float2(id.x + 1, 2));
    result[1] = int(float3(id.x + 1, 2, 3));
}

//// An `extern` field must add something
struct S { float x; }
extension S
{
    extern float x; // ERROR E31200
}
MAIN {}

//// An extension's method may have the name of a field or a property
// EXPECT int: 6 2 5
struct Row
{
    int size;
    property int half_size { get { return size / 2; } }
}
extension Row
{
    int size(int copies) { return size * copies; }
    int half_size() { return half_size + 4; }
}
MAIN
{
    Row row = Row(2);
    result[0] = row.size(3);
    result[1] = row.size;
    result[2] = row.half_size();
}
