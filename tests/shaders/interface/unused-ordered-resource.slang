// SPIRV-NOT: Interlock
RasterizerOrderedStructuredBuffer<int> counts;

[shader("fragment")] float4 main() { return 1; }
