typedef row_major float2x3 Rows;
typedef Optional<Rows> MaybeRows;
interface IPose { associatedtype Matrix; }
struct Pose : IPose { typealias Matrix = Rows; } // ERROR E99999
struct Defaulted<T = Rows> { T held; } // ERROR E99999
struct Frame<let order : int>
{
    MaybeRows previous; // ERROR E99999
    Tuple<Rows, vector<int, 2>> tagged; // ERROR E99999
    matrix<float, 2, 3, order> chosen; // ERROR E99999
}
StructuredBuffer<Optional<Rows>> optionals; // ERROR E99999
ParameterBlock<Rows> block; // ERROR E99999
RWByteAddressBuffer bytes;
static MaybeRows unstored;

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    MaybeRows local = none;
    bytes.Store(0, bytes.Load<MaybeRows>(32).hasValue); // ERROR E99999
    bytes.Store(0, bytes.LoadByteOffset<Rows>(32)); // ERROR E99999
}
