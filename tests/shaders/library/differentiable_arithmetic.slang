// EXPECT float: 9 6
RWStructuredBuffer<float> output;

struct Number : IDifferentiableArithmetic
{
    float value;
    __init(int whole) { value = whole; }
    __init(This other) { value = other.value; }
    [Differentiable] static Number of(float value) { Number made; made.value = value; return made; }
    [Differentiable] Number add(Number other) { return of(value + other.value); }
    [Differentiable] Number sub(Number other) { return of(value - other.value); }
    [Differentiable] Number mul(Number other) { return of(value * other.value); }
    [Differentiable] Number div(Number other) { return of(value / other.value); }
    [Differentiable] Number neg() { return of(-value); }
    Number mod(Number other) { return of(value % other.value); }
    bool equals(Number other) { return value == other.value; }
    bool lessThan(Number other) { return value < other.value; }
    bool lessThanOrEquals(Number other) { return value <= other.value; }
}

[Differentiable] T square<T : IDifferentiableArithmetic>(T x) { return x * x; }

[shader("compute")]
void main()
{
    Number.Differential step;
    step.value = 1;
    let result = fwd_diff(square<Number>)(diffPair(Number(3), step));
    output[0] = result.p.value;
    output[1] = result.d.value;
}
