// EXPECT int: 5 1 8
RWStructuredBuffer<int> results;
__intrinsic_op(add) T plus<T>(T a, T b);
__intrinsic_op(cmpGT) vector<bool, N> above<T, let N : int>(vector<T, N> a, vector<T, N> b);
__intrinsic_op(select) int pick(bool condition, int first, int second);

[numthreads(1, 1, 1)]
void main()
{
    results[0] = plus(results[0] + 2, 3);
    results[1] = above(int2(results[0], 0), int2(4)).x;
    results[2] = pick(results[1] == 0, 7, 8);
}
