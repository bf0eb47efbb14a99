public float expose(float light, int stops)
{
    return light * (1 << stops);
}
