module twenty;
import curves;
[ForwardDerivativeOf(plain)] DifferentialPair<float> slope(DifferentialPair<float> x) { return {x.p, 20 * x.d}; }
[ForwardDifferentiable] public float twentyfold(float x) { return plain(x); }
