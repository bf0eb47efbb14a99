// FLAGS: -entry main -stage compute
// SPIRV: OpTypeImage %float Buffer \d 0 0 2
// SPIRV: OpTypeImage %uint Buffer \d 0 0 1
#version 460
buffer Results { float results[]; };
uniform samplerBuffer stored;
uniform utextureBuffer fetched;

void main() { results[0] = texelFetch(stored, textureSize(fetched)).x + texelFetch(fetched, textureSize(stored)).y; }
