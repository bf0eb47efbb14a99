// Counters of one binding share a buffer; one without an offset follows the one before.
// FLAGS: -entry main -stage compute
// EXPECT int: 0 5 9 7 4
// INPUT storage int 0 1: 100 0 10 7
// EXPECT int 0 1: 100 3 9 4
#version 460
layout(binding = 0) buffer Results { uint results[]; };
layout(binding = 1, offset = 4) uniform atomic_uint first;
layout(binding = 1) uniform atomic_uint second, third;

uint grow(atomic_uint counter) { return atomicCounterAdd(counter, 4); }

void main()
{
    results[0] = atomicCounterIncrement(first);
    grow(first);
    results[1] = atomicCounterSubtract(first, 2);
    results[2] = atomicCounterDecrement(second);
    results[3] = atomicCounterCompSwap(third, 7, 4);
    results[4] = atomicCounter(third);
}
