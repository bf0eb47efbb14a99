// EXPECT float: 4 4  2 2  2 2  9 9 3 3
// A `Conditional` and a cast to the same type keep a derivative. A lambda does not.
#include "lib/curves.slangh"

[Differentiable] float conditional(float k)
{
    Conditional<float, true> present = k;
    Conditional<float, false> absent = k;
    present.set(present.get().value * k);
    return absent.get().hasValue ? 0 : present.get().value;
}

[Differentiable] float captured(float k)
{
    let read = () => k; // WARNING E31159
    return read() * k;
}

[Differentiable] float detached(float k)
{
    let plain = detach(k);
    let read = () => plain;
    return read() * k;
}

[Differentiable] float cast(float k)
{
    return scaled(reinterpret<Scaled>(Scaled(make(kind, k), 1)), 3);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(int first : SV_GroupIndex)
{
    SLOPES(conditional, 2)
    SLOPES(captured, 2)
    SLOPES(detached, 2)
    BOTH_KINDS(cast)
}
