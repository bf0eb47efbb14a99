float plain(float x) { return x; }
[ForwardDerivative(plain)] float mismatched(float x) { return x; } // ERROR E31149

void use() { fwd_diff(plain)(diffPair(1.0)); } // ERROR E41020

struct Vague<T : IDifferentiable> : IDifferentiable
{
    typealias Differential = Vague<T>;
    T value; // ERROR E31149
}
