// EXPECT float: 6 8 0 10 4 3 2 12 7 8
RWStructuredBuffer<float> results;

struct Whole : IDifferentiable { float x; float2 y; }
struct Part : IDifferentiable { int tag; Whole whole; no_diff float fixed; }
struct Boxed<T : IDifferentiable, U> : IDifferentiable { T inner; U other; }
struct Late { float x; uint n; }
extension Late : IDifferentiable {}

struct Renamed : IDifferentiable
{
    struct Differential { float slope; }
    [DerivativeMember(Differential.slope)] float height;
}

struct Same<T : IFloat> : IDifferentiable where T.Differential == T
{
    T value;
}

T.Differential twice<T : IDifferentiable>(T.Differential d) { return T.Differential.dadd(d, d); }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    Whole whole = {3, float2(4, 5)};
    Whole sum = Whole.dadd(whole, whole);
    results[0] = sum.x;
    results[1] = sum.y.x;
    results[2] = Part.dzero().whole.x;
    Part.Differential part = {whole};
    results[3] = twice<Part>(part).whole.y.y;
    results[4] = sizeof(Boxed<float, float4>.Differential);
    Part primal = {3, whole, 1};
    results[5] = diffPair(primal).p.tag;
    results[6] = twice<Late>({1}).x;
    results[7] = twice<Renamed>({6}).slope;
    results[8] = detach(DifferentialPair<float>(2, 7)).getDifferential();
    results[9] = twice<Same<float>>({4}).value;
}
