// EXPECT int: 3 2
RWStructuredBuffer<int> result;

R callTwice<R, F : IFunc<R>>(F function)
{
    R first = function();
    return function();
}

void ignore<each T>(expand each T values) {}
void count() { result[1]++; }

namespace inner { int one() { return 1; } }
namespace outer { using inner; }
using outer;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = one();
    callTwice(() => { result[0]++; });
    ignore(count(), 1, count());
}
