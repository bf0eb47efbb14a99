// EXPECT int: 7 8
import lib.hides;
import lib.shown;
import lib.shared_type;
RWStructuredBuffer<int> result;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = viaHidden(Token(0));
    result[1] = Token(0).describe();
}
