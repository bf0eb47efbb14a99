#version 460
layout(binding = 0, rgba8) uniform readonly image2D source;
layout(binding = 1, rgba8) uniform writeonly image2D targets[2];
layout(binding = 2, r32i) uniform coherent iimage2D counts;

vec4 plain(image2D image) { return imageLoad(image, ivec2(0)); }
vec4 careful(readonly image2D image) { return imageLoad(image, ivec2(0)); }
void careless(readonly image2D image) { imageStore(image, ivec2(0), vec4(1)); } // ERROR E31201
int count(iimage2D image) { return imageAtomicAdd(image, ivec2(0), 1); }

void use()
{
    imageStore(targets[1], imageSize(source), careful(source));
    imageAtomicAdd(counts, imageSize(targets[0]), 1);
    imageStore(source, ivec2(0), vec4(1)); // ERROR E31201
    imageLoad(targets[0], ivec2(0)); // ERROR E31201
    plain(source); // ERROR E31201
    count(counts); // ERROR E31201
}
