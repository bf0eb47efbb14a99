// Control flow, and operations that are stored as instructions.
implementing library;

public int collatz(int number)
{
    int steps = 0;
    while (number != 1)
    {
        number = (number & 1) != 0 ? number * 3 + 1 : number >> 1;
        if (++steps > 1000)
            return -1;
    }
    return steps;
}

public int fall(int selector)
{
    int sum = 0;
    switch (selector)
    {
    case 0:
        sum += 1;
    case 1:
    case 2:
        sum += 10;
        break;
    default:
        sum = 100;
    }
    return sum;
}

public int search(int wanted, out int tries)
{
    tries = 0;
    int found = -1;
outer:
    for (int i = 1; i < 9; i++)
    {
        int j = 0;
        do
        {
            defer tries++;
            if (j == i)
                continue;
            if (i * j == wanted && j > 1)
            {
                found = i * 10 + j;
                break outer;
            }
        } while (++j < 5);
    }
    return found;
}

public enum Fault { negative = 7 }

int checked(int number) throws Fault
{
    if (number < 0)
        throw Fault.negative;
    return number;
}

public int guarded(int number)
{
    do
    {
        return try checked(number);
    }
    catch (fault : Fault)
    {
        return int(fault);
    }
}

public float algebra(float x)
{
    float2x2 matrix = float2x2(x, 2, 3, 4);
    matrix[1].y = 5;
    float3 vector = float3(mul(transpose(matrix), float2(1, 2)), x);
    vector.zx = vector.xz;
    float sum = dot(vector, float3(1, 2, 3)) + (any(vector > 11) ? 100 : 0);
    [ForceUnroll] for (int i = 0; i < 3; i++)
        sum += clamp(vector[i], 2.0, 8.0) + lerp(0.0, 4.0, x / 4);
    return sum + floor(sqrt(x * 17)) + max(abs(-x), pow(2.0, x)) + cross(vector, float3(0, 0, 1)).x;
}

public uint bits(uint word)
{
    return (((word << 4) ^ ~word) & 0xFF | countbits(word)) + (asuint(float(word)) >> 28) + sizeof(half3);
}
