public float noise(float x) { return frac(sin(x) * 43758.5); }
