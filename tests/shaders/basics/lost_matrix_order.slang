typedef row_major float2x3 Rows;
interface IPose { associatedtype Matrix; }
struct Pose : IPose { typealias Matrix = Rows; } // WARNING E39026
struct Defaulted<T = Rows> { T held; } // WARNING E39026
struct Frame<let order : int>
{
    Optional<Rows> previous; // WARNING E39026
    Tuple<Rows, int> tagged; // WARNING E39026
    matrix<float, 2, 3, order> chosen; // WARNING E39026
}
StructuredBuffer<Optional<Rows>> optionals; // WARNING E39026
ParameterBlock<Rows> block; // WARNING E39026
RWByteAddressBuffer bytes;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    bytes.Store(0, bytes.Load<Rows>(32)[0][1]); // WARNING E39026
}
