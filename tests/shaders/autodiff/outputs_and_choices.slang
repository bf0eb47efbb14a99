// EXPECT float: 6 16 0 18 9  34 34 29 29
// INPUT storage float 0 1: 1 2
// INPUT storage float 0 2: 5 7
#include "lib/output.slangh"

[[vk::binding(1)]] StructuredBuffer<float> low;
[[vk::binding(2)]] StructuredBuffer<float> high;

#define Real __BuiltinFloatingPointType

[Differentiable] void square<T : Real>(inout T x) { x = x * x; }
[Differentiable] void squareAll<each T : Real>(inout expand each T x) { expand square(each x); }
[Differentiable] void set<T : Real>(out T x, T value) { x = value; }
[Differentiable] void clearAll<each T : Real>(out expand each T x) { expand set(each x, (each T)(1)); }

[HasTrivialForwardDerivative] float level(float x) { return x * x; }
[ForwardDifferentiable] float leveled(float x) { return level(x) * x; }

[Differentiable] float weigh(StructuredBuffer<float> weights, float x) { return weights[0] * x; }

[Differentiable] float chosen(float x)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum = sum * x + weigh(i == 1 ? high : low, x) + i;
    return sum;
}

struct Cursor
{
    StructuredBuffer<float> now, then;
    [mutating] float turn() { let old = now; now = then; then = old; return 1; }
    [Differentiable] float weigh(float x) { return now[1] * x; }
}

[Differentiable] float turned(float x)
{
    Cursor cursor = {low, high};
    float sum = 0;
    for (int i = 0; i < 2; i++)
        sum = sum * x + cursor.turn() * cursor.weigh(x) - i * x;
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Pair a = {3, 1}, b = {4, 2};
    fwd_diff(squareAll<float, float>)(a, b);
    put(float2(a.d, b.d));
    fwd_diff(clearAll<float, float>)(a, b);
    put(a.d);
    put(fwd_diff(leveled)(Pair(3, 2)).d);
    put(leveled(3) / 3);
    SLOPES(chosen, 2)
    SLOPES(turned, 2)
}
