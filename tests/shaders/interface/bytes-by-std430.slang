// FLAGS: -fvk-use-gl-layout
// INPUT storage int 0 1: 1 2 3 4 5 6 7 8
// EXPECT int: 1 5
struct Item { int first; int3 rest; };
RWStructuredBuffer<int2> output;
ByteAddressBuffer bytes;

[shader("compute")] void main()
{
    let item = bytes.Load<Item>(0);
    output[0] = int2(item.first, item.rest.x);
}
