struct Layer { float weight; Texture2D texture; }
struct Stack<T> { StructuredBuffer<T> layers[2]; } // ERROR E31215

StructuredBuffer<Layer> layers; // ERROR E31215
AppendStructuredBuffer<SamplerState> unused;
ParameterBlock<Stack<Layer>> stack;
RWStructuredBuffer<float> output;

[shader("compute")] [numthreads(1, 1, 1)]
void main(uniform StructuredBuffer<StructuredBuffer<float>> tables) // ERROR E31215
{
    output[0] = layers[0].weight + stack.layers[1][0].weight + tables[0][0];
}
