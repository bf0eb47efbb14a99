public interface IShape
{
    int area();
    [mutating] void grow(int by);
    This doubled();
    static int corners();
    static const int kKind;
    property int width { get; set; }
    __subscript(int i) -> int { get; }
}

public struct Square : IShape
{
    public int width;
    public int area() { return width * width; }
    [mutating] public void grow(int by) { width += by; }
    public Square doubled() { return {width * 2}; }
    public static int corners() { return 4; }
    public static const int kKind = 10;
    public __subscript(int i) -> int { get { return width + i; } }
}

public struct Wedge : IShape
{
    public int width;
    public float height;
    public int area() { return int(width * height / 2); }
    [mutating] public void grow(int by) { height += by; }
    public Wedge doubled() { return {width * 2, height * 2}; }
    public static int corners() { return 3; }
    public static const int kKind = 20;
    public __subscript(int i) -> int { get { return width - i; } }
}

public IShape makeShape(int which)
{
    if (which == 0)
        return Square(3);
    return Wedge(4, 5);
}
