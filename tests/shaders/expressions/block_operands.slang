// A constant buffer of numbers is an operand and an argument as its contents are.
// INPUT uniform float 0 1: 1 2 3 4
// INPUT uniform float 0 2: 5 0 0 0
// INPUT uniform uint 0 3: 0 0 0 0
// EXPECT float: 30 8 -2 4 3 2 1
RWStructuredBuffer<float> result;
ConstantBuffer<float4> lanes;
ConstantBuffer<float> factor;
ConstantBuffer<int*> address;

int width<let N : int>(vector<float, N> v) { return N; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    result[0] = dot(lanes, lanes);
    result[1] = (lanes + lanes).w;
    result[2] = (-lanes).y;
    result[3] = width(lanes);
    result[4] = (id.x == 0 ? lanes : float4(0)).z;
    result[5] = float2(factor, 2).y;
    int* pointer = address;
    result[6] = pointer == nullptr ? 1 : 0;
}
