// Fits y = a * exp(-b * x) + c to samples by gradient descent, and stores the first and last loss.
RWStructuredBuffer<float> losses;

static const int SAMPLE_COUNT = 16;

struct Model : IDifferentiable
{
    float a, b, c;

    [Differentiable]
    float predict(no_diff float x) { return a * exp(-b * x) + c; }
}

float measurement(int index) { return 2 * exp(-1.5 * index / 4) + 0.5; }

[Differentiable]
float loss(Model model)
{
    float sum = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++)
    {
        float error = model.predict(i / 4.0) - measurement(i);
        sum += error * error;
    }
    return sum / SAMPLE_COUNT;
}

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    Model model = {1, 1, 0};
    losses[0] = loss(model);
    for (int step = 0; step < 300; step++)
    {
        var pair = diffPair(model);
        bwd_diff(loss)(pair, -0.3); // the gradient, times the size of a step downhill
        model = Model.dadd(model, pair.d);
    }
    losses[1] = loss(model);
}
