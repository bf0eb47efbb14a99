float second_square(float2x2 m) { return (m * m)[0][0]; }
