// SPIRV: OpVariable .* IncomingRayPayload
// SPIRV: OpTraceRay
#version 460
layout(location = 0) rayPayloadInEXT vec3 colour;
layout(location = 1) rayPayloadEXT float shade;
layout(binding = 0) uniform accelerationStructureEXT scene;
hitAttributeEXT vec2 weights;

[shader("closesthit")]
void main()
{
    shade = 1;
    traceRayEXT(scene, gl_RayFlagsOpaqueEXT, 255, 0, 0, 0, vec3(0), 0, vec3(0, 1, 0), 10, 1);
    colour = vec3(weights, shade);
}
