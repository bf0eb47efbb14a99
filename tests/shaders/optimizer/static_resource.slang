// INPUT storage int 0 1: 10 11
// INPUT storage int 0 2: 20 21
// EXPECT int 0 0: 10 21 2
RWStructuredBuffer<int> result;
StructuredBuffer<int> first, second;

struct Cursor { StructuredBuffer<int> values; int at; }
static Cursor cursor = { first, 0 };

int next() { return cursor.values[cursor.at++]; }
void move(StructuredBuffer<int> values) { cursor.values = values; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    result[0] = next();
    move(second);
    result[1] = next();
    result[2] = cursor.at;
}
