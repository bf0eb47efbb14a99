// INPUT storage int 0 1: 9 1 2 3 4 5
// EXPECT int: 5 2
// FLAGS: -allow-glsl -stage compute -entry main
layout(binding = 0) buffer Results { int results[2]; };
layout(binding = 1) buffer Items { int first; int rest[]; };
layout(local_size_x = 1) in;

void main()
{
    results[0] = rest.length();
    results[1] = results.length();
}
