module curves;
public float plain(float x) { return x * x; }
[Differentiable] public float square(float x) { return x * x; }
[Differentiable] public float callsSquare(float x) { return square(x); }
