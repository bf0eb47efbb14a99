struct Handle { int index; __init(int slot, int bank) { index = slot + bank; } }
struct Ready { int index; __init() { index = 1; } }
struct Material { int flags; Handle albedo; }
struct Table { Handle handles[2]; }
struct Fine { int flags; Ready ready; }

void make()
{
    Material whole = { 1, { 2, 3 } };
    Material part = { 1 }; // ERROR E30500
    Table table = {}; // ERROR E30500
    Handle zero = (Handle)0; // ERROR E39999
    Fine fine = {};
}
