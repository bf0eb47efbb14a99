//// Most keywords are also names
// EXPECT int: 16 0
struct S
{
    int get;
    int set;
    int ref;
    int let;
    int var;
    int func;
    int property;
    int module;
    int each;
    int sample;
    int in_;
    int is;
    int optional;
}
MAIN
{
    S s = {};
    int point = 1, line = 2, triangle = 3, import = 4, expand = 5, where = 6;
    result[0] = s.set + point + line + triangle + import + where;
}

//// Statics are initialized in order
// EXPECT int: 4 0
static int a = 1, b = a + 1;
static int c[] = {a, b};
static float2 v = {a, b};
MAIN
{
    result[0] = c[1] + (int)v.y;
}

//// Constants and loop counters are constexpr
// EXPECT int: 2 0 1 0
int f(constexpr int a) { return a; }
int g(constexpr int a)
{
    int b = a + 1;
    return f(b);
}
MAIN
{
    result[0] = g(1);
    for (int i = 0; i<2; i++) result[i + 1] = f(i);
}

//// A parameter is not constexpr
int f(constexpr int a) { return a; }
int g(int a) { return f(a); } // ERROR E39997
MAIN
{
    result[0] = g(1);
}

//// A static variable is not constexpr
int f(constexpr int a) { return a; }
static int k = 1;
MAIN
{
    result[0] = f(k); // ERROR E39997
}

//// A modern parameter is constant
func f(x : int) { x = 1; } // ERROR E30011

//// Two interpolations
nointerpolation linear float m; // ERROR E31201

//// A modifier twice
uniform uniform int x; // ERROR E31201

//// A struct is not inline
inline struct S {} // ERROR E31201

//// A struct is not const
const struct S {} // ERROR E31201

//// A local is not coherent
void f() { globallycoherent int y; } // ERROR E31201

//// A local has no register
void f() { int x : register(t0); } // ERROR E31201

//// A register needs a number
Texture2D t : register(t); // ERROR E39007
MAIN
{
}

//// A register's second part is a space
Texture2D t : register(t0, foo1); // ERROR E39007
MAIN
{
}

//// An offset's second part is a component
cbuffer C { float a : packoffset(c0.q); } // ERROR E39007
MAIN
{
}

//// An unknown image format
[format("nope")] RWTexture2D<float> t; // ERROR E31002
MAIN
{
}

//// Mutating and not
struct S { [nonmutating][mutating] void f() {} } // ERROR E31002

//// Slang 2026 takes attributes before 'struct'
#language slang 2026
module t;
struct [open] S {} // ERROR E31002

//// 'let' and '__global' at the top level
// EXPECT int: 2 5
let limit : int = 2;
__global int calls;
MAIN
{
    calls = 5;
    result[0] = limit;
    result[1] = calls;
}

//// Annotations of effects are skipped
// EXPECT int: 3
static int bounces < string label = "Bounces"; int most = 8; > = 3;
MAIN { result[0] = bounces; }

//// 'const' is no part of a type
typealias Fixed = const int; // ERROR E31201
typedef const int Frozen; // ERROR E31201
Ptr<const int> pointer; // ERROR E31201

//// A modifier is written once
inline inline void f() {} // ERROR E31201
const const int g() { return 1; } // ERROR E31201

//// A namespace is not private
private namespace inner {} // ERROR E30604

//// The type of an extension may name something private
struct Outer
{
    private struct Inner {}
    extension Inner {} // ERROR E31400
}
extension Outer.Inner {} // ERROR E30600
extension Missing { int f(Outer.Inner inner) { return 1; } } // ERROR E30015 // ERROR E30600

//// The names of constructors and subscripts are reserved
int __init() { return 1; } // ERROR E31200
struct Holder { int __subscript; } // ERROR E31200
enum Kind { __init } // ERROR E31200

//// A semicolon before a body
void f(); // ERROR E20001
{
}

//// What the link settles is a constant or a parameter
extern static int a; // ERROR E31200
export static int b = 1; // ERROR E31200
extern const int c; // ERROR E31200
[vk::constant_id(1)] [vk::push_constant] const int d = 1; // ERROR E31200

//// Arguments of attributes
[numthreads] void f() {} // ERROR E31002
[maxtessfactor("high")] void g() {} // ERROR E31002
[__AttributeUsage(77)] struct OddAttribute {} // ERROR E31002

//// Types that cannot be stored or passed
RWStructuredBuffer<void> nothing; // ERROR E31215
struct Open { int items[]; }
void byValue(Open open) {} // ERROR E31215
void local<each T>() { T all; } // ERROR E31215
void blank() { Texture2D texture = {}; } // ERROR E30500
void divided() { int items[1 / 0]; } // ERROR E39997

//// A parameter block cannot hold itself
struct Scene { ParameterBlock<Scene> inner; } // ERROR E39998
Scene scene;
MAIN {}

//// An alias passes on 'no_diff'
// EXPECT int: 3
typealias Weight = no_diff float;
[Differentiable] float weigh(Weight weight, float x) { return weight * x; }
MAIN
{
    var x = diffPair(2.0);
    bwd_diff(weigh)(3.0, x, 1);
    result[0] = int(x.d);
}

