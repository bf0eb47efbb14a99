// EXPECT int: 6 0 3 9 4 5 1 20 2 7 12 13
RWStructuredBuffer<int> result;

void accumulate(inout int sum, int value) { sum += value; }

int sum<each T : IInteger>(expand each T values)
{
    int total = 0;
    expand accumulate(total, (each values).toInt());
    return total;
}

int sumOfSuccessors<each T>(expand each T values) where T == int
{
    return sum(expand (each values) + 1);
}

struct Shape<let each Extent : int> where nonempty(Extent)
{
    static int rank() { return countof(Extent); }
    static int last() { return __last(Extent); }
}

void doubleAll<each T : IArithmetic>(inout expand each T values)
{
    expand each values = each values + each values;
}

int apply<F : IFunc<int, int>>(F function, int value) { return function(value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = sum(1, 2u, 3);
    result[1] = sum();
    result[2] = Shape<8, 2, 4>.rank();
    result[3] = sumOfSuccessors(1, 2, 3);
    result[4] = Shape<8, 2, 4>.last();
    var pair = concat(makeTuple(1.5), makeTuple(true, 4));
    pair._2 += 1;
    result[5] = pair._2;
    result[6] = makeTuple(1, 2) < makeTuple(1, 3);
    int a = 10;
    float b = 1;
    doubleAll(a, b);
    result[7] = a;
    result[8] = int(b);
    int offset = 5;
    let shifted = (int x) => x + offset;
    offset = 100;
    result[9] = shifted(2);
    result[10] = apply((int x) => { return x * 3; }, 4);
    result[11] = apply((int x) => apply((int y) => x + y + a - 10, 1), 2);
}
