// SPIRV: OpAtomicFAddEXT
// SPIRV: OpAtomicExchange
uniform DiffTensorView input;
uniform DiffTensorView output;
uniform float* scale;

[Differentiable] void square(DiffTensorView from, DiffTensorView to, uint2 at) { to[at] = from[at] * from.load(at.x); }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    uint2 at = cudaBlockIdx().xy * cudaBlockDim().xy + cudaThreadIdx().xy;
    if (scale)
        input.primal[at.x, at.y] *= *scale;
    square(input, output, at);
    input.diff.load_backward(at, output.diff.store_backward<float>(at));
}
