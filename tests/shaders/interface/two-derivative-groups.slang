[shader("compute")] [numthreads(2, 2, 1)] [DerivativeGroupQuad] [DerivativeGroupLinear]
void main() {} // ERROR E38010
