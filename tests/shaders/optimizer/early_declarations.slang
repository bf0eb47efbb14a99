// Variables that are declared far above their use keep their values through branches and loops.
// EXPECT int: 12 6 30 9 5
RWStructuredBuffer<int> result;

[shader("compute")]
[numthreads(1, 1, 1)]
void main(int zero : SV_GroupIndex)
{
    int previous, total, branch, inner, late, chosen;
    previous = 1;
    total = 0;
    for (int i = zero; i < 3; i++) {
        total += previous; // the first iteration reads the store above, the others the one below
        previous = i + 5;
    }
    result[0] = total;

    branch = 6;
    if (zero != 0)
        branch = 7;
    else
        result[1] = branch;

    for (int i = zero; i < 2; i++) {
        if (i == 1)
            result[2] = inner;
        if (i == 0)
            inner = 30;
    }

    if (zero == 0) {
        late = 4;
        if (zero < 1)
            late += 5;
        result[3] = late;
    }

    chosen = 1;
    switch (zero) {
    case 0:
        if (zero < 1)
            chosen = 5;
    case 1:
        result[4] = chosen;
        if (zero < 1)
            chosen = 8;
        break;
    }
}
