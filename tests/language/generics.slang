//// Defaults that use earlier parameters
// EXPECT int: 4 0
struct S<T, U = T, let N : int = sizeof(T)> { U u[N]; }
MAIN
{
    S<int> s;
    result[0] = s.u.getCount();
}

//// Defaults of functions
// EXPECT int: 2 6 2 0
int f<T : IInteger = int>(T x = T(2)) { return x.toInt(); }
int g<let N : int = 3, let K : int = N * 2>() { return K; }
MAIN
{
    result[0] = f();
    result[1] = g();
    result[2] = g<1>();
}

//// Generics inside generics
// EXPECT int: 484 844 0
struct O<T>
{
    struct I<U>
    {
        T t;
        U u;
        static int k<V>() { return sizeof(T) + sizeof(U) * 10 + sizeof(V) * 100; }
    }
}
MAIN
{
    result[0] = O<int>.I<double>.k<float>();
    result[1] = O<int>::I<int>::k<int2>();
}

//// A size passes between integer types
// EXPECT int: 3 0
int f<let N : uint>(vector<int, N> v) { return N; }
int g<let N : int>(int a[N]) { return f(vector<int, N>(0)); }
MAIN
{
    int a[3];
    result[0] = g(a);
}

//// The shape of a matrix is inferred
// EXPECT int: 23 32 22 0
int f<let R : int, let C : int>(matrix<float, R, C> m) { return R * 10 + C; }
MAIN
{
    row_major float2x3 a = 0;
    result[0] = f(a);
    result[1] = f(transpose(a));
    result[2] = f(mul(a, transpose(a)));
}

//// Builtin scalars as constraints
// EXPECT int: 6 2 0
T f<T : __BuiltinArithmeticType, let N : int>(vector<T, N> v)
{
    T s = T(0);
    [ForceUnroll] for (int i = 0; i<N; i++) s += v[i];
    return s;
}
U c<U : __BuiltinArithmeticType, T : __BuiltinArithmeticType>(T x)
{
    return __arithmetic_cast<U>(x);
}
MAIN
{
    result[0] = f(int3(1, 2, 3));
    result[1] = c<int>(2.5);
}

//// Testing a generic type
// EXPECT int: 3 -1 -2 0
int f<T>(T x)
{
    if (let i = x as int) return i;
    if (T is float) return - 1;
    return - 2;
}
MAIN
{
    result[0] = f(3);
    result[1] = f(1.0);
    result[2] = f(true);
}

//// An optional equality
// EXPECT int: 3 -1
int f<T>(T x) where optional T == int
{
    if (T is int) return x;
    return - 1;
}
MAIN
{
    result[0] = f(3);
    result[1] = f(2.0);
}

//// Recursive associated types
// EXPECT int: 1 0
interface I
{
    associatedtype A : I;
    int d();
    A n();
}
struct Z : I
{
    typealias A = Z;
    int d() { return 0; }
    Z n() { return this; }
}
struct N<T : I> : I
{
    typealias A = T;
    T t;
    int d() { return t.d() + 1; }
    T n() { return t; }
}
int f<T : I>(T t)
{
    T.A.A x = t.n().n();
    return x.d();
}
MAIN
{
    N<N<N<Z>>> n;
    result[0] = f(n);
}

//// A local struct in a generic function
// EXPECT int: 6 0
int f<T : IInteger>(T x)
{
    struct L
    {
        T v;
        T g() { return v + v; }
    }
    L l = {x};
    return l.g().toInt();
}
MAIN
{
    result[0] = f(3);
}

//// The '__generic' prefix
// EXPECT int: 7 0
__generic<T : IInteger, let N : int> struct S
{
    T a[N];
    __generic<U> int f(U u) { return N; }
}
__generic<T : IInteger> __extension S<T, 2> { int g() { return 5; } }
MAIN
{
    S<int, 2> s;
    result[0] = s.f(1) + s.g();
}

//// Recursion that a constant ends
// EXPECT int: 3 0
int f<let N : int>()
{
    if (N>0) return f<N - 1>() + 1;
    return 0;
}
MAIN
{
    result[0] = f<3>();
}

//// A parameter twice
struct S<T, T> {} // ERROR E30200

//// A struct is no constraint
struct B {}
void f<T : B>() {} // ERROR E31200

//// A base breaks its constraint
struct S<T : IFloat> {}
interface I<T : IFloat> {}
struct U : I<int> {} // ERROR E38029

