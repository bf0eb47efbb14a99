//// The cheapest conversion wins
// EXPECT int: 1 2 1 2 0
int f(int64_t x) { return 1; }
int f(float x) { return 2; }
int g(half x) { return 1; }
int g(double x) { return 2; }
int h(int2 x) { return 1; }
int h(float x) { return 2; }
MAIN
{
    result[0] = f(id.x);
    result[1] = g(1.0);
    result[2] = h(1);
    result[3] = g(1);
}

//// Members and globals overload each other
// EXPECT int: 3 0
int f() { return 1; }
struct S
{
    int f(int a) { return 2; }
    int g() { return f() + f(1); }
}
MAIN
{
    result[0] = S().g();
}

//// The module's names come before the library's
// EXPECT int: 7 0 3 0
float sin(float x) { return 7; }
struct float5 { int x; }
static const int max = 3;
MAIN
{
    result[0] = (int)sin(0.0);
    result[1] = (int)sin(float2(0)).x;
    result[2] = max;
}

//// A literal goes where it fits
// EXPECT int: 2 2 1 2 2 2 0
int f(uint x) { return 1; }
int f(int64_t x) { return 2; }
int g(int16_t x) { return 1; }
int g(float x) { return 2; }
MAIN
{
    result[0] = f(1);
    result[1] = f(-1);
    result[2] = g(1);
    result[3] = g(100000);
    int k = 1;
    result[4] = f(k);
    result[5] = g(k);
}

//// Inference joins scalars
// EXPECT int: 2 2 1 2 1 0
T mx<T : IComparable>(T a, T b) { return a<b ? b : a; }
MAIN
{
    result[0] = mx(1, 2u);
    result[1] = (int)mx(1, 2.5);
    result[2] = mx((int16_t)1, id.x);
    result[3] = (int)mx(1.0h, 2.0);
    result[4] = mx(true, false);
}

//// A converting constructor
// EXPECT int: 2 3 0
struct A { int x; }
struct B
{
    int y;
    __implicit_conversion(100) __init(A a) { y = a.x + 1; }
}
int f(B b) { return b.y; }
MAIN
{
    result[0] = f(A(1));
    B b = A(2);
    result[1] = b.y;
}

//// Integers of one width pass for each other's outputs
// EXPECT int: 2 3 1 0
int f(inout uint x) { return ++x; }
void g(out int2 x) { x = 3; }
MAIN
{
    int a = 1;
    f(a);
    result[0] = a;
    uint2 b;
    g(b);
    result[1] = b.y;
    f(result[2]);
}

//// Default arguments run at each call
// EXPECT int: 5 6 3 0
int f(int x = g(), int y = sizeof(int)) { return x + y; }
int g()
{
    static int c;
    return ++c;
}
T d<T : IInteger>(T x = T(3)) { return x; }
MAIN
{
    result[0] = f();
    result[1] = f();
    result[2] = d<int>();
}

//// A default argument breaks no tie
int f(int a) { return 1; }
int f(int a, int b = 2) { return 2; }
MAIN
{
    result[0] = f(1); // ERROR E39999
}

//// Each fits one argument better
void f(int a, float b) {}
void f(float a, int b) {}
void g() { f(1, 1); } // ERROR E39999

//// Prototypes differ only in their results
int f(int a);
float f(int a); // ERROR E30200

//// A prototype repeats a name
int f(int a, int a); // ERROR E30200

//// An output needs a variable
void f(out int a) { a = 1; }
void g() { f(1); } // ERROR E30011

//// An argument that is written counts for more than one that is read
// EXPECT int: 1 2 1 2
int f(inout int a, int b) { return 1; }
int f(inout uint a, uint b) { return 2; }
int g(int b, out int a) { a = 0; return 1; }
int g(uint b, out uint a) { a = 0; return 2; }
MAIN
{
    int i = 3;
    uint u = 1;
    result[0] = f(i, u);
    result[1] = f(u, i);
    result[2] = g(u, i);
    result[3] = g(i, u);
}

