// Marches a ray for each pixel through a distance field, and lights the hit with a soft shadow.
#include "buffers.slangh"

static const uint WIDTH = 1024;
static const int BALLS = 6;

float smoothMin(float a, float b, float reach)
{
    let blend = saturate(0.5 + 0.5 * (b - a) / reach);
    return lerp(b, a, blend) - reach * blend * (1 - blend);
}

float torus(float3 p, float2 radii) { return length(float2(length(p.xz) - radii.x, p.y)) - radii.y; }

float box(float3 p, float3 size)
{
    let outside = abs(p) - size;
    return length(max(outside, 0)) + min(max(outside.x, max(outside.y, outside.z)), 0);
}

float scene(float3 p)
{
    let turn = float3x3(0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8);
    float nearest = min(p.y + 1, box(mul(turn, p - float3(1.6, -0.5, 0)), 0.45) - 0.05);
    nearest = smoothMin(nearest, torus(p + float3(1, 0.6, 0), float2(0.8, 0.2)), 0.2);
    for (int i = 0; i < BALLS; i++)
        nearest = smoothMin(nearest, distance(p, 2 * load3(4 * i) - 1) - 0.2 - 0.2 * input[4 * i + 3], 0.3);
    return nearest;
}

float3 normalAt(float3 p)
{
    let step = float2(1, -1) * 0.01;
    return normalize(step.xyy * scene(p + step.xyy) + step.yyx * scene(p + step.yyx) +
                     step.yxy * scene(p + step.yxy) + step.xxx * scene(p + step.xxx));
}

float shadow(float3 origin, float3 direction)
{
    float light = 1, travelled = 0.05;
    for (int i = 0; i < 24; i++)
    {
        let gap = scene(origin + travelled * direction);
        light = min(light, 8 * gap / travelled);
        if (light < 0)
            return 0;
        travelled += clamp(gap, 0.05, 0.3);
    }
    return light;
}

KERNEL void run(uint3 id : SV_DispatchThreadID)
{
    let screen = float2(id.x % WIDTH, id.x / WIDTH) / WIDTH * 2 - 1;
    let origin = float3(0, 1, -4);
    let direction = normalize(float3(screen.x, screen.y - 0.4, 1.5));
    let sun = normalize(float3(0.5, 0.8, -0.4));
    float travelled = 0, brightness = 0.3;
    for (int i = 0; i < 96 && travelled < 20; i++)
    {
        let p = origin + travelled * direction;
        let gap = scene(p);
        if (gap < 1e-4)
        {
            brightness = 0.1 + saturate(dot(normalAt(p), sun)) * shadow(p, sun);
            break;
        }
        travelled += gap;
    }
    output[id.x] = brightness;
}
