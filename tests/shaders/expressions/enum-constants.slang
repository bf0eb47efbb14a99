// EXPECT int: 1 0 1 1 240 1 1 1 1 224 -1
RWStructuredBuffer<int> output;

enum Side { Left = -1, Middle }
enum Mask : uint8_t { Low = 0x0F, High = 0xF0 }
enum Huge : uint64_t { One = 1, Top = 1ull << 63 }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    output[0] = Side.Left < Side.Middle;
    output[1] = Side.Left >= Side.Middle;
    output[2] = Side.Left.lessThan(Side.Middle);
    output[3] = ~Mask.Low == Mask.High;
    output[4] = int(~Mask.Low);
    output[5] = Mask(0x10F) == Mask.Low;
    output[6] = Side(0xFFFFFFFFu) == Side.Left;
    output[7] = Huge.One < Huge.Top;
    output[8] = Mask.Low.bitNot() == Mask.High;
    output[9] = int(Mask.High.shl(1));
    output[10] = int(Side.Left.shr(1));
}
