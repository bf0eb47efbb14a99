// EXPECT int: 1 3 3
RWStructuredBuffer<int> output;

struct Cursor { int at; }

__prefix Cursor operator++(inout Cursor cursor) { cursor.at++; return cursor; }
__postfix Cursor operator++(inout Cursor cursor) { return { cursor.at++ }; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Cursor cursor = { 1 };
    output[0] = (cursor++).at;
    output[1] = (++cursor).at;
    output[2] = cursor.at;
}
