enum Fault { bad }
interface IReader { int read(); }

struct Reader : IReader
{
    int read() throws Fault { throw Fault.bad; } // ERROR E38100
}

int wrongIndex(int *pointer) { return pointer[pointer]; } // ERROR E30019
