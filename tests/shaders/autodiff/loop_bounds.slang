// A loop without an attribute must have a count that is known when linking.
uniform int limit;
static const int sizes[2] = {2, 3};

[ForwardDifferentiable]
float counted<let N : int>(float x, float row[3])
{
    for (int i = 0; i < N; i++) x *= 2;
    for (int i = 1; i < 50; i *= 2) x *= 2;
    for (int i = 5; 0 < i; i -= 2) x *= 2;
    for (uint i = 3; i < 4; i--) x *= 2;
    for (int i = 0, j = 3; i != sizes[1]; i++, j++) x *= j;
    for (int i = 0; i < row.getCount(); i++) x *= row[i];
    do x *= 2; while (false);
    return x;
}

[ForwardDifferentiable]
float uncounted(float x, const int n)
{
    let copy = n;
    for (int i = n; i < 5; i++) x *= 2; // ERROR E30510
    for (int i = 0; i < copy; i++) x *= 2; // ERROR E30510
    for (int i = 0; i < limit; i++) x *= 2; // ERROR E30510
    for (int i = 0; i < 5; i += n) x *= 2; // ERROR E30510
    for (int i = 0; i < 5; i--) x *= 2; // ERROR E30510
    for (int i = 0; i < 5; i += 0) x *= 2; // ERROR E30510
    for (int i = 0; i < 5; i++) i = int(x); // ERROR E30510
    for (int i = 0; i < 5 || x < 3; i++) x *= 2; // ERROR E30510
    return x;
}
