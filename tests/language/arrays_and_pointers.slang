//// The order of dimensions
// EXPECT int: 5 4 3 0
MAIN
{
    int[2][3] a[5][4];
    result[0] = a.getCount();
    result[1] = a[0].getCount();
    result[2] = a[0][0].getCount();
}

//// Sizes that are sums
// EXPECT int: 3 0
int[N + K] cat<let N : int, let K : int>(int a[N], int b[K])
{
    int r[K + N];
    for (int i = 0; i<N + K; i++) r[i] = i<N ? a[i % N]:b[(i - N + K) % K];
    return r;
}
MAIN
{
    int a[2] = {1, 2};
    int b[1] = {3};
    let r = cat(a, b);
    result[0] = r[2];
}

//// An unsized parameter takes any size
// EXPECT int: 4 0
int f(int a[]) { return a.getCount() + a[0]; }
int g(int a[]) { return f(a); }
MAIN
{
    int a[3] = {1, 2, 3};
    result[0] = g(a);
}

//// Arrays as results and from constructors
// EXPECT int: 2 4 5 0
int[2] f() { return {1, 2}; }
MAIN
{
    result[0] = f()[1];
    int a[2] = int[2](3, 4);
    result[1] = a[1];
    var b = Array<int, 2>(5, 6);
    result[2] = b[0];
}

//// A struct that is IArray
// EXPECT int: 6 4 3 0
struct L : IArray<int>
{
    int getCount() { return 2; }
    __subscript(int i) -> int { get { return i + 5; } }
}
T last<T>(IArray<T> a) { return a[a.getCount() - 1]; }
MAIN
{
    result[0] = last(L());
    result[1] = (int)last(float2x2(1, 2, 3, 4)).y;
    int a[1] = {3};
    result[2] = last(a);
}

//// Swizzles as outputs
// EXPECT int: 6 6 6 0
void f(out int2 a) { a = int2(5, 6); }
MAIN
{
    int3 v = 0;
    f(v.zx);
    result[0] = v.x;
    int2x2 m = 0;
    f(m._m01_m10);
    result[1] = m[1][0];
    f(m[1]);
    result[2] = m._22;
}

//// A pointer to group memory
// EXPECT int: 7 0
groupshared int g[4];
void f(int* p) {}
MAIN
{
    var p = &g[1];
    *p = 3;
    p[1] = 4;
    result[0] = g[1] + g[2];
}

//// Pointer arithmetic and tests
// EXPECT int: 28 1 1 0 24 0
MAIN
{
    int* p = (int*)16ull;
    int* q = p + 3;
    result[0] = (int)(uint64_t)q;
    result[1] = p<q;
    result[2] = p != nullptr;
    result[3] = !p;
    q--;
    result[4] = (int)(uint64_t)q;
}

//// Types that point to each other
// EXPECT int: 1 0
struct N
{
    N* next;
    int v;
}
struct P { Q* q; }
struct Q { P p; }
uniform N* h;
MAIN
{
    result[0] = 1;
    if (id.x>0) for (N* n = h; n; n = n->next) result[1] += n.v;
}

//// Bits of structs
// EXPECT int: 2 1 131073 1073757184 131073 0
struct S
{
    uint16_t a, b;
    float c;
}
MAIN
{
    S s = bit_cast<S>(uint2(0x20001, 0x3f800000));
    result[0] = s.b;
    result[1] = (int)s.c;
    result[2] = reinterpret<int3>(s).x;
    result[3] = bit_cast<int>(half2(1, 2));
    result[4] = (int)bit_cast<uint64_t>(s);
}

//// An inner dimension needs a size
typedef int A[];
A x[2]; // ERROR E30025

//// A matrix swizzle keeps to one style
void f()
{
    float4x4 m;
    float2 v = m._m00_11; // ERROR E30027
}

//// There are no const pointers
void f(const int* p) {} // ERROR E31201

//// A local has no address in SPIR-V
MAIN
{
    int x = 1;
    let p = __getAddress(x); // ERROR E41400
    result[0] = *p;
}

//// A parameter has no address
uniform int x;
MAIN
{
    let p = &x; // ERROR E30011
    result[0] = *p;
}

//// A pointer that only reads
void f(Ptr<int, Access.Read> p) { *p = 1; } // ERROR E30011

//// A pointer narrows by a cast
void f(int* p) { uint d = (uint)p; }

//// What is read-only has no address
StructuredBuffer<float> values;
uniform Ptr<int, Access.Read> counts;
void f() { let p = &values[0]; } // ERROR E30011
void g() { let p = &counts[1]; } // ERROR E30011
void h(__constref int passed) { let p = &passed; }

//// There is no value of void
uniform void *any;
void nothing() {}
void f() { *any; } // ERROR E30019
void g() { any[1]; } // ERROR E30019
int h() { return bit_cast<int>(nothing()); } // ERROR E30019

//// Only a variable takes its size from a list
struct Table { int first; int rest[]; }
int[] pair() { return {1, 2}; } // ERROR E30500
void fill(Table *table) { table.rest = {1, 2}; } // ERROR E30500

//// Only what lies in memory has an address
struct Packed
{
    int low : 2;
    int4 lanes;
    property int first { get { return lanes.x; } set { lanes.x = newValue; } }
}
void f(Packed* packed)
{
    let whole = &packed.lanes;
    let bits = &packed.low; // ERROR E30011
    let computed = &packed.first; // ERROR E30011
    let mixed = &packed.lanes.xz; // ERROR E30011
}
MAIN {}

//// An index may be outside an array where no link reaches it
// EXPECT int: 5 5 1
static const int count = 2;
int unused(int pair[2]) { return pair[2]; }
MAIN
{
    int values[count] = {4, 5};
    result[0] = values[1];
    if (count > 2)
        result[0] = values[2];
    result[1] = count > 3 ? values[3] : values[1];
    result[2] = count < 3 || values[2] > 0;
}

//// An index outside an array is an error once it is reached
int third(int pair[2]) { return pair[2]; } // ERROR E41400
MAIN { result[0] = third({1, int(id.x)}); }

//// So is one outside any function
static const int pair[2] = {1, 2};
static const int third = pair[2]; // ERROR E30029
