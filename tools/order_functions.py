#!/usr/bin/env python3
"""Writes the linker script that puts together the functions that every compile runs.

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

SMALLEST = Path(__file__).resolve().parent.parent / "examples/store.slang"


def functions_run(shc: str, scratch: Path) -> set[str]:
    profile = scratch / "profile"
    valgrind = ["valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={profile}"]
    flags = ["-target", "spirv", "-o", f"{scratch}/out.spv", "-cache-dir", f"{scratch}/store"]
    subprocess.run([*valgrind, shc, str(SMALLEST), *flags], check=True)
    return set(re.findall(r"^c?fn=\(\d+\) (\w+)", profile.read_text(), re.MULTILINE))


def main(shc: str) -> None:
    symbols = subprocess.run(["nm", shc], capture_output=True, text=True, check=True).stdout
    own = set(re.findall(r" [tT] (\w+)", symbols))
    with tempfile.TemporaryDirectory() as temporary:
        # The second run finds the first's result in the store.
        names = own & (functions_run(shc, Path(temporary)) | functions_run(shc, Path(temporary)))
    sections = " ".join(f".text.{name} .text.{name}.*" for name in sorted(names))
    print("/* Written by tools/order_functions.py. */")
    print("SECTIONS { .text.first : { *(")
    print(textwrap.fill(sections, 100))
    print(") } } INSERT BEFORE .text;")


if __name__ == "__main__":
    main(*sys.argv[1:])
