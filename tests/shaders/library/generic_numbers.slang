// INPUT storage int 0 1: 1 2 3
// EXPECT int: 1 0 3 1 6 127 -32768 6 3 9 5 7
// EXPECT int 0 2: 4 4 4
RWStructuredBuffer<int> output;
StructuredBuffer<int> input;
RWStructuredBuffer<Atomic<int>> atomics;
enum Color { Red, Green, Blue }
[Flags] enum Sides { Left, Right }

bool isBefore<T : IComparable>(T a, T b) { return a < b; }
T either<T : ILogical>(T a, T b) { return a | b; }
T highest<T : IRangedValue>() { return T.maxValue; }
T halfTurn<T : __BuiltinFloatingPointType>() { return T.getPi(); }
T tripled<T : IFloat>(T x) { return x.scale(3.0); }

T sum<T : IArithmetic, Items : IArray<T>>(Items items)
{
    T total = T(0);
    for (int i = 0; i < items.getCount(); i++)
        total = total + items[i];
    return total;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Color green = Color(input[0]);
    output[0] = isBefore(green, Color.Blue);
    output[1] = isBefore(green, Color.Red);
    output[2] = int(either(Sides(input[0]), Sides.Right));
    output[3] = int(min(green, Color.Blue));
    output[4] = sum<int>(input);
    output[5] = highest<int8_t>();
    output[6] = int16_t.minValue;
    output[7] = int(sum<float2>(float2x2(1, 2, 3, 4)).y);
    output[8] = int(halfTurn<float>());
    output[9] = int(tripled(float2(input[2])).x);
    InterlockedCompareStore(output[10], 0u, 5);
    InterlockedAdd(output[11], 7u);
    atomics[0] = 4;
    atomics[1] = atomics[0]++;
    atomics[2] = --atomics[0];
}
