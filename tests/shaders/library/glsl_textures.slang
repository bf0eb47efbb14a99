// SPIRV: OpImageSampleImplicitLod
// SPIRV: OpImageSampleDrefImplicitLod
// SPIRV: OpImageGather %v4int \S+ \S+ %uint_2
// SPIRV: OpSampledImage
// SPIRV: OpImageFetch
// SPIRV: OpImageWrite
// SPIRV: OpImageQuerySizeLod
// SPIRV: BuiltIn FragCoord
import glsl;
sampler2D color;
isampler2DArray layers;
sampler2DShadow shadow;
texture3D volume;
texture2D images[];
sampler nearest;
samplerShadow compared;
[format("rgba8")] imageCube cube;

[shader("fragment")]
vec4 main() : SV_Target
{
    vec2 uv = gl_FragCoord.xy / textureSize(color, 0);
    imageStore(cube, ivec3(imageSize(cube), 1), imageLoad(cube, ivec3(0)));
    return texture(color, uv) + textureProj(color, gl_FragCoord) + textureGather(layers, vec3(uv, 1), 2) +
           texture(shadow, gl_FragCoord.xyz) + texelFetch(volume, ivec3(1), 0) +
           texelFetchOffset(layers, ivec3(1), 0, ivec2(1)) + textureQueryLevels(volume) +
           texture(sampler2D(images[nonuniformEXT(int(uv.x))], nearest), uv) +
           texture(sampler2DShadow(images[0], compared), vec3(uv, 1));
}
