struct Vertex { float4 position : SV_Position; };

[shader("mesh")] [outputtopology("point")]
void main(OutputVertices<Vertex, 1> corners, OutputIndices<float, 1> points) {} // ERROR E38010
