interface IShape { int area(); }
interface IOther {}
struct Square : IShape { int area() { return 1; } };
struct Circle {};

void test(IShape shape, Square square, Optional<Square> maybe)
{
    bool first = square is Circle; // ERROR E30019
    bool second = shape is IOther; // ERROR E30019
    IShape third = Circle(); // ERROR E30019
    Optional<IOther> fourth = maybe; // ERROR E30019
    int fifth = none; // ERROR E30019
}

int unchecked<T>(T shape) where optional T : IShape
{
    if (T is IOther) // ERROR E30019
        return 0;
    return shape.area(); // ERROR E30027
}
