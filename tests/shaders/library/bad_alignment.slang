RWByteAddressBuffer bytes;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    float4 value = bytes.LoadAligned<float4>(0, 12); // ERROR E30019
    bytes.Store(16, double(value.x), 4); // ERROR E30019
    bytes.Store(32, value, 16);
}
