//// Selecting 'none', and logic on integer vectors
// EXPECT int: 4 1 0
MAIN
{
    result[0] = select(id.x == 0, 4, none).value;
    int3 a = int3(1, 0, 2);
    result[1] = a.and(a).z;
    result[2] = a.or(a).y;
}

//// The value is read only
void f()
{
    Optional<int> t;
    t.value = 1; // ERROR E30011
}

//// An optional is not its value
void f()
{
    Optional<int> t = none;
    int x = t; // ERROR E30019
}

//// The name exists only where there is a value
void f(Optional<int> p)
{
    if (let x = p) {}
    else { int y = x; } // ERROR E30015
}