//// Two parameters of one name
int f(int size,
      float size) { return 1; } // ERROR E30200

//// A function in an outer scope wins over one that `using` brings in
// EXPECT int: 1 3
int pick(int x) { return 1; }
namespace Used
{
    int pick(int x) { return 2; }
    float dst(float x) { return 3; }
}
namespace Inner
{
    using namespace Used;
    int2 both() { return int2(pick(0), int(dst(0.0))); }
}
MAIN
{
    result[0] = Inner.both().x;
    result[1] = Inner.both().y;
}

//// A prototype and its definition disagree about no_diff
[Differentiable] float f(float x);
[Differentiable] no_diff float f(float x) { return x; } // ERROR E30200
DifferentialPair<float> slope(DifferentialPair<float> x) { return x; }
[ForwardDerivative(slope)] float g(float x);
float g(no_diff float x) { return x; } // ERROR E30200
float h(float x);
float h(no_diff float x) { return x; }

//// A member may have the name of its type
// EXPECT int: 1 1 3 4 2 5 9
struct Ray { int origin; }
enum Kind { Near, Far }
struct Hit
{
    Ray Ray;
    Kind Kind = Kind.Far;
    bool isFar() { return Kind == Kind.Far; }
}
struct Camera
{
    property Ray Ray { get { return {3}; } }
}
struct Lens
{
    Ray Ray() { return {4}; }
}
namespace scene { static Ray Ray = {2}; }
static const int taps = 3;
namespace filter { struct Weight { int value; }; }
struct Kernel
{
    int taps[taps];
    filter::Weight filter;
}
struct Holder
{
    typealias Ray = Ray;
    Ray ray;
}
MAIN
{
    Hit hit = {{1}};
    Holder holder = {{5}};
    result[0] = hit.Ray.origin;
    result[1] = hit.isFar();
    result[2] = Camera().Ray.origin;
    result[3] = Lens().Ray().origin;
    result[4] = scene.Ray.origin;
    result[5] = holder.ray.origin;
    Kernel kernel = {{}, {6}};
    result[6] = kernel.taps.getCount() + kernel.filter.value;
}

//// A function may have a definition for each target
// EXPECT int: 11 23 31 41 5 5
__specialized_for_target(hlsl) int chosen(int x) { return x + 20; }
__specialized_for_target(spirv) int chosen(int y) { return y + 10; }
int chosen(int x) { return x; }
__specialized_for_target(hlsl) int chosen(int x, int y) { return 0; }
int chosen(int x, int y) { return x + y + 20; }
__specialized_for_target(glsl) int first(int x) { return x + 30; }
__specialized_for_target(hlsl) int first(int x) { return x; }
__specialized_for_target(hlsl) int otherwise(int x) { return x; }
__specialized_for_target int otherwise(int x) { return x + 40; }
interface ICounter { [mutating] void add<T : IInteger>(T amount, out int total); }
struct Counter : ICounter
{
    int count;
    __specialized_for_target(cuda) [mutating] void add<T : IInteger>(T amount, out int total) { total = 0; }
    __specialized_for_target(spirv) [mutating] void add<U : IInteger>(U step, out int sum) { sum = count += step.toInt(); }
}
void addTwo<C : ICounter>(inout C counter, out int total) { counter.add(2u, total); }
MAIN
{
    result[0] = chosen(1);
    result[1] = chosen(1, 2);
    result[2] = first(1);
    result[3] = otherwise(1);
    Counter counter = {3};
    addTwo(counter, result[4]);
    result[5] = counter.count;
}

//// Definitions for targets must differ in target and agree in result
__specialized_for_target(spirv) int twice() { return 1; }
__specialized_for_target(spirv) int twice() { return 2; } // ERROR E30200
int other() { return 1; } // ERROR E30200
__specialized_for_target(hlsl) float other() { return 2; } // ERROR E30200

//// The declarations of a function must agree in `this` and in what it throws
struct Counter
{
    [mutating] void add();
    void add() {} // ERROR E30200
    static void reset();
    void reset() {} // ERROR E30200
    __specialized_for_target(cuda) void step() {} // ERROR E30200
    __specialized_for_target(spirv) [mutating] void step() {} // ERROR E30200
}
void fail() throws int;
void fail() {} // ERROR E30200
void local();
static void local() {}

//// A declared name may be in parentheses
// EXPECT int: 3 2 3 8 8 5
#define twice(x) 0
typedef int (*Rows)[2];
struct Grid<T> { T (cells[2])[3]; }
static int ((three)) = 3;
int (twice)(int (x)) { return 2 * x; }
MAIN
{
    Grid<int> grid = {};
    int first = 2, (second)[1] = {5};
    result[0] = three;
    result[1] = grid.cells.getCount();
    result[2] = grid.cells[0].getCount();
    result[3] = sizeof(Rows);
    result[4] = (twice)(first * 2);
    result[5] = second[0];
}

//// Those parentheses must hold a name
int (3)[2]; // ERROR E20001
MAIN {}
