interface INode { int get(); }
struct Leaf : INode { int get() { return 1; } };
struct Pair : INode { INode left, right; int get() { return 2; } };
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(1, 1, 1)]
void main() // ERROR E39998
{
    INode node = Leaf();
    for (int i = 0; i < results[0]; i++)
        node = Pair(node, node);
    results[0] = node.get();
}
