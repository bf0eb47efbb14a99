[shader("fragment")] float4 main() : SV_Target
{
    return GetRenderTargetSampleCount(); // ERROR E41400
}