//// Only a literal is cheap to narrow, whatever its type and sign
// EXPECT int: 1 2 2 1 2 1 2
int a(int16_t x) { return 1; }
int a(float x) { return 2; }
int b(half x) { return 1; }
int b(uint16_t x) { return 2; }
int c(half3 x) { return 1; }
int c(uint8_t3 x) { return 2; }
static const int three = 3;
MAIN
{
    const int four = 4;
    result[0] = a(1ll);
    result[1] = a(three);
    result[2] = a(four);
    result[3] = a(300u);
    result[4] = b(-1);
    result[5] = c(1);
    result[6] = a(70000);
}

//// What a generic overload costs
// EXPECT int: 2 2 1 2
int a<T : IFloat>(T x) { return 1; }
int a(half x) { return 2; }
int b<T>(T x) { return 1; }
int b(float3 x) { return 2; }
int c<T>(T x) { return 1; }
int c(uint x) { return 2; }
int d<T : IArithmetic>(T x) { return 1; }
int d<T : __BuiltinIntegerType, let N : int>(vector<T, N> x) { return 2; }
MAIN
{
    result[0] = a(1);
    result[1] = b(1.0);
    result[2] = c(1);
    result[3] = d(int2(1));
}

//// Bools, enums and matrices
// EXPECT int: 2 1 2 2
[UnscopedEnum] enum Side { Left }
int a(float x) { return 1; }
int a(int16_t x) { return 2; }
int b(bool x) { return 1; }
int b(float x) { return 2; }
int c(float2x2 x) { return 1; }
int c(double x) { return 2; }
int d(Optional<float> x) { return 1; }
int d(int16_t x) { return 2; }
MAIN
{
    result[0] = a(true);
    result[1] = b(Left);
    result[2] = c(true);
    result[3] = d(id.x);
}

//// An argument that is written gives its type
// EXPECT int: 2 2 7 1
int put<T : IArithmetic>(T value, out T place) { place = value; return sizeof(T); }
int pick<T>(out T place, T value) { place = value; return 1; }
int pick(half place, half value) { return 2; }
MAIN
{
    int16_t small;
    result[0] = put(id.x + 2, small);
    result[1] = small;
    int whole;
    result[3] = pick(whole, 7.5);
    result[2] = whole;
}

//// A bool before a float stays a bool
// EXPECT int: 10 5 10 5 10 25
T second<T>(T a, T b) { return b; }
MAIN
{
    bool no = id.x > 0;
    result[0] = int(10 * second(no, 0.5));
    result[1] = int(10 * second(0.25, 0.5));
    result[2] = int(10 * max(no, 0.5));
    result[3] = int(10 * (no ? 0.25 : 0.5));
    result[4] = int(10 * (no ? no : 0.5));
    result[5] = int(10 * mad(1, no, 2.5));
}

//// The nearer interface wins
// EXPECT int: 2 1 2 3
interface IRoot {}
interface IMiddle : IRoot {}
interface ILeaf : IMiddle {}
struct Far : ILeaf {}
struct Near : ILeaf, IRoot {}
int f<T : IRoot>(T x) { return 1; }
int f<T : IMiddle>(T x) { return 2; }
int g<T : IComparable>(T x, int y = 0) { return 1; }
int g(int3 x) { return 2; }
int h<T : __BuiltinArithmeticType, U : IFloat>(U u, T t) { return sizeof(T) - (T(1) / T(2) == T(0)); }
MAIN
{
    result[0] = f(Far());
    result[1] = f(Near());
    result[2] = g(int(id.x));
    result[3] = h(1, 1);
}

