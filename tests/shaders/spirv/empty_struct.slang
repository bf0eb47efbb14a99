// EXPECT int: 7 8
struct Nothing { int get(int x) { return x + 1; } }
struct Holder { Nothing nothing; int value; }
RWStructuredBuffer<int> output;

[noinline] int use(Nothing nothing, Holder holder) { return nothing.get(holder.nothing.get(holder.value)); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Nothing nothing = {};
    Holder holder = { nothing, 5 + output[0] };
    output[0] = use(nothing, holder);
    output[1] = nothing.get(output[0]);
}
