// What has a derivative for only one mode, or only in part.
typealias Pair = DifferentialPair<float>;

float plain(float x) { return x; }
Pair slope(Pair x) { return x; }
[ForwardDerivative(slope)] float forward(float x) { return x; }
[HasTrivialForwardDerivative] float level(float x) { return x; }

struct Base { float a; }
struct Derived : Base, IDifferentiable { float b; }

[Differentiable]
float lose(float x, Derived derived)
{
    float3 v = float3(x, 2, x);
    float sum = plain(v.y);
    sum += plain(v.z); // ERROR E41020
    sum += forward(x); // ERROR E41020
    sum += level(x); // ERROR E41020
    sum += fwd_diff(forward)(diffPair(x, x)).d; // ERROR E41020
    sum += ddx(x); // ERROR E41020
    sum += WaveActiveSum(x); // ERROR E41020
    derived.a = x; // ERROR E41024
    return sum;
}

interface ICurve
{
    [Differentiable] __init(float size);
    [Differentiable] float at(float x);
    property float width { [Differentiable] get; }
}

struct Line : ICurve // ERROR E38100
{
    __init(float size) {}
    [ForwardDifferentiable] float at(float x) { return x; } // ERROR E38100
    property float width { get { return 1; } } // ERROR E38100
}

struct Borrowed : IDifferentiable
{
    float a;
    [Differentiable] [constref] float get() { return a; } // ERROR E31149
}

[Differentiable] [CudaKernel] void kernel(float x) {} // ERROR E31149

struct Counted : IDifferentiable { float a; int count; }
struct Uneven : IDifferentiable { typealias Differential = Counted; float a; } // ERROR E31149
struct Wide : IDifferentiable { typealias Differential = Borrowed; float2 a; } // ERROR E31149
