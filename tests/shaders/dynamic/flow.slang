// Types get into fields, elements, out parameters, statics and later turns of a loop.
// EXPECT int: 19 10 9 29 10 10 1 0 5 -1 16
import lib.shapes;
RWStructuredBuffer<int> results;

struct Scene { int count; IShape shapes[2]; };
static IShape current;

void replace(inout IShape shape, int which) { shape = makeShape(which); }
void fill(out Scene scene, int which) { scene = {2, {Square(3), makeShape(which)}}; }
void enlarge<T : IShape>(inout T shape) { shape.grow(1); }

[shader("compute"), numthreads(1, 1, 1)]
void main(int zero : SV_DispatchThreadID)
{
    Scene scene;
    fill(scene, zero + 1);
    for (int i = 0; i < scene.count; i++)
        results[0] += scene.shapes[i].area();

    Scene other = {1, {Square(1), Square(1)}};
    replace(other.shapes[zero], 1);
    results[1] = other.shapes[0].area();

    IShape shape = Square(3);
    results[2] = shape.area();
    for (int i = 0; i < 3; i++)
    {
        results[3] += shape.area();
        shape = Wedge(4, 5);
    }

    current = shape;
    results[4] = current.area();
    results[5] = (zero == 0 ? shape : IShape(Square(1))).area();
    results[6] = shape is Wedge;
    results[7] = shape is Square;
    results[8] = int((shape as Wedge).value.height);
    results[9] = (shape as Square).hasValue ? 1 : -1;
    enlarge(scene.shapes[zero]);
    results[10] = scene.shapes[0].area();
}
