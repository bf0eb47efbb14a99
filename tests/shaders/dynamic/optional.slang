// EXPECT int: 0 3 1 7 -1 5 0 2 9 2 2 4
RWStructuredBuffer<int> results;

Optional<int> positive(int x) { if (x > 0) return x; return none; }
int orElse(Optional<float> x, int other) { return x != none ? int(x.value) : other; }
int which(float x) { return 1; }
int which(Optional<int> x) { return 2; }

struct Vertex<let hasColor : bool> { int position; Conditional<int, hasColor> color; };

[shader("compute"), numthreads(1, 1, 1)]
void main(int zero : SV_DispatchThreadID)
{
    Optional<int> unset;
    results[0] = unset.hasValue;
    results[1] = positive(zero + 3).value;
    results[2] = positive(zero) == none;
    results[3] = orElse(positive(zero + 7), -1);
    results[4] = orElse(positive(zero), -1);
    Vertex<true> colored = {1, 5};
    Vertex<false> plain = {1, 5};
    results[5] = orElse(colored.color, 0);
    results[6] = orElse(plain.color.get(), 0);
    Optional<Optional<int>> nested = positive(zero + 2);
    results[7] = nested.value.value;
    results[8] = orElse(zero == 0 ? positive(9) : none, 0);
    results[9] = which(3);
    results[10] = which(none);
    results[11] = sizeof(Vertex<false>);
}
