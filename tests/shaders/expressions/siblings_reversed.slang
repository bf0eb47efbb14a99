// Sibling modules have their own operators and extensions, in whichever order they compile.
// EXPECT int: 9 115
import lib.multiplies;
import lib.adds;
import lib.shared_type;
RWStructuredBuffer<int> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = viaAdds(Token(5));
    result[1] = viaMultiplies(Token(5));
}
