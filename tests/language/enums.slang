//// Flags
// EXPECT int: 4 1 0 1 4 0
[Flags] enum E { A, B, C } MAIN { E e = E.A|E.C; e &= ~E.A; result[0] = (int)e; if (e&E.C) result[1] = 1; result[2] = !e; result[3] = E(2) == E.B; result[4] = (int)(float)e; }

//// Cases computed from others
// EXPECT int: 0 4 1 4 8 0
enum E { A = -1, B, C = A + 5, D = 1<<3, F = sizeof(int) } MAIN { result[0] = (int)E.B; result[1] = (int)E.C; result[2] = E.D>E.C; int a[E.F]; result[3] = a.getCount(); result[4] = (int)int2(E.D, E.C).x; }

//// Other tag types
// EXPECT int: 1 1 -127 1 0 1 -127 0
enum E : uint64_t { A = 1ull<<40, B } enum F : bool { N, Y } enum G : int8_t { P = -128, Q } MAIN { result[0] = (int)((uint64_t)E.B&3); result[1] = (int)F.Y; result[2] = (int)G.Q; result[3] = sizeof(G); E e = {}; result[4] = (int)e; E a[2] = {E.A, E.B}; result[5] = a[1]>a[0]; result[6] = (int)max(G.P, G.Q); }

//// An enum with a constructor, a call and a subscript
// EXPECT int: 42 8 10 0
enum T { A = 1, B } enum U { C = 42 } extension T { __init(U u) { int k = u; this = (T)(k * 2); } int operator()(int s) { return this * s; } __subscript(int i) -> int { get { return i * this; } } } MAIN { result[0] = T(U.C); result[1] = T.B(4); result[2] = T.B[5]; }

//// A generic over enums
// EXPECT int: 9 0
int f<T : __EnumType>(T e) { return (int)(e == e) + sizeof(T.__Tag); }
enum E : int64_t { A } MAIN { result[0] = f(E.A); }

//// An enum as a generic argument
// EXPECT int: 5 1 1 0
enum E { A, B };
int f<let e : E>() { return e == E.B ? 5 : 6; }
struct S<E e = E.B> { static const int k = (int)e; }
MAIN
{
    result[0] = f<E.B>();
    result[1] = S<>.k;
    result[2] = S.k;
}

//// A number is no enum argument
enum E { A } void f<let N : E>() { } void g() { f<0>(); } // ERROR E39999

//// A case cannot wait for the link
extern static const int K = 3;
enum E { A = K, B } MAIN { result[0] = (int)E.B; } // ERROR E39997

//// A number does not convert by itself
enum E { A } void f() { E e = 0; } // ERROR E30019

//// A tag is an integer
enum E : float { A } // ERROR E30810

//// A case that follows from a later one
enum Loop { First = Second, Second } // ERROR E39998

//// A vector or a matrix cast to an enum gives its first component
// EXPECT int: 2 1
enum Step { None, One, Two }
MAIN
{
    result[0] = int((Step)float3(id.x + 2, 0, 0));
    result[1] = int(Step(uint2x2(id.x + 1, 0, 0, 0)));
}

//// A case must be of the enum that is switched on
enum Fruit { Apple }
enum Tool { Saw }
void f(Fruit fruit)
{
    switch (fruit)
    {
    case Tool.Saw: // ERROR E30019
        break;
    }
}
MAIN {}
