// A block that can be written is read again after each write.
// INPUT storage int 0 0: 1 0 0
// EXPECT int: 2 1 2
struct Counts { int count, before, after; }
GLSLShaderStorageBuffer<Counts> counts;

[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    counts.before = counts.count;
    counts.count++;
    counts.after = counts.count;
}
