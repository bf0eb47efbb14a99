interface IShape { float area(); }
struct Square : IShape { float area() { return 1; } }

float never()
{
    IShape shape;
    return shape.area(); // ERROR E50100
}

float later()
{
    IShape shape;
    float sum = 0;
    for (int i = 0; i < 2; i++)
    {
        if (i > 0)
            sum += shape.area();
        shape = Square();
    }
    return sum;
}
