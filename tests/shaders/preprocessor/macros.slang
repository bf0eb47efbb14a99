// FLAGS: -DGIVEN=6
// EXPECT int: -307 6 12 3 1 233 65 1000
#define NEGATIVE (-307)
#define PASTE(a, b) a##b
#define COUNT(...) COUNT_(__VA_ARGS__, 3, 2, 1)
#define COUNT_(a, b, c, n, ...) n
#if __has_include("macros.slang") && !__has_include(<absent.h>) && __SLANG__ && !__HLSL__
#define FOUND 1
#endif
#pragma warning(push)
#pragma warning(disable : 15205)
#if UNKNOWN
#endif
#pragma warning(pop)
#if UNKNOWN // WARNING E15205
#endif
#pragma warning(suppress : 15205)
#if UNKNOWN
#elif UNKNOWN // WARNING E15205
#endif
RWStructuredBuffer<int> output;

[NumThreads(1, 1, 1)]
[Shader("compute")]
void main()
{
    int i = 0;
    output[i++] = NEGATIVE;
    output[i++] = GIVEN;
    output[i++] = PASTE(1, 2);
    output[i++] = COUNT(x, (y, z), w);
    output[i++] = FOUND;
    output[i++] = 'é';
    output[i++] = '\u{41}';
    output[i++] = 1_000;
}
