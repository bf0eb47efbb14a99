// Long lists of extensions are indexed; each way to match must still be found.
// EXPECT int: 3 13 20 31 40 41 50 60 70 7
RWStructuredBuffer<int> results;

interface IRank<let n : int> {}
interface IHolds<T> {}
interface IPair { associatedtype Second; }
interface IEarly {}
interface ILate {}
struct Box<T, let n : int> {}
struct Wrapper<T> {}
struct Three : IRank<3>, IHolds<int>, IPair, IEarly { typealias Second = int; }
struct Other : IHolds<float>, IPair { typealias Second = int; }

#define RANK(n) \
    extension<T : IRank<n>> T { int rank() { return n; } } \
    extension<T> Box<T, n> { int size() { return 10 + n; } }
RANK(0) RANK(1) RANK(2) RANK(3) RANK(4) RANK(5) RANK(6) RANK(7) RANK(8) RANK(9) RANK(10) RANK(11)

extension<T, let n : int> Box<Wrapper<T>, n> { int wrapped() { return 20; } }
extension<let r : int, let n : int, T : IRank<r>> Box<T, n> { int ranked() { return 10 * r + n; } }
// One that applies only through a conformance that a later one adds.
extension<T : ILate> T { int late() { return 40; } }
extension<T : IEarly> T : ILate {}
extension<T : ILate, let n : int> Box<T, n> { int late() { return 41; } }
extension<T : IPair> T where T : IHolds<T.Second> { int holds() { return 50; } }
extension<T, let n : int> Box<T, n> { int any() { return 60; } }
extension Other { int holds() { return 70; } }

int rankOf<T : IRank<7>>(T value) { return value.rank(); }
struct Seven : IRank<7> {}

[numthreads(1, 1, 1)]
void main()
{
    results[0] = Three().rank();
    results[1] = Box<float, 3>().size();
    results[2] = Box<Wrapper<int>, 99>().wrapped();
    results[3] = Box<Three, 1>().ranked();
    results[4] = Three().late();
    results[5] = Box<Three, 2>().late();
    results[6] = Three().holds();
    results[7] = Box<Other, 50>().any();
    results[8] = Other().holds();
    results[9] = rankOf(Seven());
}
