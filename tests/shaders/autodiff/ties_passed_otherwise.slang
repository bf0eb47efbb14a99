// A derivative or a substitute takes by reference what its primal does, and nothing else.
typealias Pair = DifferentialPair<float>;

void byValue(inout Pair x, float k, float seed) {}
void byReference(inout Pair x, __constref float k, float seed) {}
[BackwardDerivative(byValue)] float first(float x, no_diff groupshared float k) { return x; } // ERROR E31149
[BackwardDerivative(byReference)] float second(float x, no_diff float k) { return x; } // ERROR E31149
[BackwardDerivative(byReference)] float third(float x, no_diff __constref float k) { return x; }

float plain(float x) { return x; }
[PrimalSubstituteOf(plain)] float fourth(__ref float x) { return x; } // ERROR E31149

struct Counter
{
    float count;
    float look(float x) { return x; }
    [mutating] float step(float x) { return count += x; }
    [PrimalSubstitute(look)] [mutating] float fifth(float x) { return x; } // ERROR E31149
    [PrimalSubstitute(step)] float sixth(float x) { return x; } // ERROR E31149
    [PrimalSubstitute(step)] [mutating] float seventh(float x) { return x; }
}
