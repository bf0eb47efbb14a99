// Declarations of every kind that a module stores. program.slang and client.slang use them.
module library;

#include "scale.slangh"
__include flow;
__include calculus;

public interface IShape
{
    associatedtype Measure : IArithmetic;
    static const int kCorners;
    float area();
    Measure measure();
    property float size { get; set; }
    float twice() { return 2 * area(); }
}

public struct Square : IShape
{
    public typealias Measure = int;
    public static const int kCorners = 4;
    float side;
    public __init(float side) { this.side = side; }
    public float area() { return side * side; }
    public int measure() { return int(side); }
    public property float size { get { return side; } set { side = newValue; } }
}

public struct Triangle
{
    public float base = 2, height = 3;
}

public extension Triangle : IShape
{
    public typealias Measure = float;
    public static const int kCorners = 3;
    public float area() { return base * height / 2; }
    public float measure() { return height; }
    public property float size { get { return base; } set { base = newValue; } }
}

public IShape pick(int which)
{
    if (which == 0)
        return Square(3);
    return Triangle(4, 5);
}

public float grown<S : IShape>(S shape)
{
    shape.size = shape.size + 1;
    return shape.twice() + S.kCorners;
}

public struct Stack<T, let N : int>
{
    T items[N * 2];
    int count;
    public __init() { count = 0; }
    [mutating] public void push(T item) { items[count++] = item; }
    public __subscript(int index) -> T { get { return items[index]; } set { items[index] = newValue; } }
    public static int capacity() { return N * 2; }
}

public extension<T : IArithmetic, let N : int> Stack<T, N>
{
    public T total()
    {
        T sum = items[0];
        for (int i = 1; i < count; i++)
            sum = sum + items[i];
        return sum;
    }
}

void accumulate<T : __BuiltinArithmeticType>(inout float sum, T term) { sum += float(term == T(0) ? 0 : 1); }

public float nonzero<each T : __BuiltinArithmeticType>(expand each T terms)
{
    float sum = 0;
    expand accumulate(sum, each terms);
    return sum * 10 + countof(T);
}

public Tuple<int, float> split(float number) { return makeTuple(int(number), frac(number)); }

public Optional<int> halved(int number)
{
    if (number % 2 != 0)
        return none;
    return number / 2;
}

public float applied(IFunc<float, float> function, float x) { return function(function(x)); }

public enum Quality : uint { low, high = 5, highest }

public namespace units
{
    public static const float kTable[3] = {1, 10, SCALE};
    public struct Metres { public float value; }
    public Metres operator+(Metres a, Metres b) { return {a.value + b.value}; }
}

public struct Packed
{
    public uint low : 4;
    public uint high : 12;
}

public static int calls = 40;
public int counted(int step = 1) { return calls += step; }

[require(spirv, SPV_KHR_ray_query)]
public int queried() { return 1; }

public float tripled(float x)
{
    __target_switch
    {
    case spirv:
        return spirv_asm { %sum:$$float = OpFAdd $x $x; result:$$float = OpFAdd %sum $x; };
    default:
        return 3 * x;
    }
}
