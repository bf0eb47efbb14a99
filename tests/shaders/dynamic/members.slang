// Every kind of member, on a value whose type only the run knows.
// EXPECT int: 9 16 64 4 10 49 8 98 10 12 48 3 20 21 6 42
import lib.shapes;
RWStructuredBuffer<int> results;

int twice<T : IShape>(T shape) { return shape.area() + shape.doubled().area() / 4; }

[shader("compute"), numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID)
{
    int at = id * 8;
    IShape shape = makeShape(id);
    results[at++] = shape.area();
    shape.grow(1);
    results[at++] = shape.area();
    results[at++] = shape.doubled().area();
    results[at++] = shape.corners();
    results[at++] = shape.kKind;
    shape.width = 7;
    results[at++] = shape.area();
    results[at++] = shape[1];
    results[at++] = twice(shape);
}
