// The backward pass of a network with two hidden layers. Each wave writes its sum of the weights'
// gradients.
#include "buffers.slangh"

static const int INPUTS = 8;
static const int HIDDEN = 16;
static const int OUTPUTS = 3;
static const int SECOND = (INPUTS + 1) * HIDDEN;
static const int THIRD = SECOND + (HIDDEN + 1) * HIDDEN;
static const int WEIGHTS = THIRD + (HIDDEN + 1) * OUTPUTS;

struct Weights
{
    uint gradients;

    [BackwardDerivative(accumulate)]
    float get(int index) { return input[index] - 0.5; }

    void accumulate(int index, float gradient)
    {
        let sum = WaveActiveSum(gradient);
        if (WaveIsFirstLane())
            output[gradients + index] = sum;
    }
}

[Differentiable]
float[Outputs] layer<let Inputs : int, let Outputs : int>(Weights weights, int first, float x[Inputs])
{
    float y[Outputs];
    [MaxIters(Outputs)] for (int row = 0; row < Outputs; row++)
    {
        let start = first + row * (Inputs + 1);
        float sum = weights.get(start + Inputs);
        [ForceUnroll] for (int column = 0; column < Inputs; column++)
            sum += weights.get(start + column) * x[column];
        y[row] = tanh(sum);
    }
    return y;
}

[Differentiable]
float loss(Weights weights, float x[INPUTS], no_diff float3 wanted)
{
    let first = layer<INPUTS, HIDDEN>(weights, 0, x);
    let second = layer<HIDDEN, HIDDEN>(weights, SECOND, first);
    let y = layer<HIDDEN, OUTPUTS>(weights, THIRD, second);
    let error = float3(y[0], y[1], y[2]) - wanted;
    return dot(error, error);
}

KERNEL void run(uint3 id : SV_DispatchThreadID)
{
    float x[INPUTS];
    [ForceUnroll] for (int i = 0; i < INPUTS; i++)
        x[i] = input[WEIGHTS + id.x * INPUTS + i];
    Weights weights = {id.x / WaveGetLaneCount() * WEIGHTS};
    var pair = diffPair(x);
    bwd_diff(loss)(weights, pair, load3(id.x), 1.0);
}
