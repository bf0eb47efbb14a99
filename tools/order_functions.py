#!/usr/bin/env python3
"""Writes the linker script that puts together the functions that most compiles run.

    order_functions.py RELEASE_SHC > src/cli/order.ld

Each 64 KiB of code that a process touches costs it a page fault. A script that has fallen behind
the source only gives up some of that gain. This needs valgrind.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
# What each adds to those before it goes together.
TIERS = ["store.slang", "gradient_descent.slang"]


def functions_run(shc: str, source: str, scratch: Path) -> set[str]:
    profile = scratch / "profile"
    valgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
    flags = ["-target", "spirv", "-o", f"{scratch}/out.spv", "-cache-dir", f"{scratch}/store"]
    subprocess.run([*valgrind, shc, str(EXAMPLES / source), *flags], check=True)
    return set(re.findall(r"^c?fn=\(\d+\) ([\w.]+)", profile.read_text(), re.MULTILINE))


def section(function: str) -> str:
    """The suffix of a function that the compiler has cloned may differ in another build."""
    name, dot, _ = function.partition(".")
    return f".text.{name}{dot and '.*'}"


def main(shc: str) -> None:
    symbols = subprocess.run(["nm", shc], capture_output=True, text=True, check=True).stdout
    unplaced = set(re.findall(r" [tT] ([\w.]+)", symbols))
    print("/* Written by tools/order_functions.py. */")
    print("SECTIONS { .text.first : {")
    for source in TIERS:
        with tempfile.TemporaryDirectory() as temporary:
            # The second run finds the first's result in the store.
            runs = [functions_run(shc, source, Path(temporary)) for _ in range(2)]
        names = unplaced & set.union(*runs)
        unplaced -= names
        print(textwrap.fill(f"*({' '.join(sorted(set(map(section, names))))})", 100))
    print("} } INSERT BEFORE .text;")


if __name__ == "__main__":
    main(*sys.argv[1:])
