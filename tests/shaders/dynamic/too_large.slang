[anyValueSize(4)] interface IShape { int area(); }
export struct Wide : IShape { int a, b; int area() { return a; } }; // ERROR E30019
StructuredBuffer<IShape> shapes;
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main() { results[0] = shapes[0].area(); }
