// FLAGS: -entry main -stage compute
#version 460
buffer Results { float results[]; };

void main() { results[0] = gl_FragCoord.x; } // ERROR E36107
