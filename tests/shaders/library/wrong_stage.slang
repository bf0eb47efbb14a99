[shader("fragment")]
float4 counted() : SV_Target // ERROR E36107
{
    return WaveGetNumWaves();
}
