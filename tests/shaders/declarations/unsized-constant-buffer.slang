struct Tail { int count; float4 items[]; }

ConstantBuffer<Tail> tail; // ERROR E31215
ConstantBuffer<float4[]> items; // ERROR E31215
