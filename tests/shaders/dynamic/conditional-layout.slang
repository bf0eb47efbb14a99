// INPUT uniform float 0 1: 1 2 3
// EXPECT float: 1 2 3 7 0
interface IShape { float area(); }
struct Square : IShape { float side; float area() { return side * side - 2; } }
struct Dot : IShape { float area() { return 0; } }
struct Data
{
    float first;
    Conditional<float, true> present;
    Conditional<float3, false> absent;
    float last;
};
RWStructuredBuffer<float> output;
Conditional<Texture2D, false> unbound;
ConstantBuffer<Data> data;

[shader("compute")] void main()
{
    Conditional<IShape, true> shape;
    if (data.first > 0)
        shape.set(Square(3));
    else
        shape.set(Dot());
    Conditional<RWStructuredBuffer<float>, true> held = {};
    held.set(output);
    held.get().value[0] = data.first;
    output[1] = data.present.get().value;
    output[2] = data.last;
    output[3] = shape.get().value.area();
    output[4] = data.absent.get().hasValue;
}
