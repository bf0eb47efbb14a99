namespace outer
{
    associatedtype Loose; // ERROR E31400
}
struct Holder
{
    interface INested {} // ERROR E31400
    groupshared int shared_field; // ERROR E31201
    static const int unset; // ERROR E30500
    int open[]; // ERROR E31215
    float narrow : 3; // ERROR E31300
    int last;
}
interface IShape
{
    static const int sides = 3; // ERROR E31200
    private int hidden(); // ERROR E30604
}
struct Inner { StructuredBuffer<float> texture; }
public Inner leak(); // ERROR E30604
ParameterBlock<Inner> blocks[2]; // ERROR E31215
[vk::location(1)] StructuredBuffer<float> located; // ERROR E31002
[vk::constant_id(1)] const float2 pair = 0; // ERROR E31200
[unroll] void looped() {} // ERROR E31002
[ForceInline(1)] void counted() {} // ERROR E31002
[shader("painting")] void staged() {} // ERROR E31002
[NoDiscard] void nothing() {} // ERROR E31002
[unheard_of] void fine() {} // WARNING E31000
void defaults(int first = 1, int second) {} // ERROR E31200

[__AttributeUsage(_AttributeTargets.Struct)]
struct TagAttribute { int number; }
[Tag(1)] struct Tagged {}
[Tag(1)] void mistagged() {} // ERROR E31002
[Tag] struct Bare {} // ERROR E31002

[NoDiscard] int kept() { return 1; }
[RemovedSince(2018, "gone")] void removed() {}

void body()
{
    uniform int local; // ERROR E31201
    [branch] for (;;) break; // ERROR E31002
    kept(); // ERROR E30059
    removed(); // ERROR E31207
}

groupshared int preset = 1; // ERROR E31200
static uniform int torn; // ERROR E31200
static int endless[]; // ERROR E31215
void filled(out int value = 1) {} // ERROR E31200
enum Twice : int, uint { Once } // ERROR E30810
[WaveSize(3)] void odd() {} // ERROR E31002
[outputtopology(3)] void numbered() {} // ERROR E31002
struct Clash
{
    int name;
    void name() {} // ERROR E30200
    property int size { get(int extra) { return 1; } } // ERROR E31200
}

[COM("12345")] interface IShort {} // ERROR E31002
[COM("00000000-0000-0000-0000-00000000000a")] interface IService {}
struct Service : IService {} // ERROR E30810
[CudaKernel] int kernel() { return 1; } // ERROR E31200
