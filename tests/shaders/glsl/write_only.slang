#version 450
writeonly buffer Sink { int sunk; };
buffer Mixed { writeonly int hidden; int plain; } mixed;

void copy()
{
    sunk = mixed.plain;
    mixed.plain = sunk; // ERROR E31201
    mixed.plain = mixed.hidden; // ERROR E31201
}
