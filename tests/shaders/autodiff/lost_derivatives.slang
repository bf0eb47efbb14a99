RWStructuredBuffer<float> results;

struct Mixed : IDifferentiable { float kept; no_diff float dropped; }
struct Slope : IDifferentiable { float rise; }
struct Hill : IDifferentiable { typealias Differential = Slope; float height; } // ERROR E31149

interface IShape { [Differentiable] float area(float size); }
struct Square : IShape { float area(float size) { return size * size; } } // ERROR E38100

float plain(float x) { return x; }
[ForwardDifferentiable] float forward(float x) { return x; }
[Differentiable] void produce(out float x) { x = 1; }

[Differentiable]
float lose(float x)
{
    Mixed mixed;
    mixed.dropped = x * x; // ERROR E41024
    results[0] = x; // ERROR E41024
    produce(mixed.dropped); // ERROR E41024
    float sum = plain(x); // ERROR E41020
    sum += forward(x); // ERROR E41020
    var pair = diffPair(x);
    bwd_diff(lose)(pair, 1); // ERROR E41020
    return sum;
}

[Differentiable]
float keep(float x)
{
    results[0] = detach(x);
    float sum = plain(x) > 0 ? no_diff plain(x) : plain(2);
    x = 3;
    return sum + plain(x);
}

[Differentiable]
float unbounded(float x, int count)
{
    for (int i = 0; i < count; i++) // ERROR E30510
        x *= x;
    while (x < 2) // ERROR E30510
        x *= 2;
    return x;
}

[Differentiable]
float late(float x)
{
    float sum = 0, last = 1;
    for (int i = 0; i < 3; i++)
    {
        sum += i > 0 ? plain(last) : 0; // ERROR E41020
        last = i > 1 ? x : 2 * x;
    }
    return sum;
}
