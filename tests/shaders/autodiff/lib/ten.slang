module ten;
import curves;
[ForwardDerivativeOf(plain)] DifferentialPair<float> slope(DifferentialPair<float> x) { return {x.p, 10 * x.d}; }
[ForwardDifferentiable] public float tenfold(float x) { return plain(x); }
