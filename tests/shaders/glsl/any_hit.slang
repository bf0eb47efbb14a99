// FLAGS: -entry main -stage anyhit
// SPIRV: OpIgnoreIntersectionKHR
// SPIRV: OpTerminateRayKHR
#version 460
layout(location = 0) rayPayloadInEXT vec4 carried;
hitAttributeEXT vec2 place;

void main()
{
    carried = vec4(place, gl_PrimitiveID, gl_InstanceID);
    if (place.x > 0)
        ignoreIntersectionEXT;
    if (place.y > 0)
        terminateRayEXT;
}
