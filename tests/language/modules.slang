//// An exported import
/// a.slang
module a;
public namespace N
{
    public struct S<T>
    {
        public T v;
        internal int h = 3;
        public int g() { return h; }
    }
}
/// b.slang
module b;
__exported import a;
/// t.slang
// EXPECT int: 5 0
import b;
MAIN
{
    N.S<int> s = {2};
    result[0] = s.v + s.g();
}

//// An internal type behind an interface
/// a.slang
module a;
public interface I { int f(); }
struct H : I { int f() { return 6; } }
public I mk() { return H(); }
/// t.slang
// EXPECT int: 6 0
import a;
MAIN
{
    result[0] = mk().f();
}

//// Link-time types, constants and functions
/// a.slang
interface I { int f(); }
extern struct X : I;
extern static const int K;
extern int h();
int g()
{
    X x;
    int a[K];
    return x.f() + a.getCount() + h();
}
/// t.slang
// EXPECT int: 16 0
import a;
struct Y : I { int f() { return 4; } }
export struct X : I = Y;
export static const int K = 2;
export int h() { return 10; }
MAIN
{
    result[0] = g();
}

//// Parts of a module
/// a.slang
module a;
__include b;
public int f() { return g() + K; }
/// b.slang
implementing a;
int g() { return 1; }
static const int K = 2;
public struct S { public int x; }
/// t.slang
// EXPECT int: 4 0
import a;
MAIN
{
    S s = {1};
    result[0] = f() + s.x;
}

//// Defaults and extensions across modules
/// a.slang
module a;
public interface I
{
    int f();
    int g() { return 2; }
}
public extension<T : I> T { public int h() { return f() + g(); } }
public static int c = 1;
public void inc() { c++; }
/// t.slang
// EXPECT int: 4 0
import a;
struct S : I { int f() { return c; } }
MAIN
{
    inc();
    result[0] = S().h();
}

//// Initial values across modules
/// a.slang
module a;
public struct S
{
    public int x = 1;
    int y = 2;
    public int g() { return x * 10 + y; }
}
public int d(int k = S().g()) { return k; }
/// t.slang
// EXPECT int: 12 32 12 0
import a;
MAIN
{
    S s = {};
    result[0] = s.g();
    S t = {3};
    result[1] = t.g();
    result[2] = d();
}

//// Namespaces are reopened
// EXPECT int: 4 0
namespace N
{
    interface I { int f(); }
    struct S {}
}
namespace N
{
    extension S : I { int f() { return k; } }
    static const int k = 3;
}
extension N::S { int g() { return f() + 1; } }
MAIN
{
    result[0] = N.S().g();
}

//// Nested namespaces and 'using'
// EXPECT int: 2 0
namespace A.B { int f() { return 1; } }
namespace C
{
    using A.B;
    int g() { return f(); }
}
namespace A { int h() { return B.f(); } }
MAIN
{
    result[0] = C::g()+::A::h();
}

//// Two used namespaces give one name
namespace A { static const int f = 1; }
namespace B { static const int f = 1; }
using namespace A;
using namespace B;
int g() { return f; } // ERROR E39999

//// Internal is the default
/// a.slang
module a;
struct S {}
/// t.slang
import a;
S s; // ERROR E30600

//// An internal subscript
/// a.slang
module a;
public struct S { internal __subscript(int x) -> int { get { return 1; } } }
/// t.slang
import a;
int f(S s) { return s[1]; } // ERROR E30013

//// A public alias shows its type
module t;
struct H {}
public typealias A = H; // ERROR E30604

//// A public constructor shows its parameters
module t;
struct H {}
public struct A { public __init(H h) {} } // ERROR E30604

//// `implementing` starts a file
static int before;
implementing other; // ERROR E30501
MAIN {}

//// All in a public module is public
/// part.slang
implementing shapes;
int corners() { return 4; }
/// shapes.slang
public module shapes;
__include part;
internal int doubled(int x) { return 2 * x; }
struct Square
{
    int side;
    enum Kind { Plain = 7 }
}
extension Square { int perimeter() { return doubled(doubled(side)); } }
/// t.slang
// EXPECT int: 4 12 7
import shapes;
MAIN
{
    result[0] = corners();
    result[1] = Square(3).perimeter();
    result[2] = int(Square.Kind.Plain);
}

//// But not what says otherwise
/// shapes.slang
public module shapes;
internal int hidden() { return 1; }
struct Square { internal int side; }
/// t.slang
import shapes;
int first() { return hidden(); } // ERROR E30600
int second(Square square) { return square.side; } // ERROR E30600
