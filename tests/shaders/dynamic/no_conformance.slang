interface IShape { int area(); }
StructuredBuffer<IShape> shapes;
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main()
{
    results[0] = shapes[0].area(); // ERROR E50100
}
