// SPIRV: OpEntryPoint MeshEXT
struct Vertex { float4 position : SV_Position; }

[numthreads(1, 1, 1)]
[outputtopology("line")]
void draw(OutputVertices<Vertex, 2> vertices, OutputIndices<uint2, 1> lines)
{
    SetMeshOutputCounts(2, 1);
    vertices[0] = { float4(0) };
    vertices[1] = { float4(1) };
    lines[0] = uint2(0, 1);
}
