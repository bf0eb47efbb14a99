#version 450
readonly buffer Source { int given; };
buffer Mixed { readonly int fixed; } mixed;

void overwrite()
{
    given = 1; // ERROR E30011
    mixed.fixed = 1; // ERROR E30011
}
