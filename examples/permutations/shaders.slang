// One entry point, whose material and number of lights are chosen when it is linked.
interface IMaterial
{
    static float shade(float light);
}

struct Gold : IMaterial
{
    static float shade(float light) { return 0.75 * light; }
}

struct Glass : IMaterial
{
    static float shade(float light) { return 0.25 * light; }
}

struct Layered<Top : IMaterial, Base : IMaterial> : IMaterial
{
    static float shade(float light) { return Base.shade(Top.shade(light)); }
}

extern struct Material : IMaterial;
extern static const int kLights = 1;

RWStructuredBuffer<float> brightness;

[shader("compute")]
[numthreads(1, 1, 1)]
void shade()
{
    float sum = 0.0;
    for (int light = 0; light < kLights; light++)
        sum += Material.shade(16.0);
    brightness[0] = sum;
}
