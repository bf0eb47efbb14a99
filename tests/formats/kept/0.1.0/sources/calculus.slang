// Autodiff tables. Nothing in this module takes a derivative.
implementing library;

public struct Point : IDifferentiable
{
    public float x, y;
    public no_diff float weight;
}

[Differentiable]
public float energy(Point point) { return point.weight * point.x * point.x * point.y; }

[Differentiable]
public float power(float x, int count)
{
    float product = 1;
    [MaxIters(8)] for (int i = 0; i < count; i++)
        product *= x;
    return product + detach(x) + sin(x - 2);
}

// Its derivatives are not the true ones, which shows that they are used.
[ForwardDerivative(stepped_forward)]
[BackwardDerivative(stepped_backward)]
public float stepped(float x) { return floor(x); }

DifferentialPair<float> stepped_forward(DifferentialPair<float> x) { return diffPair(floor(x.p), 7 * x.d); }
void stepped_backward(inout DifferentialPair<float> x, float result) { x = diffPair(x.p, 9 * result); }

public interface ICurve
{
    [Differentiable] float at(float t);
}

public struct Parabola : ICurve
{
    public float gain;
    [Differentiable] public float at(float t) { return gain * t * t; }
}

[Differentiable]
public T cubed<T : __BuiltinFloatingPointType>(T x) { return x * x * x; }

[Differentiable]
public float along<C : ICurve>(C curve, float t) { return curve.at(t) + stepped(t); }
