// INPUT storage float 0 1: 1 2 3 4
// INPUT storage float 0 2: 1 2 3 4
// INPUT storage float 0 3: 0 0 0 0
// INPUT storage int 0 4: 0
// INPUT uniform float 0 5: 1 2 0 0 3 4 0 0
// EXPECT float: 1 2 3 4  1 2 3 4  1 3 2 4  1 2 3 4  1 2 3 4  1 2 3 4  1 2 3 4  1 2 3 4
// EXPECT float: 2 3 2 2 2
// EXPECT float 0 3: 1 2 3 4
RWByteAddressBuffer result;
ByteAddressBuffer bytes;

typedef row_major float2x2 Rows;
StructuredBuffer<Rows> rows;
[vk::binding(3)] AppendStructuredBuffer<Rows> appended;
struct Pose { row_major float2x2 turn; Rows steps[2]; }

void put(uint at, Rows value) { result.Store(at, value); }

[shader("compute")] [numthreads(1, 1, 1)]
void main(ConstantBuffer<Rows> constant)
{
    float2x2 plain = float2x2(1, 2, 3, 4);
    Pose pose = { plain, { plain, plain } };
    var inferred = pose.turn;
    float2x2 copied = pose.turn;
    result.Store(0, pose.turn);
    result.Store(16, inferred);
    result.Store(32, copied);
    result.Store(48, pose.steps[1]);
    result.Store<Rows>(64, plain);
    result.Store(80, rows[0]);
    result.Store(96, reinterpret<float4>(pose.turn));
    put(112, plain);
    result.Store(128, bytes.Load<Rows>(0)[0][1]);
    result.Store(132, bytes.Load<float2x2>(0)[0][1]);
    result.Store(136, reinterpret<Rows>(float4(1, 2, 3, 4))[0][1]);
    result.Store(140, bytes.LoadAligned<Rows[1]>(0)[0][0][1]);
    result.Store(144, constant[0][1]);
    appended.Append(plain);
}
