// EXPECT int: 3 5 7 9
RWStructuredBuffer<int> output;

interface ICounted { int count(); }
interface IHolder
{
    associatedtype Held;
    __constraint Held : ICounted;
    Held take();
}
struct Seven : ICounted { int count() { return 7; } }
struct Holder : IHolder
{
    typealias Held = Seven;
    Seven take() { return {}; }
}

int length_of(int values[],) { return values.getCount(); }
int count_held<H : IHolder>(H holder) { return holder.take().count(); }
struct sample { int value; }
sample take(int value) { return {value}; }
void store(int value) { output[3] = take(value).value; }

[numthreads(1, 1, 1)]
void main()
{
    __requirePrelude("// for other targets");
    int few[3] = {};
    int as[5] = {};
    output[0] = length_of(few);
    output[1] = length_of(as);
    output[2] = count_held(Holder());
    store(9);
}
