// EXPECT float: 0 8.75 2 84.5625 4.5 4.5 7 6.75
// INPUT storage float 0 1: 1 1.25 1.5 1.75 2 2.25 2.5 2.75 3 3.25
// INPUT storage float 0 2: 0 0 0 0 0 0 0 0
#include "lib/output.slangh"

[[vk::binding(1)]] RWStructuredBuffer<float> values;
[[vk::binding(2)]] RWStructuredBuffer<float> gradients;

struct View : IDifferentiablePtrType
{
    typealias Differential = View;
    RWStructuredBuffer<float> buffer;
    uint start;
}
typealias Views = DifferentialPtrPair<View>;

[ForwardDerivative(gather)] [BackwardDerivative(scatter)]
float read(View view, uint i) { return view.buffer[view.start + i]; }
Pair gather(Views views, uint i) { return {read(views.p, i), read(views.d, i)}; }
void scatter(Views views, uint i, float d) { views.d.buffer[views.d.start + i] += d; }

[Differentiable] float products(View view)
{
    float sum = 0;
    for (int i = 0; i < 3; i++)
        sum += read(view, i) * read(view, 0);
    return sum;
}

[Differentiable] float chosen(View first, View second, bool takes_second)
{
    View view = first;
    if (takes_second)
        view = second;
    return products(view);
}

struct Slot : IDifferentiablePtrType { typealias Differential = Slot; uint at; }
[BackwardDerivative(addTo)] float valueOf(Slot slot) { return values[slot.at]; }
void addTo(DifferentialPtrPair<Slot> slot, float d) { values[slot.d.at] += d; }

[Differentiable] float product(Slot slots[2])
{
    float result = 1;
    for (int i = 0; i < 2; i++)
        result *= valueOf(slots[i]);
    return result;
}

[Differentiable] float shuffled(Slot first, Slot second)
{
    Slot both[2] = {second, first};
    float sum = product(both);
    Slot current = first;
    for (int i = 0; i < 2; i++)
    {
        sum += valueOf(current);
        current = second;
    }
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    let low = Views(View(values, 0), View(gradients, 0));
    let high = Views(View(values, 4), View(gradients, 4));
    bwd_diff(chosen)(low, high, id.x == 0, 1);
    put(gradients[0]);
    put(float2(gradients[4], gradients[5]));
    put(fwd_diff(chosen)(low, high, id.x == 0).d);

    Slot slots[2] = {{1}, {2}}, places[2] = {{8}, {9}};
    bwd_diff(product)(DifferentialPtrPair<Slot[2]>(slots, places), 1);
    put(float2(values[8], values[9]));
    bwd_diff(shuffled)(DifferentialPtrPair<Slot>(slots[0], places[0]), DifferentialPtrPair<Slot>(slots[1], places[1]), 1);
    put(float2(values[8], values[9]));
}
