// EXPECT int: 12 7 31 -1 5 3
RWStructuredBuffer<int> result;

[ForceInline]
int firstProductAbove(int limit)
{
    for (int i = 1; i < 5; i++)
        for (int j = 1; j < 5; j++)
            if (i * j > limit)
                return i * j;
    return -1;
}

int fallThrough(int selector)
{
    int sum = 0;
    switch (selector) {
    case 0:
        int shared = 1;
        sum += 2;
    case 1:
        shared = selector == 0 ? shared : 0;
        sum += 4 + shared;
        break;
    default:
        sum = 100;
    }
    return sum;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    result[0] = firstProductAbove(9 + zero);
    result[1] = fallThrough(zero);
    int count = zero;
outer:
    for (int i = 0; i < 9; i++) {
        for (int j = 0; j < 10; j++) {
            if (i == 3 && j == 1)
                break outer;
            count++;
        }
    }
    result[2] = count;
    result[3] = firstProductAbove(99 + zero);
    int turns = zero;
    int odd = 0;
    do {
        if (++turns % 2 == 0)
            continue;
        odd++;
    } while (turns < 5);
    result[4] = turns;
    result[5] = odd;
}
