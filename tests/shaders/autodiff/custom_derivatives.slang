// EXPECT float: 7 5 12 0 4 3 2 1.5 0.5 6 1 -1 0 12
RWStructuredBuffer<float> results;

[ForwardDerivative(sevenfold)] float given<T>(float x, T unused) { return x; }
DifferentialPair<float> sevenfold<T>(DifferentialPair<float> x, T unused) { return diffPair(x.p, 7 * x.d); }

void halve(inout float x) { x /= 2; }
[BackwardDerivativeOf(halve)] void fivefold(inout DifferentialPair<float> x) { updateDiff(x, 5 * x.d); }
[Differentiable] float halved(float x) { halve(x); return x; }

[PrimalSubstitute(smooth)] float rough(float x) { return floor(x); }
[Differentiable] float smooth(float x) { return x * x * x; }

[TreatAsDifferentiable] float flat(float x) { return x * x; }
[Differentiable] float partly(float x) { return x * x + detach(x) + no_diff smooth(x) + flat(x); }

[TreatAsDifferentiable] void triple(inout float x) { x *= 3; }
[Differentiable] float tripled(float x) { triple(x); return x; }

struct Cursor : IDifferentiablePtrType { typealias Differential = Cursor; uint at; }
[BackwardDerivative(scatter)] float read(Cursor cursor, uint i) { return i + 2; }
void scatter(DifferentialPtrPair<Cursor> cursor, uint i, float d) { results[cursor.d.at + i] += d; }
[Differentiable] float product(Cursor cursor) { return read(cursor, 0) * read(cursor, 1); }

struct Scale : IDifferentiable
{
    float factor;
    [Differentiable] float apply(float x) { return factor * x; }
    [Differentiable] [NoDiffThis] float fixed(float x) { return factor * x; }
}
[Differentiable] float both(Scale scale, float x) { return scale.apply(x) + scale.fixed(x) * 2; }

[Differentiable] float swapped(Tuple<float, float> pair) { return pair._1 - pair._0; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    results[0] = fwd_diff(given)(diffPair(1.0, 1.0), true).d;
    var x = diffPair(2.0);
    bwd_diff(halved)(x, 1);
    results[1] = x.d;
    results[2] = fwd_diff(rough)(diffPair(2.0, 1.0)).d;
    results[3] = fwd_diff(flat)(diffPair(2.0, 1.0)).d;
    bwd_diff(partly)(x, 1);
    results[4] = x.d;
    bwd_diff(product)(DifferentialPtrPair<Cursor>(Cursor(0), Cursor(5)), 1);
    var scale = diffPair(Scale(0.5));
    x = diffPair(0.5);
    bwd_diff(both)(scale, x, 1);
    results[7] = x.d;
    results[8] = scale.d.factor;
    results[9] = fwd_diff(fwd_diff(smooth))(diffPair(diffPair(1.0, 1.0), diffPair(1.0, 0.0))).d.d;
    results[10] = fwd_diff(clamp)(diffPair(1.0, 1.0), diffPair(0.0), diffPair(1.0)).d;
    results[11] = fwd_diff(swapped)(diffPair(makeTuple(1.0, 2.0), makeTuple(1.0, 0.0))).d;
    bwd_diff(tripled)(x, 1);
    results[12] = x.d;
    results[13] = smooth.fwd_diff(diffPair(2.0, 1.0)).d;
}
