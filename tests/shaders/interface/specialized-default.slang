[vk::constant_id(0)] const int first = 4;
[vk::constant_id(1)] const int second = first * 2; // ERROR E39997
RWStructuredBuffer<int> output;
[shader("compute")] void main() { output[0] = second; }
