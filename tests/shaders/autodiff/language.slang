// Derivatives through resources, optionals, generics, `defer`, packs and callable types.
// EXPECT float: 1 2 36 0 18 18 6 6 6.5 6.5 12 12 7 7 6 6 0 0 1 1
RWStructuredBuffer<float> results;

struct Weights
{
    RWStructuredBuffer<float> buffer;
    [BackwardDerivative(scatter)] float load(uint i) { return buffer[i]; }
    void scatter(uint i, float d) { buffer[i + 4] += d; }
}

struct Network<let N : int>
{
    Weights layers[2];

    [Differentiable] float evaluate(float x)
    {
        float sum = 0;
        for (int layer = 0; layer < 2; layer++)
            for (int i = 0; i < N; i++)
                sum += layers[layer].load(i) * x * x;
        return sum;
    }
}

[Differentiable] float optional(float x)
{
    Optional<float> square = none;
    if (x > 0)
        square = x * x;
    return square.hasValue ? square.value : 0;
}

[Differentiable] T generic<T : IFloat>(T x) { return x * x + x / T(2.0); }
[Differentiable] float deferred(float x) { float y = x; { defer y *= x; y += x; } return y; }

[Differentiable] float total<each T : IFloat>(expand each T values)
{
    float sum = 0;
    expand sum += (each values).toFloat();
    return sum;
}
[Differentiable] float variadic(float x) { return total(x, x * x); }

struct Square : IDifferentiableFunc<float, float>
{
    [Differentiable] float operator()(float x) { return x * x; }
}
[Differentiable] float apply<F : IDifferentiableFunc<float, float>>(F f, float x) { return f(x); }
[Differentiable] float callable(float x) { return apply(Square(), x); }

// The interface does not make `This` differentiable, so its requirement passes no derivative.
interface IDoubling { [Differentiable] static This twice(This x); }
extension float : IDoubling { [Differentiable] static float twice(float x) { return 2 * x; } }
[Differentiable] T narrowed<T : IDoubling & IDifferentiable>(T x) { return T.twice(x); }

struct Counted : IDifferentiable { float value; int uses; [mutating] void use() { uses++; } }
[Differentiable] float mutated(float x) { Counted counted = {x, 0}; counted.use(); return counted.value; }

#define BOTH(at, f) \
    results[at] = fwd_diff(f)(diffPair(3.0, 1.0)).d; \
    bwd_diff(f)(x, 1.0); \
    results[at + 1] = x.d;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    results[0] = 1;
    results[1] = 2;
    Network<2> network = {{{results}, {results}}};
    var x = diffPair(3.0);
    bwd_diff(network.evaluate)(x, 1);
    results[2] = x.d;
    BOTH(6, optional) BOTH(8, generic) BOTH(10, deferred) BOTH(12, variadic)
    BOTH(14, callable) BOTH(16, narrowed) BOTH(18, mutated)
}
