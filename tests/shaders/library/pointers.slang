// SPIRV: OpAtomicLoad
// SPIRV: OpAtomicStore
// SPIRV: OpIMul %long \S+ %long_16
struct Counts { int hits; };
uniform ConstBufferPointer<float4> vertices;
uniform vk::BufferPointer<Counts> counts;
uniform float2* pairs;
uniform LayoutPtr<float, Std140DataLayout> spaced;

float first(Ptr<float2, Access.Read> readable) { return readable.x; }

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    counts.Get().hits = int(first(pairs) + vertices.get().w + spaced[counts.Get().hits]);
    storeCoherent<4, MemoryScope.Device>(pairs, loadCoherent<4, MemoryScope.Device>(pairs + 1));
}
