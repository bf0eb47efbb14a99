//// Precedence, and '<' that opens no arguments
// EXPECT int: 1 1 1 -1 2 0
MAIN
{
    int a = 1, b = 2, c = 3;
    result[0] = a<b ? b<c : c>a;
    result[1] = (a<b)>(c<a);
    result[2] = a<b == c>a;
    result[3] = a---b;
    result[4] = (a, b);
    result[5] = a>>1>b;
}

//// Operands are evaluated from the left
// EXPECT int: 3 1 0 7 0
MAIN
{
    int x = 1;
    x += x++;
    result[0] = x;
    int a[3] = {0, 0, 0};
    int i = 0;
    a[i++] = i++;
    result[1] = a[0];
    result[2] = a[1];
    x = 2;
    result[3] = x + (x = 5);
}

//// Short circuits
// EXPECT int: 1 0 5 0 0 0 0 104578
int c(int k)
{
    result[7] = result[7] * 10 + k;
    return k;
}
MAIN
{
    result[0] = c(1)>0 || c(2)>0;
    result[1] = c(0)>0 && c(3)>0;
    result[2] = c(4)>0 ? c(5) : c(6);
    int a[2] = {c(7), c(8)};
}

//// The order of indices, values and arguments
// EXPECT int: 0 0 0 0 0 0 0 1203456
int c(int k)
{
    result[7] = result[7] * 10 + k;
    return k;
}
MAIN
{
    int a[3] = {};
    a[c(1)] = c(2);
    a[c(0)] += c(3);
    int2 v = int2(c(4), c(5));
    bool2 b = bool2(true, false) && c(6)>0;
}

//// Operators on bool vectors
// EXPECT int: 1 2 1 1 1 0
MAIN
{
    bool3 b = int3(0, 1, 2);
    result[0] = b.z;
    int3 r = select(b, 1, 2);
    result[1] = r.x;
    result[2] = (!b).x;
    result[3] = (b&b).y;
    result[4] = all(b|!b);
}

//// The types of mixed operands
// EXPECT int: 4 2 2 4 1 1 2 2
MAIN
{
    half h = 1;
    h += 1.5;
    h = h * 0.5f;
    result[0] = sizeof(h * 0.5);
    result[1] = sizeof(h * 2);
    result[2] = sizeof(h + id.x);
    result[3] = sizeof(1.0 + 1ll);
    result[4] = sizeof((uint8_t)1<<id.x);
    result[5] = sizeof(-(uint8_t)1);
    result[6] = sizeof(true ? h : 1);
    result[7] = sizeof((int16_t)1 + (uint16_t)1);
}

//// Compound assignment converts its value first
// EXPECT int: 0 3 1 1 2 3 0
MAIN
{
    int i = 7;
    i *= 0.5;
    result[0] = i;
    i = 7;
    i /= 2.5;
    result[1] = i;
    uint u = 3;
    u -= 5;
    result[2] = u>0;
    bool b = true;
    b &= false;
    b |= 1;
    result[3] = b;
    int2 v = 4;
    v >>= 1;
    v %= int2(2, 3);
    result[4] = v.y;
    float f = 7;
    f %= 4;
    result[5] = (int)f;
}

//// Mixed signedness
// EXPECT int: 0 1 1 0 1 1 1 0
MAIN
{
    int i = -1;
    uint u = 1;
    result[0] = i<u;
    int64_t l = -1;
    result[1] = l<u;
    result[2] = (i / 2u)>5;
    result[3] = (int16_t) - 1<(uint16_t)1;
    result[4] = (i>>u)<0;
    result[5] = (true ? i : u)>0;
    result[6] = min(i, u);
    result[7] = (int)max(i, 0.5);
}

//// Overloaded dereference and '&&'
// EXPECT int: 3 1 0
struct S { int x; }
__prefix int operator*(S a) { return a.x; }
bool operator&&(S a, S b) { return a.x<b.x; }
MAIN
{
    S s = {3};
    result[0] = *s;
    result[1] = s && S(4);
}

//// A generic operator, also called by name
// EXPECT int: 6 9 0
struct V<T : IArithmetic> { T x; }
V<T> operator*<T : IArithmetic>(V<T> a, T k) { return {a.x * k}; }
MAIN
{
    V<int> v = {3};
    result[0] = (v * 2).x;
    result[1] = operator*(v, 3).x;
}

