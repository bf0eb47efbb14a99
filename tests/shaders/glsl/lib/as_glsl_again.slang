#version 450
float third_square(mat2 m) { return (m * m)[0][0]; }
