#!/usr/bin/env python3
"""Prints how compile time grows with four kinds of size: `bench/growth.py build/shc`.

Each program is compiled at a quarter of its size and at its full size, so linear growth is 4x.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from axes import AXES, SPIRV, each, shader


def overload_set(size: int) -> str:
    return shader(
        each(size, lambda i: f"struct S{i} {{ float k; }} float f(S{i} s) {{ return s.k + {i}; }}"),
        each(size, lambda i: f"x = f(S{i}(x));"),
    )


def constrained_overloads(size: int) -> str:
    def one(i: int) -> str:
        return f"""interface I{i} {{ float m(); }}
struct S{i} : I{i} {{ float k; float m() {{ return k + {i}; }} }}
float f<T : I{i}>(T t) {{ return t.m(); }}"""

    return shader(each(size, one), each(size, lambda i: f"x = f(S{i}(x));"))


def interface_ladder(size: int) -> str:
    def step(i: int) -> str:
        return f"""interface I{i + 1} : I{i} {{ float m{i}(); }}
float g{i + 1}<T : I{i + 1}>(T t) {{ return g{i}(t) + t.m{i}(); }}"""

    methods = each(size, lambda i: f"float m{i}() {{ return k * {i}; }}")
    return shader(
        "interface I0 {} float g0<T : I0>(T t) { return 0; }\n"
        f"{each(size, step)}struct S : I{size} {{ float k; {methods}}}",
        f"x = g{size}(S(x));",
    )


PROGRAMS: list[tuple[str, Callable[[int], str], int]] = [
    ("nested generics", AXES["nested-generics"].generate, 100),
    ("interface depth", AXES["deep-interfaces"].generate, 500),
    ("interface depth, a generic at each level", interface_ladder, 500),
    ("overloads of one name", overload_set, 5000),
    ("overloads that differ in a constraint", constrained_overloads, 5000),
    ("conformers", AXES["conformances"].generate, 5000),
    ("conformers, dispatched", AXES["dynamic-dispatch"].generate, 5000),
]


def best_milliseconds(compiler: Path, text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "main.slang").write_text(text)
        times = []
        for _ in range(5):
            start = time.perf_counter()
            subprocess.run([compiler, "-no-cache", "main.slang", *SPIRV], cwd=folder, check=True)
            times.append(1000 * (time.perf_counter() - start))
    return min(times)


def main() -> None:
    compiler = Path(sys.argv[1]).resolve()
    for name, generate, size in PROGRAMS:
        small, large = (best_milliseconds(compiler, generate(n)) for n in (size // 4, size))
        print(f"{name:42} {size:5}: {small:6.1f} ms, {large:6.1f} ms, {large / small:.1f}x")


if __name__ == "__main__":
    main()