//// IComparable gives all comparisons
// EXPECT int: 1 0 1 2 0
struct S : IComparable
{
    int v;
    bool equals(S b) { return v == b.v; }
    bool lessThan(S b) { return v<b.v; }
    bool lessThanOrEquals(S b) { return v<=b.v; }
}
MAIN
{
    result[0] = S(1)<S(2);
    result[1] = S(1)>=S(2);
    result[2] = S(1) != S(2);
    result[3] = max(S(1), S(2)).v;
}

//// Generic float vectors compare whole
// EXPECT int: 0 0 1 0
bool t<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> a, vector<T, N> b)
{
    return true && a == b && a == b;
}
MAIN
{
    result[0] = t(float2(1, 2), float2(1, 3));
    result[1] = t(float2(2, 3), float2(1, 3));
    result[2] = t(float2(1, 3), float2(1, 3));
}

//// A whole comparison spreads to a vector
// EXPECT int: 0 0 1 -1 0
int t<T : __BuiltinFloatingPointType, let N : int>(vector<T, N> a, vector<T, N> b)
{
    vector<bool, N> c = a == b;
    result[1] = any(a == b);
    result[2] = all(a != b);
    result[3] = (int)__realCast<float>(select(a == b, a, -a)[0]);
    return c[0];
}
MAIN
{
    result[0] = t(float2(1, 2), float2(1, 3));
}

//// Floats do not shift
void f()
{
    float x = 1;
    x = x<<1; // ERROR E39999
}

//// Vectors of two sizes
void f()
{
    float3 a = 1;
    float2 b = 1;
    var c = a + b; // ERROR E39999
}

//// Structs have no '=='
struct S { int x; }
bool f(S a) { return a == a; } // ERROR E39999

//// A conditional is no place
void f(bool c)
{
    int x = 0, y = 0;
    (c ? x : y) = 2; // ERROR E30011
}

//// The dot is no operator
int operator.(int a) { return 1; } // ERROR E20001

//// An internal operator stays in its module
/// a.slang
module a;
public struct S {}
int operator+(S a, S b) { return 1; }
/// t.slang
import a;
int f(S s) { return s + s; } // ERROR E39999

//// A shift by a float
int f(int a, float b) { return a << b; } // ERROR E39999
int2 g(int2 a, half b) { return a >> b; } // ERROR E39999

//// A constant shifted by its width has no bits left
// EXPECT int: -1 -1 -1 0 -1 0
static const uint WIDTH = 32;
uint mask<let N : uint>() { return (1u << N) - 1; }
MAIN
{
    result[0] = (1u << 32) - 1;
    result[1] = (1u << WIDTH) - 1;
    result[2] = mask<32>();
    result[3] = 8 >> 33;
    result[4] = -8 >> 33;
    result[5] = int(1ull << 64);
}

//// Beside an enum, a number takes the tag type
// EXPECT int: 40 1 7 2
enum Level { Two = 2, Five = 5 }
[UnscopedEnum] enum Step { None, One }
MAIN
{
    result[0] = int(10 * (Level.Two * (2.5 + id.x)));
    result[1] = One > id.x - 1;
    result[2] = Level.Five + One * 2;
    result[3] = int(int64_t(Level.Two + (1ll << 32 | id.x)) / 2) + sizeof(Level.Two + 1ll) / 4;
}

//// `abs` and `sign` of unsigned numbers
// EXPECT int: 2 2 2 1 3
MAIN
{
    uint small = id.x + 3;
    result[0] = abs(small - 5);
    result[1] = abs(uint2(small) - 5).y;
    result[2] = abs(3u - 5u);
    result[3] = sign(small - 5);
    result[4] = abs(small);
}

//// A cast to a variable's own type is that variable
// EXPECT int: 4 7
void bump<T : IInteger>(inout T value) { value = value + T(1); }
MAIN
{
    int count;
    (int)count = 3;
    bump(int(count));
    int2 pair = 0;
    ((int2)pair).y = 7;
    result[0] = count;
    result[1] = pair.y;
}

//// A cast to another type is no variable
MAIN { uint count; (int)count = 3; } // ERROR E30011
