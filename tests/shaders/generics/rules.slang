struct Scaled<let Factor : float> {} // ERROR E31200
struct Trailing<each T, U> {} // ERROR E31200
struct Sized<N : int> {} // ERROR E31200
extension<T> int {} // ERROR E31200

interface IGreeter
{
    int greet() { return 0; }
    static int count();
}

struct Greeter : IGreeter
{
    int greet() { return 1; } // ERROR E31200
    int count() { return 1; } // ERROR E38100
}

void fill(out float value) { value = 0; }

void misuse(double wide, Greeter greeter)
{
    fill(wide); // ERROR E39999
    greeter->greet(); // ERROR E30027
}
