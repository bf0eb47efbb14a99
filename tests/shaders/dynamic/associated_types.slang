// Values whose types depend on the type in an interface value.
// EXPECT int: 5 105 10 1 7 18 1018 36 2 3
RWStructuredBuffer<int> results;

interface IReader { int read(); static int size(); }
interface ISource
{
    associatedtype Reader : IReader;
    Reader open();
    int consume(Reader reader);
    static Reader blank();
}
interface INamed { int name(); }

struct One : IReader { int a; int read() { return a; } static int size() { return 1; } };
struct Two : IReader { int a, b; int read() { return a * b; } static int size() { return 2; } };
struct First : ISource, INamed
{
    typealias Reader = One;
    One open() { return {5}; }
    int consume(One reader) { return 100 + reader.a; }
    static One blank() { return {6}; }
    int name() { return 1; }
};
struct Second : ISource, INamed
{
    typealias Reader = Two;
    Two open() { return {3, 6}; }
    int consume(Two reader) { return 1000 + reader.read(); }
    static Two blank() { return {1, 1}; }
    int name() { return 2; }
};

struct Both<T> { T first, second; };
Both<T> both<T : IReader>(T reader) { return {reader, reader}; }

[shader("compute"), numthreads(2, 1, 1)]
void main(int id : SV_DispatchThreadID)
{
    typealias Source = ISource & INamed;
    Source source = First();
    if (id == 1)
        source = Second();
    source.Reader reader = source.open();
    results[id * 5] = reader.read();
    results[id * 5 + 1] = source.consume(reader);
    let pair = both(reader);
    results[id * 5 + 2] = pair.first.read() + pair.second.read();
    results[id * 5 + 3] = source.Reader.size();
    IReader erased = source.blank();
    results[id * 5 + 4] = erased.read() + source.name();
}
