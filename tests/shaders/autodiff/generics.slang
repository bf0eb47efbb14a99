// EXPECT float: 12 12 30 30 10 6 4 12 12 108 108 8 2 32 32 3 2 1 15 4
#include "lib/output.slangh"

interface ILayer<In : IDifferentiable, Out : IDifferentiable> { [Differentiable] Out run(In x); }
struct Spread : ILayer<float, float[2]> { [Differentiable] float[2] run(float x) { return {x, x + 1}; } }

struct Squares<let N : int> : ILayer<float[N], float>
{
    [Differentiable] float run(float x[N])
    {
        float sum = 0;
        [ForceUnroll] for (int i = 0; i < N; i++)
            sum += x[i] * x[i];
        return sum;
    }
}

struct Chain<In : IDifferentiable, Mid : IDifferentiable, Out : IDifferentiable, A : ILayer<In, Mid>, B : ILayer<Mid, Out>>
    : ILayer<In, Out>
{
    A first;
    B second;
    [Differentiable] Out run(In x) { return second.run(first.run(x)); }
}

[Differentiable] float network(float x)
{
    Chain<float, float[2], float, Spread, Squares<2>> chain;
    ILayer<float, float> layer = chain;
    return layer.run(x);
}

[Differentiable] void addSquare<T : IFloat>(inout float sum, T x) { sum += x.toFloat() * x.toFloat(); }

[Differentiable] float squares<each T : IFloat>(expand each T values)
{
    float sum = 0;
    expand addSquare(sum, each values);
    return sum;
}

[Differentiable] float spread(float x) { return squares(x, 2 * x); }

struct Square : IDifferentiableFunc<float, float> { [Differentiable] float operator()(float x) { return x * x; } }
[Differentiable] float doubled(IDifferentiableFunc<float, float> f, float x) { return 2 * f(x); }
[Differentiable] float repeated<F : IDifferentiableFunc<float, float>>(F f, float x) { return f(f(x)); }
[Differentiable] float once(float x) { return doubled(Square(), x); }
[Differentiable] float twice(float x) { return repeated(Square(), x); }

struct Plain<T : __BuiltinFloatingPointType> : IDifferentiable where T.Differential == T
{
    typealias Differential = Plain<T>;
    T x, y;
}
[Differentiable] float mixed(Plain<float> p) { return p.x * p.x * p.y / 2; }

interface IPower
{
    [Differentiable] float square(float x);
    [Differentiable] float cube(float x) { return square(x) * x; }
}
struct Power : IPower { [Differentiable] float square(float x) { return x * x; } }
extension<T : IPower> T { [Differentiable] float fourth(float x) { return cube(x) * x; } }
[Differentiable] float fourth(float x) { return Power().fourth(x); }

[Differentiable] float area(Optional<float2> size) { return size.hasValue ? size.value.x * size.value.y : 0; }

[Differentiable] Tuple<float, float2> rearranged(Tuple<float, float> t)
{
    return makeTuple(t._0 * t._1, float2(t._1, t._0 * t._0));
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    SLOPES(network, 2.5)
    SLOPES(spread, 3)
    Pair x = {3, 1}, y = {2, 1};
    put(fwd_diff(squares<float, float>)(x, y).d);
    bwd_diff(squares<float, float>)(x, y, 1);
    put(float2(x.d, y.d));
    SLOPES(once, 3)
    SLOPES(twice, 3)
    var plain = diffPair(Plain<float>(2, 4));
    bwd_diff(mixed)(plain, 1);
    put(float2(plain.d.x, plain.d.y));
    SLOPES(fourth, 2)
    var size = diffPair(Optional<float2>(float2(2, 3)));
    bwd_diff(area)(size, 1);
    put(size.d.value);
    put(size.d.hasValue ? 1.0 : 0.0);
    var tuple = diffPair(makeTuple(2.0, 3.0));
    bwd_diff(rearranged)(tuple, makeTuple(1.0, float2(2, 3)));
    put(float2(tuple.d._0, tuple.d._1));
}
