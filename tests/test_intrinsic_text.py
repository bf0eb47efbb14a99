"""`__intrinsic_asm`, `__requirePrelude` and `__target_intrinsic` in C++, which is built and run."""

SOURCE = r"""
__target_intrinsic(cpp, "std::array<$0, $1>")
struct Row<T, let N : int>
{
    uint size() { __intrinsic_asm ".size"; }
}

Row<T, N> makeRow<T, let N : int>()
{
    __requirePrelude("#include <array>");
    __intrinsic_asm "$TR()";
}

void report(int a, int b)
{
    __requirePrelude("#include <cstdio>");
    __intrinsic_asm R"(printf("$$%d,%d ", $*0))";
}

int measure<T : __BuiltinType, let N : int>(vector<T, N> v)
{
    __requirePrelude("#include <cstdio>");
    __intrinsic_asm "int(sizeof($S0) * 1000 + $N0 * 100 + $G1 * 10 + sizeof($[0]))", int16_t;
}

void set(out int x, int value) { __intrinsic_asm "(*$0 = $T1($1))"; }

__target_intrinsic(cpp, "$P_sqrt($0)")
__target_intrinsic(cuda, "elsewhere")
float root(float x);

int where()
{
    __target_switch
    {
    case cuda: return 1;
    case cpp: return 2;
    default: return 3;
    }
}

[shader("compute")] [numthreads(1, 1, 1)]
void run()
{
    int x;
    set(x, 7);
    report(x, makeRow<float, 5>().size());
    report(measure(double3(0)), int(root(float(x) * 7)));
    report(where(), 0);
}
"""

HOST = """
#include "out.cpp"
int main()
{
    unsigned groups[6] = {0, 0, 0, 1, 1, 1};
    reinterpret_cast<void (*)(void *, void *, void *)>(run)(groups, nullptr, nullptr);
}
"""


def test_text_becomes_part_of_the_program(shc):
    shc(shc.write("a.slang", SOURCE), "-o", "out.cpp")
    assert (shc.folder / "out.cpp").read_text().count("#include <cstdio>") == 1
    built = shc.execute("c++", shc.write("host.cpp", HOST), "-o", "host")
    assert built.returncode == 0, built.stderr
    assert shc.execute(shc.folder / "host").stdout == "$7,5 $8332,7 $2,0 "


def test_each_target_takes_its_own_text(shc):
    assert "elsewhere(" in shc(shc.write("a.slang", SOURCE), "-target", "cuda").stdout


def test_spirv_refuses_it(shc):
    result = shc.attempt(shc.write("a.slang", SOURCE), "-o", "out.spv")
    assert "error[E36107]: '__intrinsic_asm' is for C, C++ and CUDA" in result.stderr
