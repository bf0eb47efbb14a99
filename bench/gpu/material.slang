// Shades points with a stack of layers, whose state is in small arrays inside generic structs.
#include "buffers.slangh"

static const int BANDS = 11;
static const int LIGHTS = 16;

struct Spectrum<let N : int>
{
    float3 data[N];

    static Spectrum<N> load(uint at)
    {
        Spectrum<N> spectrum;
        [ForceUnroll] for (int i = 0; i < N; i++)
            spectrum.data[i] = load3(at + 3 * i);
        return spectrum;
    }

    float3 sum(float falloff)
    {
        float3 total = 0;
        [ForceUnroll] for (int i = 0; i < N; i++)
            total = total * falloff + data[i];
        return total;
    }
}

struct Path<let N : int>
{
    float3 reflected[N];
    float3 throughput[N];
    int depth;

    [ForceInline] [mutating] void push(float3 color, float3 transmitted)
    {
        let above = depth == 0 ? float3(1) : throughput[depth - 1];
        reflected[depth] = color * above;
        throughput[depth] = transmitted * above;
        depth++;
    }
}

interface ILayer
{
    static const int DEPTH;
    static This load(uint at);
    void scatter<let N : int>(float3 view, float3 light, inout Path<N> path);
}

float schlick(float cosine) { return 0.04 + 0.96 * pow(saturate(1 - cosine), 5); }

struct Coat : ILayer
{
    static const int DEPTH = 1;
    float roughness;
    float3 tint;

    static Coat load(uint at) { return {0.2 + 0.6 * input[at], load3(at + 1)}; }

    [ForceInline] void scatter<let N : int>(float3 view, float3 light, inout Path<N> path)
    {
        let halfway = normalize(view + light);
        let alpha = roughness * roughness;
        let spread = halfway.z * halfway.z * (alpha - 1) + 1;
        let fresnel = schlick(dot(view, halfway));
        path.push(fresnel * alpha / (3.14159265 * spread * spread), (1 - fresnel) * tint);
    }
}

struct Film<let M : int> : ILayer
{
    static const int DEPTH = 1;
    Spectrum<M> bands;

    static Film<M> load(uint at) { return {Spectrum<M>.load(at)}; }

    [ForceInline] void scatter<let N : int>(float3 view, float3 light, inout Path<N> path)
    {
        let color = bands.sum(0.5 * view.z * light.z) / M;
        path.push(color, 1 - color);
    }
}

struct Layered<Top : ILayer, Bottom : ILayer> : ILayer
{
    static const int DEPTH = Top.DEPTH + Bottom.DEPTH;
    Top top;
    Bottom bottom;

    static This load(uint at) { return {Top.load(at), Bottom.load(at + 40)}; }

    [ForceInline] void scatter<let N : int>(float3 view, float3 light, inout Path<N> path)
    {
        top.scatter(view, light, path);
        bottom.scatter(normalize(view + float3(0, 0, 0.3)), light, path);
    }
}

typealias Material = Layered<Coat, Layered<Film<BANDS>, Layered<Coat, Film<BANDS>>>>;

float3 shade(Material material, float3 view, float3 light)
{
    Path<4> path;
    path.depth = 0;
    material.scatter(view, light, path);
    float3 color = 0;
    [ForceUnroll] for (int i = 0; i < 4; i++)
        color += path.reflected[i];
    return color * light.z;
}

KERNEL void run(uint3 id : SV_DispatchThreadID)
{
    let material = Material.load(id.x);
    let view = normalize(load3(id.x + 200) + 0.1);
    float3 color = 0;
    for (int i = 0; i < LIGHTS; i++)
        color += shade(material, view, normalize(load3(3 * i) + 0.1));
    output[3 * id.x] = color.r;
    output[3 * id.x + 1] = color.g;
    output[3 * id.x + 2] = color.b;
}
