// Each place is evaluated once, and is written back through whatever leads to it.
// EXPECT int: 11 1 4 3 7 9 20 2 5 6
RWStructuredBuffer<int> result;

static int calls = 0;
int next() { return calls++; }

struct Box
{
    int3 stored;
    property int3 doubled
    {
        get { return stored * 2; }
        set { stored = newValue / 2; }
    }
    __subscript(int row, int column) -> int
    {
        get { return stored[row + column]; }
        set { stored[row + column] = newValue; }
    }
}

void swap(inout int2 pair) { pair = pair.yx; }
void produce(out uint value) { value = 5; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    int values[2] = {1, 2};
    values[next()] += 10;
    result[0] = values[0];
    result[1] = calls;
    int4 lanes = {1, 2, 3, 4};
    swap(lanes.zw);
    result[2] = lanes.z;
    result[3] = lanes.w;
    Box box = {int3(1, 2, 3)};
    box.doubled += 8;
    result[4] = box.stored.z;
    box[1, 1] += 2;
    result[5] = box[2, 0];
    int2x2 grid = {1, 2, 3, 4};
    grid._m00_m11 = grid._12_22 * 10;
    result[6] = grid[0][0];
    result[7] = grid[0][1]++;
    int converted;
    produce(converted);
    result[8] = converted;
    result[9] = ++converted;
}
