// Derivatives pass through dispatch, and through the values of a differentiable interface.
// INPUT storage float 0 1: 3
// EXPECT float: 12 12 8 3 24 24 16 3
RWStructuredBuffer<float> results;
StructuredBuffer<float> weights;

interface ICurve : IDifferentiable { [Differentiable] float at(float x); }
struct Line : ICurve { float slope; [Differentiable] float at(float x) { return slope * x * x; } };
struct Bend : ICurve
{
    float first, second;
    [Differentiable] float at(float x) { return (first + second * x) * x * x; }
};

[Differentiable] ICurve makeCurve(int which, float x)
{
    if (which == 0)
        return Line(x);
    return Bend(2 * x, 0);
}

[Differentiable] float height(ICurve curve, float x) { return curve.at(x); }
[Differentiable] float whole(int which, float x) { return height(makeCurve(which, x), x); }
[Differentiable] float frozen(int which, float x)
{
    return (no_diff makeCurve(which, x).at(x)) * x;
}

interface IScale { [Differentiable] float apply(float x); }
struct Weighted : IScale
{
    StructuredBuffer<float> buffer;
    [Differentiable] float apply(float x) { return (no_diff buffer[0]) * x; }
};
[Differentiable] float scaled(IScale scale, float x) { return scale.apply(x); }

[shader("compute"), numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID)
{
    results[id * 4] = fwd_diff(whole)(id, diffPair(2.0, 1.0)).d;
    var x = diffPair(2.0);
    bwd_diff(whole)(id, x, 1);
    results[id * 4 + 1] = x.d;
    results[id * 4 + 2] = fwd_diff(frozen)(id, diffPair(2.0, 1.0)).d;
    results[id * 4 + 3] = fwd_diff(scaled)(Weighted(weights), diffPair(2.0, 1.0)).d;
}
