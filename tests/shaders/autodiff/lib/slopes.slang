module slopes;
public DifferentialPair<float> unchanged(DifferentialPair<float> x) { return x; }
