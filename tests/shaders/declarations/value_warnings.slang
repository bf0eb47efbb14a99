// EXPECT int: 1
RWStructuredBuffer<int> result;

struct Pair
{
    int first, second = 2, third;
    __init() { first = 1; } // WARNING E41020
    __init(int all) { first = third = all; }
}

struct Plain { int value; }

int unset()
{
    Plain plain;
    return plain.value; // WARNING E41016
}

void find(bool skip, out int index)
{
    if (skip)
        return; // WARNING E41018
    index = 1;
}

int rounded(float x)
{
    int sum = 0;
    sum += x; // WARNING E30081
    uint mask = -1;
    int8_t small = 300; // WARNING E40016
    return x; // WARNING E30081
    sum = 1; // WARNING E41000
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = Pair().first;
}
