// EXPECT int: 1 2 6 6 40 40 48 48 0 0 16 7 1
RWStructuredBuffer<int> output;
struct Padded { double wide; int narrow; }

int traits<T>()
{
    return int(__isBool<T>()) + 2 * int(__isFloat<T>()) + 4 * int(__isHalf<T>()) +
           8 * int(__isSignedInt<T>()) + 16 * int(__isUnsignedInt<T>()) + 32 * int(__isInt<T>());
}

T largest<T : IRangedValue>() { return T.maxValue; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = traits<bool3>();
    output[1] = traits<double4x2>();
    output[2] = traits<half>();
    output[3] = traits<half2>();
    output[4] = traits<int16_t4>();
    output[5] = traits<int2x3>();
    output[6] = traits<uint8_t>();
    output[7] = traits<uint3>();
    output[8] = traits<float[2]>();
    output[9] = traits<Padded>();
    output[10] = __naturalStrideOf<Padded>();
    output[11] = __int_cast<int>(5u) + int(__real_cast<double>(2.5));
    output[12] = largest<bool>();
}
