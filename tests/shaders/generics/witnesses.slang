// EXPECT int: 9 16 5
RWStructuredBuffer<int> result;

interface IShape
{
    associatedtype Unit : IArithmetic;
    static const int sides;
    property Unit size { get; }
    Unit area() { return size * size; }
}

struct Square<T : IArithmetic> : IShape
{
    typealias Unit = T;
    static const int sides = 4;
    T size;
}

extension int : IShape
{
    typealias Unit = int;
    static const int sides = 1;
    property int size { get { return this; } }
}

S.Unit areaOf<S : IShape>(S shape) { return shape.area(); }
int sidesOf<A : IShape, B : IShape>() { return A.sides + B.sides; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = int(areaOf(Square<float>(3)));
    result[1] = areaOf(4);
    result[2] = sidesOf<int, Square<int>>();
}
