// EXPECT float: 26 6
// INPUT storage float 0 1: 1 2 7 8
// A forward derivative says where the derivatives of a pointer that a function gives are.
#include "lib/output.slangh"

[[vk::binding(1)]] RWStructuredBuffer<float> memory;

struct Place : IDifferentiablePtrType { typealias Differential = Place; int at; }
typealias Places = DifferentialPtrPair<Place>;

[ForwardDerivative(bothAfter)] Place after(Place place) { return {place.at + 1}; }
Places bothAfter(Places places) { return Places(after(places.p), after(places.d)); }

[ForwardDerivative(readBoth)] [BackwardDerivative(scatter)]
float read(Place place) { return memory[place.at]; }
Pair readBoth(Places places) { return {read(places.p), read(places.d)}; }
void scatter(Places places, float d) { memory[places.d.at] = d; }

[Differentiable] float second(Place place, float x) { return read(after(place)) * x; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    let places = Places(Place(0), Place(2));
    Pair x = {3, 1};
    put(fwd_diff(second)(places, x).d);
    bwd_diff(second)(places, x, 2);
    put(memory[3]);
}
