// EXPECT int: 5 3
#version 450
int counter = 3;
struct Pair { int first; int second; };
Pair pair;
buffer Results { int values[]; };

[shader("compute")]
void main()
{
    pair.first = counter;
    counter += 2;
    values[0] = counter;
    values[1] = pair.first;
}
