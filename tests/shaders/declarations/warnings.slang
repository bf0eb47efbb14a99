RWStructuredBuffer<int> output;
[deprecated("use another")] int old() { return 1; }
void unwritten(out int result) {} // WARNING E41018

[numthreads(1, 1, 1)]
void main()
{
    int never;
    output[0] = never; // WARNING E41016
    int later;
    for (int i = 0; i < 2; i++) {
        if (i > 0)
            output[1] = later;
        later = i;
    }
    float real = output[2];
    int whole = real; // WARNING E30081
    whole = int(real) + old(); // WARNING E31200
    whole = 2.0;
    whole == 1; // WARNING E30058
    if (whole > 0); // WARNING E20101
}
