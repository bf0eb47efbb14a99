// A Gaussian blur of a square image, by tiles that a group loads into shared memory.
#include "buffers.slangh"

static const int WIDTH = 2048;
static const int TILE = 16;
static const int RADIUS = 5;
static const int SPAN = TILE + 2 * RADIUS;

groupshared float pixels[SPAN][SPAN];

float weight(int2 offset, float sigma) { return exp(-float(dot(offset, offset)) / (2 * sigma * sigma)); }

KERNEL void run(uint3 group : SV_GroupID, uint thread : SV_GroupIndex)
{
    let corner = int2(group.x % (WIDTH / TILE), group.x / (WIDTH / TILE)) * TILE;
    for (int i = thread; i < SPAN * SPAN; i += GROUP_SIZE)
    {
        let source = clamp(corner + int2(i % SPAN, i / SPAN) - RADIUS, 0, WIDTH - 1);
        pixels[i / SPAN][i % SPAN] = input[source.y * WIDTH + source.x];
    }
    GroupMemoryBarrierWithGroupSync();

    let place = int2(thread % TILE, thread / TILE);
    let sigma = 1 + 2 * pixels[place.y + RADIUS][place.x + RADIUS];
    float2 sum = 0;
    for (int y = -RADIUS; y <= RADIUS; y++)
    {
        for (int x = -RADIUS; x <= RADIUS; x++)
            sum += weight(int2(x, y), sigma) * float2(pixels[place.y + RADIUS + y][place.x + RADIUS + x], 1);
    }
    output[(corner.y + place.y) * WIDTH + corner.x + place.x] = sum.x / sum.y;
}