//// What slangc cannot infer comes last
// EXPECT int: 2 2 2
int f<T : IFloat>(T a, T b) { return 1; }
int f<T>(T a, double b) { return 2; }
int g<T, let N : int>(matrix<T, N, 2> a, vector<float, N> b) { return 1; }
int g(int a, half2 b) { return 2; }
int h<T : ILogical>(T a) { return 1; }
int h(half2 a) { return 2; }
MAIN
{
    result[0] = f(float2x2(1), 1);
    result[1] = g(1.0, float2(1));
    result[2] = h(bool2(true));
}

//// Logic on integers gives integers
// EXPECT int: 2 1 -2 4 3
int f(bool x) { return 1; }
int f(uint x) { return 2; }
int f(bool2 x) { return 3; }
int f(uint2 x) { return 4; }
MAIN
{
    result[0] = f(!id.x);
    result[1] = f(id.x && id.y);
    result[2] = ~!id.x;
    result[3] = f(id.xy || id.yz);
    result[4] = f(!float2(id.xy));
}

//// Generic scalars and vectors as arguments
// EXPECT int: 1 2 7 1
int f<T>(T x) { return 1; }
int f<T : IComparable, let N : int>(vector<T, N> x) { return 2; }
int sum(int2 x) { return x.x + x.y; }
int g(Optional<float> x, int y) { return 1; }
int g(Optional<int> x, half y) { return 2; }
int g(Optional<float> x, int64_t y) { return 3; }
void run<T : __BuiltinFloatingPointType>(T x, RWStructuredBuffer<int> result)
{
    result[0] = f(x);
    result[1] = f(vector<T, 2>(x));
    result[2] = sum(vector<T, 2>(x, x + T(1)));
}
MAIN
{
    run(3.5, result);
    Optional<int> some = 1;
    result[3] = g(some, int(id.x));
}

//// Of two members, one generic, the later wins
// EXPECT int: 2 1 1 2 2 1
interface IThing {}
struct Thing : IThing {}
struct Box
{
    int kind;
    __init(Thing x) { kind = 1; }
    __init<T : IThing>(T x) { kind = 2; }
    int early(Thing x) { return 1; }
    int early<T : IThing>(T x) { return 2; }
    int late<T : IThing>(T x) { return 2; }
    int late(Thing x) { return 1; }
    int own<T : IThing>(T x) { return 2; }
}
extension Box
{
    int own(Thing x) { return 1; }
}
int loose(Thing x) { return 1; }
int loose<T : IThing>(T x) { return 2; }
interface IBag { int size() { return 1; } }
struct Bag : IBag {}
extension<T : IBag> T
{
    Thing size() { return {}; }
}
MAIN
{
    Thing thing;
    Box box = Box(thing);
    result[0] = box.early(thing);
    result[1] = box.late(thing);
    result[2] = loose(thing);
    result[3] = box.kind;
    result[4] = box.own(thing);
    result[5] = Bag().size();
}

//// A function beside a base struct is nearer than its method
// EXPECT int: 1 2 3
int f(int x) { return 1; }
int g(int x) { return 1; }
struct Base
{
    int f(int x) { return 2; }
}
struct Derived : Base
{
    int g(int x) { return 3; }
    int3 all() { return int3(f(0), this.f(0), g(0)); }
}
MAIN
{
    Derived derived;
    int3 values = derived.all();
    result[0] = values.x;
    result[1] = values.y;
    result[2] = values.z;
}

//// The type of a generic value tells overloads apart
// EXPECT int: 2 1 3 2
int f<let N : uint>() { return 1; }
int f<let B : bool>() { return 2; }
int f<let N : int>() { return 3; }
int g<let N : uint>(int x) { return 1; }
int g<let N : int>(float x) { return 2; }
MAIN
{
    result[3] = g<1>(4);
    result[0] = f<true>();
    result[1] = f<1u>();
    result[2] = f<1>();
}

//// A list does not change a type that is known
// EXPECT int: 2
int f<T : IArithmetic>(T a, T b[2]) { return sizeof(T); }
MAIN
{
    result[0] = f(int16_t(1), {1, 2});
}
