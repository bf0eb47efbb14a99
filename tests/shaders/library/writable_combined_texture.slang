RWSampler2DMS<float> image;

[shader("fragment")]
float main() : SV_Target
{
    uint width, height, samples;
    image.GetDimensions(width, height, samples); // ERROR E30019
    return width;
}
