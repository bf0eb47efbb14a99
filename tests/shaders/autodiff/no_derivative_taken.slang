// `no_diff T` and `T` are one type once linked.
// EXPECT float: 3 6
RWStructuredBuffer<float> results;

struct Holder<T> { RWStructuredBuffer<T> buffer; }

T first<T>(Holder<T> holder) { return holder.buffer[0]; }

[Differentiable]
float scaled(no_diff Holder<float> holder, float x)
{
    return x * no_diff first(holder);
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    results[0] = 3;
    Holder<float> holder = {results};
    results[1] = scaled(holder, 2);
}
