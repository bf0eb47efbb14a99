// EXPECT float: 44 44 60 60 24 24 12 12 90 90 48 48 6 2 12 27 60
// FLAGS: -conformance Squarer:IMaker=0 -conformance Doubler:IMaker=1
#include "lib/output.slangh"

interface ICurve : IDifferentiable
{
    [Differentiable] float at(float x);
    [Differentiable] [mutating] void bend(float x);
}

struct Bowl : ICurve
{
    float k;
    [Differentiable] float at(float x) { return k * x * x; }
    [Differentiable] [mutating] void bend(float x) { k *= x; }
}

struct Line : ICurve
{
    float k;
    int times;
    [Differentiable] float at(float x) { return k * x * times; }
    [Differentiable] [mutating] void bend(float x) { k += x; }
}

[Differentiable] ICurve make(int kind, float k)
{
    if (kind == 0)
        return Bowl(k);
    return Line(k, 2);
}

static int bendCount;
[Differentiable] void update(inout ICurve curve, float x, out ICurve old)
{
    bendCount++;
    old = curve;
    curve.bend(x);
}

[Differentiable] float height(ICurve curve, float x) { return curve.at(x); }

[Differentiable] float heights(int kind, float x)
{
    ICurve curve = make(kind, x), old;
    update(curve, x, old);
    return height(curve, x) + height(old, x);
}

[Differentiable] float slope(int kind, float x) { return fwd_diff(heights)(kind, diffPair(x, 1.0)).d; }

interface IValue : IDifferentiable { [Differentiable] float get(); }
struct Scaled : IValue { float a; int n; [Differentiable] float get() { return a * n; } }
struct Product : IValue { float2 a; [Differentiable] float get() { return a.x * a.y; } }

[anyValueSize(8)]
interface IMaker
{
    associatedtype Value : IValue;
    [Differentiable] Value make(float x);
    [Differentiable] float use(Value value, float y);
    [Differentiable] T apply<T : __BuiltinFloatingPointType>(T x);
    [Differentiable] static float power(float x);
}

struct Squarer : IMaker
{
    typealias Value = Scaled;
    [Differentiable] Value make(float x) { return {x * x, 3}; }
    [Differentiable] float use(Value value, float y) { return value.a * y; }
    [Differentiable] T apply<T : __BuiltinFloatingPointType>(T x) { return x * x; }
    [Differentiable] static float power(float x) { return 2 * x * x; }
}

struct Doubler : IMaker
{
    typealias Value = Product;
    [Differentiable] Value make(float x) { return {float2(x, 2 * x)}; }
    [Differentiable] float use(Value value, float y) { return value.a.y * y; }
    [Differentiable] [BackwardDerivative(doubled)] T apply<T : __BuiltinFloatingPointType>(T x) { return x; }
    void doubled<T : __BuiltinFloatingPointType>(inout DifferentialPair<T> x, T.Differential d) { x = {x.p, T.dadd(d, d)}; }
    [ForwardDerivative(powerForward)] [Differentiable] static float power(float x) { return x * x * x; }
    static Pair powerForward(Pair x) { return {power(x.p), 3 * x.p * x.p * x.d}; }
}

[Differentiable] float made(uint kind, float x)
{
    IMaker maker = createDynamicObject<IMaker>(kind, 0);
    let value = maker.make(x);
    float sum = 0;
    for (int i = 0; i < 2; i++)
        sum += maker.use(value, x) + value.get();
    return sum;
}

[Differentiable] float applied(IMaker maker, float x) { return maker.apply(x); }

interface ISequence { [mutating] float next(); }
struct Counting : ISequence { float last; [mutating] float next() { return ++last; } }
struct Constant : ISequence { [mutating] float next() { return 2; } }

[Differentiable] float drawn(inout ISequence sequence, float x)
{
    for (int i = 0; i < 3; i++)
        x *= sequence.next();
    return x;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    var x = diffPair(2.0);
    for (int kind = id.x; kind < 2; kind++)
    {
        bwd_diff(heights)(kind, x, 1);
        put(float2(x.d, slope(kind, 2)));
        bwd_diff(slope)(kind, x, 1);
        put(float2(x.d, fwd_diff(slope)(kind, Pair(2, 1)).d));
    }
    x = diffPair(3.0);
    for (uint kind = id.x; kind < 2; kind++)
    {
        bwd_diff(made)(kind, x, 1);
        put(float2(x.d, fwd_diff(made)(kind, Pair(3, 1)).d));
    }
    for (uint kind = id.x; kind < 2; kind++)
    {
        bwd_diff(applied)(createDynamicObject<IMaker>(kind, 0), x, 1);
        put(x.d);
    }
    for (uint kind = id.x; kind < 2; kind++)
    {
        IMaker maker = createDynamicObject<IMaker>(kind, 0);
        put(maker.power.fwd_diff(Pair(3, 1)).d);
    }
    ISequence sequence = Counting(2);
    if (id.x > 0)
        sequence = Constant();
    bwd_diff(drawn)(sequence, x, 1);
    put(x.d);
}
