// A shader can trace with the payload that it was given.
// FLAGS: -entry main -stage miss
// SPIRV: IncomingRayPayload[\s\S]*OpTraceRayKHR
#version 460
layout(location = 2) rayPayloadInNV vec4 carried;
layout(binding = 0) uniform accelerationStructureEXT scene;

void main() { traceRayEXT(scene, 0, 255, 0, 0, 0, carried.xyz, 0, vec3(1), 1, 2); }
