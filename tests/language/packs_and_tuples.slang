//// Packs are forwarded among other arguments
// EXPECT int: 2 44 0
int c<each T>(expand each T a) { return countof(T); }
int d<each T>(expand each T a)
{
    return c(1, a, 2) + c(expand each a, expand each a) * 10;
}
MAIN
{
    result[0] = d();
    result[1] = d(1, 2.0);
}

//// A pack as the parameters of a function
// EXPECT int: 3 4 0
R call<R, each A>(IFunc<R, A> f, expand each A a) { return f(a); }
MAIN
{
    result[0] = call((int x, float y) => x + (int)y, 1, 2.0);
    result[1] = call(() => 4);
}

//// A pack of values
// EXPECT int: 149 0
void ad(inout int s, int x) { s = s * 10 + x; }
int z<let each A : int>()
{
    int s = 0;
    expand ad(s, each A * each A);
    return s;
}
MAIN
{
    result[0] = z<1, 2, 3>();
    result[1] = z<>();
}

//// An extension of all tuples
// EXPECT int: 6 0
interface I { int f(); }
extension int : I { int f() { return this; } }
void ad(inout int s, int x) { s += x; }
extension<each T : I> Tuple<T> : I
{
    int f()
    {
        int s = 0;
        expand ad(s, (each this).f());
        return s;
    }
}
MAIN
{
    result[0] = makeTuple(1, makeTuple(2, 3)).f();
}

//// Associated types of a pack
// EXPECT int: 3 0
interface I
{
    associatedtype A;
    A g();
}
struct S : I
{
    typealias A = int;
    int g() { return 3; }
}
Tuple<expand (each T).A> all<each T : I>(expand each T t)
{
    return makeTuple(expand (each t).g());
}
MAIN
{
    result[0] = all(S(), S())._1;
}

//// A variadic requirement
// EXPECT int: 3 0
interface I { int f<each T : IInteger>(expand each T a); }
struct S : I { int f<each T : IInteger>(expand each T a) { return countof(T); } }
int g(I i) { return i.f(1, 2u, 3); }
MAIN
{
    result[0] = g(S());
}

//// Packs of values are inferred and computed
// EXPECT int: 3 0
struct D<let each N : int> { static const int r = countof(N); }
int f<let each N : int>(D<N> d) { return D<1, N>.r; }
D<expand each N * 2> dbl<let each N : int>(D<N> d) { return {}; }
MAIN
{
    D<2, 3> d;
    result[0] = f(d);
    D<4, 6> e = dbl(d);
}

//// A variadic subscript
// EXPECT int: 3 0
struct S
{
    __subscript<each T : IInteger>(expand each T i) -> int
    {
        get { return countof(T); }
    }
}
MAIN
{
    S s;
    result[0] = s[1, 2, 3];
    result[1] = s[];
}

//// The first of a pack that may be empty
struct S<each T> { __first(T) v; } // ERROR E30029

//// A count constrains only a pack of its own declaration
struct O<each D> { void f<each T>() where countof(D) == countof(T) {} } // ERROR E30400

//// A pack has no default
void f<each T = int>() {} // ERROR E31200

//// A field is no pack
struct S<each T> { expand each T x; } // ERROR E31215

//// Each element meets the constraint
void f<each T : IFloat>(expand each T x) {}
void g() { f(1.0, true); } // ERROR E38029

//// A swizzle that repeats an element cannot be assigned
void f(inout Tuple<int, int> pair)
{
    pair._0_0 = pair; // ERROR E30011
}
