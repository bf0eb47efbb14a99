[shader("fragment")]
float4 counted() : SV_Target // ERROR E36100
{
    return WaveGetNumWaves();
}

[shader("vertex")]
float4 clipped(float x) : SV_Position // ERROR E36100
{
    clip(x);
    return 0;
}
