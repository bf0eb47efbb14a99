// EXPECT uint: 7 8
RWByteAddressBuffer output;

void advance<B : IRWPhysicalBuffer>(B buffer)
{
    buffer.StoreByteOffset(4, buffer.LoadByteOffset<uint>(0) + 1);
}

[shader("compute")]
void main()
{
    output.Store(0, 7);
    advance(output);
}
