// SPIRV: OpCapability ShaderClockKHR
RWStructuredBuffer<uint2> results;
[[vk::spirv_instruction(5056)]] uint2 readClock(uint scope);

[numthreads(1, 1, 1)]
void main() { results[0] = readClock(3); }
