// Entry points. `// GIVES NAME FLAGS: NUMBERS` is what one leaves in `result`, which starts as zeros.
// Those with no numbers are only validated.
import library;

RWStructuredBuffer<float> result;

// GIVES generics: 36 12 6 7 23 2.5 18 4 -1
[shader("compute")] [numthreads(1, 1, 1)]
void generics()
{
    int zero = int(result[0]);
    result[0] = grown(Square(3));
    result[1] = grown(Triangle());
    Stack<int, 3> stack = Stack<int, 3>();
    stack.push(2);
    stack.push(zero);
    stack[1] = 5;
    result[2] = Stack<int, 3>.capacity();
    result[3] = stack.total();
    result[4] = nonzero(1, float(zero), 3u);
    let parts = split(2.5 + zero);
    result[5] = parts._0 + parts._1;
    result[6] = applied((float x) => x * (3 + zero), 2);
    if (let part = halved(8 + zero))
        result[7] = part;
    result[8] = halved(7 + zero) == none ? -1 : 0;
}

// GIVES interfaces: 9 20 1 5
[shader("compute")] [numthreads(1, 1, 1)]
void interfaces()
{
    int zero = int(result[0]);
    IShape first = pick(zero), second = pick(zero + 1);
    result[0] = first.area();
    result[1] = second.twice();
    result[2] = first is Square ? 1 : 0;
    if (let triangle = second as Triangle)
        result[3] = triangle.height;
}

// GIVES declarations: 6 100 3 291 43 4.5
[shader("compute")] [numthreads(1, 1, 1)]
void declarations()
{
    using namespace units;
    int zero = int(result[0]);
    result[0] = uint(Quality.highest);
    result[1] = kTable[zero + 2];
    result[2] = (Metres(1) + Metres(2)).value;
    Packed packed;
    packed.low = 3;
    packed.high = 18;
    result[3] = packed.high * 16 + packed.low;
    counted();
    result[4] = counted(2);
    result[5] = tripled(1.5 + zero);
}

// GIVES control: 8 11 10 100 34 15 7 3 184 180
[shader("compute")] [numthreads(1, 1, 1)]
void control()
{
    int zero = int(result[0]);
    result[0] = collatz(6 + zero);
    result[1] = fall(zero);
    result[2] = fall(zero + 2);
    result[3] = fall(zero + 9);
    int tries;
    result[4] = search(12 + zero, tries);
    result[5] = tries;
    result[6] = guarded(zero - 1);
    result[7] = guarded(zero + 3);
    result[8] = algebra(1 + zero);
    result[9] = bits(5 + zero);
}

// GIVES derivatives: 13 13 60 20 19 21 12
[shader("compute")] [numthreads(1, 1, 1)]
void derivatives()
{
    float two = result[0] + 2;
    result[0] = fwd_diff(power)(diffPair(two, 1), 3).d;
    var x = diffPair(two);
    bwd_diff(power)(x, 3, 1);
    result[1] = x.d;
    var point = diffPair(Point(two, 3, 5));
    bwd_diff(energy)(point, 1);
    result[2] = point.d.x;
    result[3] = point.d.y;
    result[4] = fwd_diff(along<Parabola>)(Parabola(3), diffPair(two, 1)).d;
    bwd_diff(along<Parabola>)(Parabola(3), x, 1);
    result[5] = x.d;
    result[6] = fwd_diff(cubed<float>)(diffPair(two, 1)).d;
}

extern struct Shape : IShape = Square;
extern static const int kRepeats = 1;

// GIVES choices: 4 0
// GIVES choices -type Shape=Triangle -const kRepeats=5: 15 0
[shader("compute")] [numthreads(kRepeats, 1, 1)]
void choices(uint thread : SV_GroupIndex)
{
    if (thread == kRepeats - 1)
        result[0] = Shape.kCorners * kRepeats;
#if MARKED
    result[1] = 1;
#endif
}

struct Light
{
    float3 color;
    row_major float2x2 turn;
    float *more;
}

struct Material
{
    Texture2D<float4> color;
    SamplerState sampler;
    float4 tint;
}

[[vk::binding(0, 1)]] RWByteAddressBuffer bytes;
[[vk::binding(1, 1)]] RWStructuredBuffer<Atomic<uint>> counters;
cbuffer Frame : register(b2, space1) { Light light; }
ParameterBlock<Material> material;
[format("rgba8")] RWTexture2D<float4> picture;
TextureCube<float> shadows[2];
SamplerComparisonState comparison;
RaytracingAccelerationStructure scene;
[[vk::push_constant]] ConstantBuffer<Light> pushed;
[SpecializationConstant] const int kBias = 2;
groupshared uint tally;

// GIVES memory: 6 2.5 4 8
[shader("compute")] [numthreads(4, 1, 1)]
void memory(uint3 thread : SV_DispatchThreadID)
{
    if (thread.x == 0)
        tally = 0;
    GroupMemoryBarrierWithGroupSync();
    InterlockedAdd(tally, thread.x);
    counters[0].add(kBias);
    AllMemoryBarrierWithGroupSync();
    if (thread.x != 0)
        return;
    bytes.Store<float2>(8, float2(2.5, 4));
    result[0] = tally;
    result[1] = asfloat(bytes.Load(8));
    result[2] = bytes.Load<float>(12);
    result[3] = counters[0].load();
}

struct Varyings
{
    float4 position : SV_Position;
    nointerpolation uint layer : LAYER;
    float2 place : TEXCOORD0;
}

// GIVES vertices:
[shader("vertex")]
Varyings vertices(float3 position : POSITION, uint index : SV_VertexID)
{
    return {float4(position, *light.more), index, mul(pushed.turn, position.xy)};
}

// GIVES fragments:
[shader("fragment")] [earlydepthstencil]
float4 fragments(Varyings input) : SV_Target
{
    float4 color = material.color.Sample(material.sampler, input.place) * material.tint;
    if (color.a < ddx(input.place.x))
        discard;
    picture[uint2(input.position.xy)] = WaveActiveSum(color);
    let shadow = shadows[NonUniformResourceIndex(input.layer)];
    return color * shadow.SampleCmp(comparison, light.color, 0.5);
}

// GIVES rays:
[shader("raygeneration")]
void rays()
{
    RayDesc ray = {light.color, 0, float3(0, 0, 1), 100};
    float4 payload = 0;
    TraceRay(scene, RAY_FLAG_NONE, 0xFF, 0, 1, 0, ray, payload);
    RayQuery<RAY_FLAG_FORCE_OPAQUE> query;
    query.TraceRayInline(scene, 0, 0xFF, ray);
    query.Proceed();
    picture[DispatchRaysIndex().xy] = payload * query.CommittedRayT();
}
