// Always compiled from source, so the checker of a later release reads the kept declarations.
import library;

RWStructuredBuffer<float> result;

struct Hexagon : IShape
{
    typealias Measure = uint;
    static const int kCorners = 6;
    float side;
    float area() { return 3 * side; }
    uint measure() { return 1; }
    property float size { get { return side; } set { side = newValue; } }
}

[Differentiable]
float both(float x) { return energy(Point(x, x, 2)) + along(Parabola(1), x); }

// GIVES main: 24 37 35 10 4 41 10 7
[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    float two = result[0] + 2;
    result[0] = grown(Hexagon(two));
    var x = diffPair(two);
    bwd_diff(both)(x, 1);
    result[1] = x.d;
    result[2] = fwd_diff(both)(diffPair(two, 1)).d;
    result[3] = pick(int(two)).area();
    Stack<float, 1> stack = Stack<float, 1>();
    stack.push(two);
    stack.push(two);
    result[4] = stack.total();
    result[5] = counted();
    result[6] = units.kTable[1];
    result[7] = guarded(-1);
}
