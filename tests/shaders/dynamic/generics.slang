// Interface values meet generics, packs, tuples, lambdas and defaults.
// EXPECT int: 10 1 0 10 9 19 10 11 4 13
import lib.shapes;
RWStructuredBuffer<int> results;

struct Holder<T : IShape> { T shape; int area() { return shape.area(); } };
struct Preset { IShape shape = Square(2); };

bool isWedge<T>(T value) { return T is Wedge; }
void exchange<T>(inout T left, inout T right) { T old = left; left = right; right = old; }
int total<each T : IShape>(expand each T shapes)
{
    int sum = 0;
    expand sum += (each shapes).area();
    return sum;
}
int areaOr(IShape shape = Square(2)) { return shape.area(); }

[shader("compute"), numthreads(1, 1, 1)]
void main(int zero : SV_DispatchThreadID)
{
    IShape first = makeShape(zero + 1);
    IShape second = makeShape(zero);
    Holder<IShape> holder = {first};
    results[0] = holder.area();
    results[1] = isWedge(first);
    results[2] = isWedge(second);
    exchange(first, second);
    results[3] = second.area();
    results[4] = first.area();
    results[5] = total(first, second);
    results[6] = makeTuple(1, second)._1.area();
    let plus = (int x) => second.area() + x;
    results[7] = plus(1);
    Preset preset = {};
    results[8] = preset.shape.area();
    results[9] = areaOr() + areaOr(first);
}
