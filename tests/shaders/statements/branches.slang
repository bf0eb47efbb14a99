// EXPECT int: 7 -1 12 34 1 1258291201 -2147483648
RWStructuredBuffer<int> output;

enum Flag : bool { Off, On }

struct Box
{
    int stored;
    property int doubled { get { return stored * 2; } set(wanted) { stored = wanted / 2; } }
}

int unwrap(Optional<int> maybe)
{
    if (let held = maybe)
        return held;
    return -1;
}

int digits(int which)
{
    int number = 0;
    switch (which) {
    case 0:
        defer number = number * 10 + 2;
        number = 1;
        break;
    default:
        defer number = number * 10 + 4;
        number = 3;
    }
    return number;
}

[numthreads(1, 1, 1)]
void main()
{
    Box box;
    box.doubled = 14;
    output[0] = unwrap(box.stored);
    output[1] = unwrap(none);
    output[2] = digits(output[6]);
    output[3] = digits(output[0]);
    switch (output[0] > 0 ? Flag.On : Flag.Off) {
    case Flag.Off: output[4] = 0; break;
    case Flag.On: output[4] = 1; break;
    }
    output[5] = asint(8388608.50000000000000000001);
    let lowest = -2147483648;
    output[6] = sizeof(lowest) == 4 ? lowest : 0;
}
