// EXPECT int: 11 10 5 5
RWStructuredBuffer<int> output;

int pick(int which)
{
    int sum = 0;
    switch (which)
    {
    case 0:
        {
            sum += 1;
        case 1:
            sum += 10;
        }
        break;
        { { default: sum = 5; } }
    }
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    for (int i = output[0]; i < 4; i++)
        output[i] = pick(i);
}
