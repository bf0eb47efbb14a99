import glsl;
float first_square(mat2 m) { return (m * m)[0][0]; }
