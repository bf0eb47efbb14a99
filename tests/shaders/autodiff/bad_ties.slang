// Derivatives that do not fit the function that they are given for.
typealias Pair = DifferentialPair<float>;

[BackwardDerivative(byValue)] float first(float x) { return x; } // ERROR E31149
void byValue(Pair x, float d) {}

struct Scale : IDifferentiable
{
    float k;
    [ForwardDerivative(slope)] float apply(float x) { return k * x; } // ERROR E31149
    [ForwardDerivative(slope)] [NoDiffThis] float applyFixed(float x) { return k * x; }
    Pair slope(Pair x) { return x; }
}

interface IRule
{
    static Pair slope(Pair x);
    [ForwardDerivative(slope)] static float at(float x); // ERROR E31149
}
[ForwardDerivative(T.slope)] float second<T : IRule>(float x) { return x; } // ERROR E31149

[Differentiable] float cube(float x) { return x * x * x; }
[ForwardDerivativeOf(fwd_diff(cube))] // ERROR E31149
DifferentialPair<Pair> curvature(DifferentialPair<Pair> x) { return x; }

float plain(float x) { return no_diff cube(x); } // ERROR E31149

struct Cell<T : __BuiltinArithmeticType> { T value; } // ERROR E31149
extension<T : __BuiltinFloatingPointType> Cell<T> : IDifferentiable where T.Differential == T
{
    typealias Differential = Cell<T>;
}
