// A pointer into group memory can be chosen, moved in a loop, and kept in a struct.
// EXPECT int: 0 0 7 0  1 2 3 0  5 9
RWStructuredBuffer<int> output;
groupshared int first[4], second[4];
typealias Shared = Ptr<int, Access.ReadWrite, AddressSpace.GroupShared>;

struct Span
{
    Shared start;
    int count;
    [noinline] void fill() { Shared at = start; for (int i = 0; i < count; i++) { *at = i + 1; at++; } }
};

[noinline] Span spanOf(bool isFirst, int count)
{
    Span span;
    span.start = isFirst ? (Shared)__getAddress(first[0]) : (Shared)__getAddress(second[0]);
    span.count = count;
    return span;
}

[shader("compute")] void main(uint zero : SV_GroupIndex)
{
    for (int i = 0; i < 4; i++)
        first[i] = second[i] = 0;
    Shared chosen = __getAddress(second[1]);
    if (zero == 0)
        chosen = __getAddress(first[2]);
    *chosen = 7;
    spanOf(zero != 0, zero + 3).fill();
    for (int i = 0; i < 4; i++)
    {
        output[i] = first[i];
        output[4 + i] = second[i];
    }
    Shared both[2] = { __getAddress(first[0]), __getAddress(second[0]) };
    InterlockedAdd(both[zero + 1][1], 3);
    both[zero][2] += 2;
    output[8] = second[1];
    output[9] = first[2];
}
