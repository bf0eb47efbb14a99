// EXPECT int: 3 4
// EXPECT int 0 1: 7 0 0
// EXPECT int 0 2: 1
// The size is what the buffer has room for, not what has been appended.
RWStructuredBuffer<int> output;
AppendStructuredBuffer<int> appended;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    appended.Append(7);
    uint count, stride;
    appended.GetDimensions(count, stride);
    output[0] = count;
    output[1] = stride;
}
