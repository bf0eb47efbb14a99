import glsl;

// A block needs no ';' before the next declaration.
buffer Values { int first; }
int twice(int x) { return 2 * x; }

void main()
{
    readonly int copy = twice(first); // ERROR E31201
}
