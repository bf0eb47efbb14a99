RWStructuredBuffer<float> values;

struct Slot : IDifferentiablePtrType { typealias Differential = Slot; uint at; }
[BackwardDerivative(addTo)] float valueOf(Slot slot) { return values[slot.at]; }
void addTo(DifferentialPtrPair<Slot> slot, float d) { values[slot.d.at] += d; }

[Differentiable] float scaled(float x)
{
    Slot slot = {3};
    return valueOf(slot) * x; // ERROR E41020
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(3.0);
    bwd_diff(scaled)(x, 1);
    values[0] = x.d;
}
