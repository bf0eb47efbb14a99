// SPIRV: OpMemoryBarrier
[shader("fragment")] void main() { DeviceMemoryBarrier(); }
