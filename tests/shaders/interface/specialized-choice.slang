// A constant that chooses by a specialization constant can size an array.
// EXPECT int: 7
[vk::constant_id(0)] const int lanes = 2;
static const int width = lanes > 1 ? lanes + 1 : 1;
groupshared int slots[width];
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    slots[zero + 2] = 7;
    results[0] = slots[2];
}
