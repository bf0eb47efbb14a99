// A derivative is lost only if it is in the variable on that path, and is wanted afterwards.
RWStructuredBuffer<float> results;

float plain(float x) { return x; }
T same<T>(T x) { return x; }
T cut<T>(no_diff T x) { return x; }
[Differentiable] float fixed(no_diff float x) { return x; }

[Differentiable]
float kept(float x, int mode, out float y)
{
    float a = plain(x);
    results[0] = a;
    a = x;
    y = plain(x);
    y = a;

    float b = 1;
    if (mode == 0)
        b = x;
    else
        results[0] = b;
    switch (mode)
    {
    case 1: b = 2; break;
    default: b = 3;
    }
    if (mode == 2)
    {
        b = x;
        return b;
    }
    float row[2] = {x, 2};
    return plain(b) + plain(row[1]) + fixed(plain(x)) + cut(x);
}

[Differentiable]
float lost(float x, int mode)
{
    float a = 1, b = 1, c = 1, sum = same(x); // ERROR E41020
    for (int i = 0; i < 8; i++)
    {
        sum += plain(a); // ERROR E41020
        a = b;
        b = c;
        c = x;
    }
    float d = 1;
    switch (mode)
    {
    case 0: d = x;
    case 1: results[0] = d; break; // ERROR E41024
    default: results[1] = d;
    }
    float e = x;
    for (int i = 0; i < 2; i++)
    {
        if (mode == i)
            break;
        e = 0;
    }
    return sum + plain(e); // ERROR E41020
}
