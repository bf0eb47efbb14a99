//// Labelled breaks
// EXPECT int: 3 1 0
MAIN
{
    int n = 0;
    a: switch (id.x)
    {
        case 0: for (; ; )
        {
            n++;
            if (n>2) break a;
        }
        default: n = 9;
    }
    result[0] = n;
    b: do { while (true) { break b; } }
    while (true);
    result[1] = 1;
}

//// Fall-through and 'continue' in a switch
// EXPECT int: 0 3 2 2 5 0
MAIN
{
    for (int i = 0; i<3; i++)
    {
        switch (i)
        {
            case 0: continue;
            case 1: { result[i] = 1; }
            default: result[i] += 2;
        }
        result[3]++;
    }
    int i = 5;
    result[4] = i;
}

//// Wide and empty switches
// EXPECT int: 1 0
MAIN
{
    switch ((uint64_t)id.x + (1ull<<33))
    {
        case 1ull<<33: result[0] = 1;
        break;
        default: result[0] = 2;
    }
    switch (id.x) {}
    switch (id.x){default:}
}

//// Deferred statements nest
// EXPECT int: 1 9 8 2 0
int f(inout int x)
{
    defer x = 9;
    return x;
}
MAIN
{
    int a = 1;
    result[0] = f(a);
    result[1] = a;
    {
        defer
        {
            defer result[2] *= 2;
            result[2] += 1;
        }
        result[2] = 3;
    }
    if (a>0) defer result[3] = 1;
    result[3] += 1;
}

//// Returns from inlined loops
// EXPECT int: 2 -1 4 0
[ForceInline] int f(int x)
{
    for (int i = 0; i<4; i++) { switch (i) { case 2: if (x>0) return i; } }
    return - 1;
}
[__unsafeForceInlineEarly] int g(int x) { return x + 1; }
[noinline] int h(int x) { return x * 2; }
MAIN
{
    result[0] = f(1);
    result[1] = f(id.x);
    result[2] = h(g(1));
}

//// Each instance has its own static locals
// EXPECT int: 1 2 1 0
int n<T>()
{
    static int c = 0;
    return ++c;
}
MAIN
{
    result[0] = n<int>();
    result[1] = n<int>();
    result[2] = n<float>();
}

//// Several tries in one expression
// EXPECT int: 1 0 2 0
int f(int x) throws int
{
    if (x>1) throw x;
    return x;
}
MAIN
{
    do
    {
        result[0] = try f(1) + try f(0);
        result[1] = try f(try f(1) + 1);
    }
    catch (e : int) { result[2] = e; }
}

//// Jumps out of a catch
// EXPECT int: 10 11 0 0 2 0
int f(int x) throws int
{
    if (x>1) throw x;
    return x;
}
MAIN
{
    for (int i = 0; i<4; i++)
    {
        do { result[i] = try f(i) + 10; }
        catch
        {
            if (i == 2) continue;
            break;
        }
        result[4] += 1;
    }
}

//// A catch throws another type
// EXPECT int: 5 0 0 2 0
struct A { int v; }
struct B { int v; }
int f(int k) throws A
{
    if (k == 0) throw A(1);
    return 5;
}
int g(int k) throws B
{
    do { return try f(k); }
    catch (a : A) { throw B(a.v + 1); }
}
MAIN
{
    do
    {
        result[0] = try g(1);
        result[1] = try g(id.x);
    }
    catch (a : A) { result[2] = 1; }
    catch (b : B) { result[3] = b.v; }
}

//// A lambda in each repetition of '$for'
// EXPECT int: 1 2 0
MAIN
{
    $for (i in Range(2))
    {
        var f = (int x) => x + i;
        result[i] = f(1);
    }
}

//// A missing return that is not reached
// EXPECT int: 1 0
int f(int x) { if (x>0) return 1; }
MAIN
{
    result[0] = 1;
}

//// A missing return that the arguments rule out
// EXPECT int: 1 0
int f<let N : int>() { if (N>0) return 1; }
MAIN
{
    result[0] = f<1>();
}

//// A missing return that is reached
int f(int x) { switch (x) { case 0: return 1; case 1: return 2; } } // ERROR E41400
MAIN
{
    result[0] = f(id.x);
}

//// A deferred statement in dead code is checked
void f()
{
    return;
    defer { return; } // ERROR E30003
}

//// Nothing leaves a deferred statement
void f() { for (; ; ) { defer { break; } } } // ERROR E30003

//// An error that nothing catches
void f() throws int { throw 1; }
void g() { try f(); } // ERROR E30093

//// A case twice
void f(int x) { switch (x) { case 1: break; case 1: break; } } // ERROR E30606

//// A failed assertion
void f<T>() { static_assert(sizeof(T) == 4, "x"); } // ERROR E41400
MAIN
{
    f<int>();
    f<double>();
}
