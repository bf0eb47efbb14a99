// FLAGS: -fvk-use-dx-layout
// INPUT storage float 4 0: 1 0 0 0 2 0 0 0 3 4
// EXPECT float: 1 2 3 4
struct Pushed { float first; float steps[2]; float last; };
RWStructuredBuffer<float4> output;
[vk::push_constant] Pushed pushed;

[shader("compute")] void main() { output[0] = float4(pushed.first, pushed.steps[0], pushed.steps[1], pushed.last); }
