// EXPECT int: 1 0 -3 44 2 1 0 3 6 5 1 0
RWStructuredBuffer<int> result;

[Flags] enum Access { read, write }
enum Level : uint8_t { low = 1, high = low + 4 }
struct Defaults { int first = 3; int second; }

bool touch() { result[11] = 99; return true; }

[shader("compute")] [numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex)
{
    result[0] = int(zero) - 1 > zero;
    result[1] = int(zero) - 1 > 0;
    result[2] = int(-3.9 + zero);
    result[3] = uint8_t(300 + zero);
    result[4] = (zero == 0) + true;
    result[5] = ((Access.read | Access.write) & Access.write) == Access.write;
    int halved = 7 + zero;
    halved *= 0.5;
    result[6] = halved;
    Defaults defaults = {};
    result[7] = defaults.first + defaults.second;
    float4 joined = float4(float2(1, 2), 3, zero);
    result[8] = int(dot(joined, 1));
    result[9] = int(Level.high);
    result[10] = zero == 0 || touch();
}
