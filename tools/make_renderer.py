"""Writes the shaders of a made-up renderer, to measure builds of many permutations.

    make_renderer.py FOLDER [MATERIAL_COUNT]

There is a module for each material, and two manifests of 16 permutations for each material:
linked.json chooses with link-time constants and types, and macros.json with macros.
"""

import json
import random
import sys
from pathlib import Path

COMMON = """\
module common;

public struct Surface
{
    public float3 position;
    public float3 normal;
    public float2 uv;
};

public struct Light
{
    public float3 position;
    public float radius;
    public float3 color;
    public float bias;
};

public interface IMaterial
{
    static float3 reflectance(Surface surface, float3 view, float3 light);
    static float coverage(Surface surface);
}

public float fresnel(float cosine, float base)
{
    float rest = 1.0 - saturate(cosine);
    float square = rest * rest;
    return base + (1.0 - base) * square * square * rest;
}

public float distribution(float cosine, float roughness)
{
    float alpha = roughness * roughness;
    float spread = cosine * cosine * (alpha - 1.0) + 1.0;
    return alpha / (3.14159265 * spread * spread + 1e-5);
}

public float noise(float2 at)
{
    return frac(sin(dot(at, float2(41.3, 289.1))) * 1731.7);
}

public struct Layered<Top : IMaterial, Base : IMaterial> : IMaterial
{
    public static float3 reflectance(Surface surface, float3 view, float3 light)
    {
        return lerp(Base.reflectance(surface, view, light), Top.reflectance(surface, view, light),
                    Top.coverage(surface));
    }

    public static float coverage(Surface surface)
    {
        return max(Top.coverage(surface), Base.coverage(surface));
    }
}
"""

SHADE = """
StructuredBuffer<Surface> surfaces;
StructuredBuffer<Light> lights;
StructuredBuffer<float> depths;
RWStructuredBuffer<float4> image;

float visibility(Surface surface, Light light, uint pixel)
{
    float sum = 0.0;
    for (uint tap = 0; tap < 4; tap++)
        sum += depths[pixel * 4 + tap] + light.bias > length(light.position - surface.position)
            ? 0.25 : 0.0;
    return sum;
}

[shader("compute")]
[numthreads(64, 1, 1)]
void shade(uint3 thread : SV_DispatchThreadID)
{
    Surface surface = surfaces[thread.x];
    float3 view = normalize(-surface.position);
    float3 color = 0.0;
    for (int i = 0; i < kLights; i++)
    {
        Light light = lights[i];
        float3 way = light.position - surface.position;
        float falloff = saturate(1.0 - dot(way, way) / (light.radius * light.radius));
        if (kShadows)
            falloff *= visibility(surface, light, thread.x);
        color += Material.reflectance(surface, view, normalize(way)) * light.color * falloff;
    }
    if (kFog)
        color = lerp(float3(0.5, 0.6, 0.7), color, exp(-0.02 * length(surface.position)));
    image[thread.x] = float4(color / (color + 1.0), Material.coverage(surface));
}
"""

STEPS = (
    "value = lerp(value, value.yzx * {a}, noise(surface.uv * {b}));",
    "value += {a} * sin(surface.position * {b} + value.zxy);",
    "value *= {a} + saturate(dot(surface.normal, value) * {b});",
    "value = max(value - {a}, abs(surface.normal) * {b});",
    "value.xy += frac(surface.uv * {b}) * {a};",
    "value = value * {a} + cross(surface.normal, value) * {b};",
)


def material(name: str, chance: random.Random) -> str:
    def number() -> str:
        return f"{chance.uniform(0.1, 0.9):.3f}"

    lines = [f"module {name.lower()};", "", "import common;", ""]
    for pattern in range(24):
        lines += [f"float3 pattern{pattern}(Surface surface)", "{"]
        lines += [f"    float3 value = float3({number()}, {number()}, {number()});"]
        lines += ["    " + chance.choice(STEPS).format(a=number(), b=number()) for _ in range(6)]
        lines += ["    return value;", "}", ""]
    return "\n".join(lines) + (
        f"""
public struct {name} : IMaterial
{{
    public static float3 reflectance(Surface surface, float3 view, float3 light)
    {{
        float3 halfway = normalize(view + light);
        float3 albedo = saturate(pattern0(surface) * pattern1(surface));
        float roughness = saturate(pattern2(surface).x) * {number()} + 0.05;
        float shine = distribution(saturate(dot(surface.normal, halfway)), roughness) *
            fresnel(dot(view, halfway), {number()});
        return (albedo + shine) * saturate(dot(surface.normal, light));
    }}

    public static float coverage(Surface surface)
    {{
        return saturate(noise(surface.uv * {number()}) + {number()});
    }}
}}
"""
    )


def write_manifest(path: Path, file: str, axes: dict[str, object]) -> None:
    shader = {"file": file, "entry": "shade", **axes}
    manifest = {"flags": ["-target", "spirv"], "output": f"out-{path.stem}", "shaders": [shader]}
    path.write_text(json.dumps(manifest, indent=1) + "\n")


def main(folder: Path, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    names = [f"Material{index}" for index in range(count)]
    (folder / "common.slang").write_text(COMMON)
    for name in names:
        (folder / f"{name.lower()}.slang").write_text(material(name, random.Random(name)))
    imports = "import common;\n" + "".join(f"import {name.lower()};\n" for name in names)
    externs = """
extern struct Material : IMaterial;
extern static const int kLights;
extern static const bool kShadows;
extern static const bool kFog;
"""
    macros = """
typealias Material = MATERIAL;
static const int kLights = LIGHTS;
static const bool kShadows = SHADOWS;
static const bool kFog = FOG;
"""
    (folder / "linked.slang").write_text("import common;\n" + externs + SHADE)
    (folder / "macros.slang").write_text(imports + macros + SHADE)
    types = [f"Layered<{name},{names[index - 1]}>" for index, name in enumerate(names)]
    lights, both = [1, 2, 4, 8], [False, True]
    constants = {"kLights": lights, "kShadows": both, "kFog": both}
    write_manifest(
        folder / "linked.json",
        "linked.slang",
        {"types": {"Material": types}, "constants": constants},
    )
    defines = {"MATERIAL": types, "LIGHTS": lights, "SHADOWS": both, "FOG": both}
    write_manifest(folder / "macros.json", "macros.slang", {"defines": defines})


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) == 3 else 64)
