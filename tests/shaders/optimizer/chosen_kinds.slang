// Every kind of resource can be chosen at run time, and none is left in a join.
// SPIRV-NOT: Op(Phi|Select) %(\d+|_ptr)
RWStructuredBuffer<float4> result;
Texture2D near, far;
SamplerState sharp, soft;
RWTexture2D<uint> hits, misses;
RWByteAddressBuffer low, high;

struct Look { Texture2D map; float4 tint; }
ParameterBlock<Look> day;
ParameterBlock<Look> night;

bool find(uint index, out Texture2D map)
{
    map = index > 1 ? near : far;
    return index < 4;
}

[noinline] float4 shade(Look look) { return look.map.Load(0) * look.tint; }

[shader("compute")]
[numthreads(8, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    Texture2D map;
    if (find(index, map)) result[0] = map.SampleLevel(index == 2 ? sharp : soft, 0, 0);
    if (find(index + 1, map)) result[1] = map.Load(0);
    Look look = day;
    if (index == 5) look = night;
    result[2] = shade(look);
    var counts = index > 2 ? hits : misses;
    InterlockedAdd(counts[0], 1);
    var bytes = index > 4 ? low : high;
    bytes.Store(0, bytes.Load(4));
}
