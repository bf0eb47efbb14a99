// EXPECT float: 9 6
RWStructuredBuffer<float> output;

struct Real : IDifferentiableArithmetic
{
    float value;

    __init(int whole) { value = whole; }
    [Differentiable] __init(float number) { value = number; }
    [Differentiable] __init(Real other) { value = other.value; }
    [Differentiable] Real add(Real other) { return Real(value + other.value); }
    [Differentiable] Real sub(Real other) { return Real(value - other.value); }
    [Differentiable] Real mul(Real other) { return Real(value * other.value); }
    [Differentiable] Real div(Real other) { return Real(value / other.value); }
    [Differentiable] Real mod(Real other) { return Real(value % other.value); }
    [Differentiable] Real neg() { return Real(-value); }
    bool equals(Real other) { return value == other.value; }
    bool lessThan(Real other) { return value < other.value; }
    bool lessThanOrEquals(Real other) { return value <= other.value; }
}

T square<T : IDifferentiableArithmetic>(T x) { return x * x; }
[Differentiable] float area(float side) { return Real(side).mul(Real(side)).value; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = square(Real(3)).value;
    output[1] = fwd_diff(area)(diffPair(3.0, 1.0)).d;
}
