[shader("fragment")] void main() { GroupMemoryBarrierWithGroupSync(); } // ERROR E38010
