//// Selecting 'none', and logic on integer vectors
// EXPECT int: 4 1 0
MAIN
{
    result[0] = select(id.x == 0, 4, none).value;
    int3 a = int3(1, 0, 2);
    result[1] = a.and(a).z;
    result[2] = a.or(a).y;
}

//// The value is read only
void f()
{
    Optional<int> t;
    t.value = 1; // ERROR E30011
}

//// An optional is not its value
void f()
{
    Optional<int> t = none;
    int x = t; // ERROR E30019
}

//// The name exists only where there is a value
void f(Optional<int> p)
{
    if (let x = p) {}
    else { int y = x; } // ERROR E30015
}

//// An optional pointer is as large as a pointer
// EXPECT int: 8 12 1 24 0 1 0 16
struct Link { Optional<int*> next; int key; }
[noinline] Optional<int*> at(uint address) { if (address == 0) return none; return (int*)uint64_t(address); }
bool has<T>(Optional<T> maybe) { return maybe != none; }
MAIN
{
    result[0] = sizeof(Optional<int*>);
    result[1] = sizeof(Link);
    Link links[2] = {};
    links[id.x].next = at(id.x + 24);
    result[2] = links[0].next.hasValue;
    if (let pointer = links[0].next)
        result[3] = int(uint64_t(pointer));
    result[4] = has(links[1].next);
    Optional<int*> changing = at(id.x + 8);
    result[5] = changing.hasValue;
    changing = at(id.x);
    result[6] = changing.hasValue;
    changing = (int*)uint64_t(16);
    result[7] = int(uint64_t(changing.value));
}

//// An optional of an associated type that may be a pointer
// EXPECT int: 1 0 1
interface ISource { associatedtype Item; Optional<Item> take(bool some); }
struct Far : ISource { typealias Item = int*; Optional<int*> take(bool some) { if (some) return (int*)uint64_t(8); return none; } }
struct Near : ISource { typealias Item = int; Optional<int> take(bool some) { return 3; } }
ISource source(uint which) { if (which == 0) return Far(); return Near(); }
MAIN
{
    result[0] = source(id.x).take(id.x == 0).hasValue;
    result[1] = source(id.x).take(id.x == 1).hasValue;
    result[2] = source(id.x + 1).take(false).hasValue;
}

//// The value of what is always 'none'
int f(bool wanted)
{
    Optional<int> nothing = none;
    Optional<int> tested = none;
    if (tested.hasValue)
        return tested.value;
    return wanted ? nothing.value : 0; // ERROR E41027
}

//// A struct cannot hold an optional of itself
struct Chain { Optional<Chain> next; } // ERROR E39998