//// An extended type breaks its constraint
struct S<T : IFloat> {}
extension<T> S<T> {} // ERROR E38029

//// A constraint breaks its constraint
interface I<T : IFloat> {}
void f<U : I<int>>() {} // ERROR E38029

//// A parameter has only what it is promised
T f<T>(T a) { return a + a; } // ERROR E39999

//// A namespace is not generic
namespace N<T> {} // ERROR E31200

//// A parameter list cannot look ahead
interface IFrom<T> {}
struct Early<T : IFrom<U>, U> {} // ERROR E30400
struct Late<T, U> where T : IFrom<U> {}
struct Guess<T = U, U = int> {} // ERROR E30400
struct Count<let N : int = M, let M : int = 1> {} // ERROR E30400
void f<T>() where float == int {} // ERROR E30400

//// Variables are not generic
__generic<T> static const int one = 1; // ERROR E31200
struct S { property int two<T> { get { return 2; } } } // ERROR E31200

//// A matrix order in the argument of a struct that stays in the shader
// EXPECT int: 6
struct Holder<T> { T held; }
int corner(Holder<row_major float2x3> holder) { return int(holder.held[1][2]); }
MAIN
{
    Holder<row_major float2x3> holder = { float2x3(1, 2, 3, 4, 5, 6) };
    result[0] = corner(holder);
}

//// Generic min and max take vectors apart, and other types whole
// EXPECT int: 3 5 1 2 7 1 0
struct Rank : IComparable
{
    int value;
    bool equals(Rank other) { return value == other.value; }
    bool lessThan(Rank other) { return value < other.value; }
    bool lessThanOrEquals(Rank other) { return value <= other.value; }
}
T larger<T : IComparable>(T a, T b) { return max(a, b); }
T smaller<T : IInteger>(T a, T b) { return min(+a, b); }
MAIN
{
    float2 high = larger(float2(id.x + 1, 5), float2(3, 2));
    int2 low = smaller(int2(id.x + 1, 5), int2(3, 2));
    result[0] = int(high.x);
    result[1] = int(high.y);
    result[2] = low.x;
    result[3] = low.y;
    result[4] = larger(Rank(7), Rank(4)).value;
    result[5] = __isFloat<float3>();
    result[6] = __isInt<float3>();
}

//// The size of plain data is a number like any other
// EXPECT int: 3 6 12 13 8 20 28 9
struct Header { float3 center; int kind; }
enum Offset { Second = sizeof(float3), Third }
struct Padded { Header header; uint8_t spare[20 - sizeof(Header)]; }
struct Tagged<let N : int> { int value; }
uint[sizeof(T) / 4] words<T>(T value) { return reinterpret<uint[sizeof(T) / 4]>(value); }
int last(uint all[4]) { return all[3]; }
MAIN
{
    uint listed[sizeof(Header) / 4] = {0, 1, 2, 3};
    result[0] = last(listed);
    result[1] = last(words(Header(float3(0), 6)));
    result[2] = int(Offset.Second);
    result[3] = int(Offset.Third);
    Tagged<8> tagged = Tagged<alignof(double2)>(8);
    result[4] = tagged.value;
    result[5] = sizeof(Padded);
    int ray[sizeof(RayDesc) / sizeof(Tuple<int, float>)] = {0, 0, 0, 9};
    result[7] = ray[3];
    $for (i in Range(sizeof(int2)))
        result[6] += i;
}

//// To 'sizeof', a bool in a generic type or beside a pointer is as wide as in memory
// EXPECT int: 5 8 4 12 8 8 12 8 8
struct Flagged { int value; bool flag; }
struct Pair<T> { T first; bool second; }
struct Link { int* next; bool isLast; }
int size<T>() { return sizeof(T); }
int scalarSize<T>() { return sizeof(T, ScalarDataLayout); }
int length<T>() { uint8_t bytes[sizeof(T)]; return bytes.getCount(); }
MAIN
{
    result[0] = sizeof(Flagged);
    result[1] = size<Flagged>();
    result[2] = size<bool>();
    result[3] = size<Optional<double>>();
    result[4] = scalarSize<Flagged>();
    result[5] = sizeof(Pair<int>);
    result[6] = sizeof(Link);
    result[7] = length<Flagged>();
    result[8] = size<Pair<bool>>();
}
