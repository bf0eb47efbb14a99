[shader("vertex")]
float4 vertexMain(float3 position : POSITION) : SV_Position { return float4(position, 1); }

[shader("fragment")]
float4 fragmentMain() : SV_Target { return float4(0.4, 0.6, 1, 1); }
