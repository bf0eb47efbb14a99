"""Keeps what this release writes as test data, which every later release must open and link.

    keep_format.py [BUILD [FOLDER]]

BUILD is build/ by default, and FOLDER is tests/formats/kept/VERSION, which must not exist.
"""

import lzma
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = [
    "driver/driver.h",
    "ir/capabilities/sets.h",
    "ir/layout.h",
    "ir/spirv/assembly.h",
    "serialize/records.h",
    "symbols/derivatives.h",
]
# One member of each enum whose numbers are in files.
STORED_ENUMS = {
    *("NODE_NONE", "IR_NOP", "DECL_STRUCT", "MODIFIER_IN", "CONSTRAINT_CONFORMS", "PACK_FIRST"),
    *("DERIVATIVE_FORWARD", "LOOP_PLAIN", "ACCESS_READ", "SHAPE_1D", "HANDLE_RAY_QUERY"),
    *("RULE_DEFAULT", "RULE_MASK", "ASSEMBLY_INSTRUCTION", "ASSEMBLY_TRUNCATE", "INCLUDE_QUOTED"),
    *("QUERY_IMPORT", "PACK_MODULES", "RECORD_ENTRY", "SHAPE_HAS_TYPE", "ATOM_WORD_COUNT"),
    *("IR_TARGET_SPIRV", "STAGE_VERTEX"),
}
NOT_STORED = re.compile(r"_KIND_COUNT$|^(IR_OP|IR_TARGET|STAGE)_COUNT$|^MODIFIERS_|_SPARE")


def output_of(*command: str | Path, source: str | None = None, folder: Path = ROOT) -> str:
    return subprocess.check_output(command, input=source, text=True, cwd=folder)


def stored_numbers() -> list[str]:
    """A name and its number on each line, as the C compiler sees them."""
    compiler = ["cc", "-x", "c", "-D_GNU_SOURCE", "-Isrc", "-Iinclude", "-I.", "-"]
    includes = "".join(f'#include "{header}"\n' for header in HEADERS)
    declarations = output_of(*compiler, "-E", "-P", source=includes)
    names: list[str] = []
    for body in re.findall(r"\benum\b[\w\s]*\{([^}]*)\}", declarations):
        members = re.findall(r"(?:^|,)\s*(\w+)", body)
        if STORED_ENUMS.intersection(members):
            names += members
    if missing := STORED_ENUMS.difference(names):
        sys.exit(f"no enum has {', '.join(sorted(missing))}")
    lines = [f'printf("{n} %ld\\n", (long){n});' for n in names if not NOT_STORED.search(n)]
    program = f"{includes}#include <stdio.h>\nint main(void) {{ {' '.join(lines)} }}"
    with tempfile.TemporaryDirectory() as folder:
        output_of(*compiler, "-o", f"{folder}/numbers", source=program)
        return output_of(f"{folder}/numbers").splitlines()


def builtin_symbols(build: Path) -> list[str]:
    """A key, a hash of the declaration's shape and a name on each line."""
    lines = output_of(build / "tests/list-builtins").splitlines()
    # These only lend their names to an error, and go as the real ones come.
    lines = [line for line in lines if " __unimplemented." not in line]
    return sorted(lines, key=lambda line: (line.split(" ", 2)[2], line))


def keep(build: Path, folder: Path) -> None:
    sources = folder / "sources"
    shutil.copytree(ROOT / "tests/formats/sources", sources)
    for words in (
        ["library.slang", "-DBUILT=2", "-o", "../library.slang-module"],
        ["program.slang", "-DMARKED=0", "-o", "../program.slang-module"],
        ["precompile", "pack.json", "-o", "../all.shcpack"],
        ["precompile", "client.slang", "../all.shcpack", "-o", "../client.shcpack"],
        ["noise.slang", "-target", "spirv", "-embed-downstream-ir", "-o", "../noise.slang-module"],
    ):
        output_of(build / "shc", *words, "-no-cache", folder=sources)
    atoms = output_of(build / "tests/list-builtins", "atoms")
    (folder / "numbers.txt").write_text("\n".join(stored_numbers()) + "\n" + atoms)
    symbols = "\n".join(builtin_symbols(build)) + "\n"
    (folder / "builtins.txt.xz").write_bytes(lzma.compress(symbols.encode()))


def main(arguments: list[str]) -> None:
    build = Path(arguments[0] if arguments else ROOT / "build").resolve()
    version = output_of(build / "shc", "-version").split()[1]
    folder = Path(arguments[1]) if arguments[1:] else ROOT / "tests/formats/kept" / version
    if folder.exists():
        sys.exit(f"{folder} exists, and what is kept is never written again")
    keep(build, folder.resolve())
    print(folder)


if __name__ == "__main__":
    main(sys.argv[1:])
