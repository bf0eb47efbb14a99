// An integer literal widens a narrower operand, as any int does.
// EXPECT int: 256 256 65536 4 1 3 5
RWStructuredBuffer<int> result;

int choose(int64_t) { return 1; }
int choose(uint) { return 2; }

struct Row<let N : int> { int cells[N]; }
Row<A + B> join<let A : int, let B : int>(Row<A>, Row<B>) { return Row<B + A>(); }
Row<N + 1> grow<let N : int>(Row<N>) { return {}; }
Row<2 * (N + 1) - N> growTwice<let N : int>(Row<N> row) { return grow(grow(row)); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    uint8_t byte = uint8_t(255 + zero);
    uint16_t word = uint16_t(65535 + zero);
    result[0] = byte + 1;
    result[1] = (uint8_t2(byte) + 1).y;
    result[2] = word + 1;
    result[3] = sizeof(max(word, 1));
    result[4] = choose(1);
    result[5] = join(Row<1>(), Row<2>()).cells.getCount();
    result[6] = growTwice(Row<3>()).cells.getCount();
}
