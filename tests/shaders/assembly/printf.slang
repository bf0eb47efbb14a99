// SPIRV: OpString "%d %f %u %s"
// SPIRV: OpExtInst %void %\d+ 1 %\d+ %int_1 %float_2 %\w+ %\d+
[shader("compute")]
[numthreads(1, 1, 1)]
void main(uint index : SV_GroupIndex)
{
    printf("nothing");
    printf("%d %f %u %s", 1, 2.0, index > 0, "text");
}
