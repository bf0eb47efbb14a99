// EXPECT float: 9.25 9 3 9 49.5 108 162 14 1 4
// INPUT storage float 0 1: 1 1.25 1.5 1.75 2 2.25
// INPUT storage float 0 2: 0 0 0 0 0 0
#include "lib/output.slangh"

[[vk::binding(1)]] StructuredBuffer<float> weights;
[[vk::binding(2)]] RWStructuredBuffer<float> gradients;

interface ISource { float third(); }

struct View : ISource
{
    StructuredBuffer<float> buffer;
    RWStructuredBuffer<float> gradient;
    int start;

    [BackwardDerivative(scatter)] float read(int i) { return buffer[start + i]; }
    void scatter(int i, float d) { gradient[start + i] += d; }
    View from(int offset) { return {buffer, gradient, start + offset}; }
    [mutating] void advance() { start++; }
    float third() { return buffer[2]; }
}

[Differentiable] float sliced(View view, float x)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum = sum * x + view.from(2 * i).read(1);
    return sum;
}

[Differentiable] float walked(View view, float x)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
    {
        sum = sum * x + view.read(1);
        view.advance();
    }
    return sum;
}

[BackwardDerivative(tenfold)] float scale(ISource source, float x) { return source.third() * x; }
void tenfold(ISource source, inout Pair x, float d) { x = {x.p, 10 * d * source.third()}; }
[Differentiable] float scaledSquare(ISource source, float x) { return scale(source, x) * x; }

struct Layer : IDifferentiable
{
    StructuredBuffer<float> buffer;
    float gain;
    [Differentiable] float apply(float x) { return buffer[2] * gain * x; }
}

[Differentiable] float twice(Layer layer, float x)
{
    for (int i = 0; i < 2; i++)
    {
        x = layer.apply(x);
        layer.gain *= x;
    }
    return x;
}

// Each call changes what the next one reads.
[Differentiable] float doubling(RWStructuredBuffer<float> state, float x)
{
    float before = state[0];
    state[0] = before * 2;
    return before * x;
}

[Differentiable] float doublings(float x)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += doubling(gradients, x);
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    View view = {weights, gradients, 0};
    var x = diffPair(3.0);
    bwd_diff(sliced)(view, x, 1);
    put(x.d);
    put(float2(gradients[1], gradients[3]));
    bwd_diff(walked)(view, x, 1);
    put(x.d);
    bwd_diff(scaledSquare)(view, x, 1);
    put(x.d);

    var layer = diffPair(Layer(weights, 2));
    x = diffPair(2.0);
    bwd_diff(twice)(layer, x, 1);
    put(float2(x.d, layer.d.gain));

    gradients[0] = 2;
    bwd_diff(doublings)(x, 1);
    put(x.d);
    put(float2(gradients[5], gradients[0] / 4));
}
