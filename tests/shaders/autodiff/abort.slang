RWStructuredBuffer<float> results;

[Differentiable] float checked(float x)
{
    if (x < 0)
        abort("negative"); // ERROR E41020
    return x * x;
}

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    var x = diffPair(results[0]);
    bwd_diff(checked)(x, 1);
    results[0] = x.d;
}
