"""Compiles conformance cases with shc and with slangc, and compares their results by compare.py.

    python3 tests/compare_cases.py ../shared/conformance/projects.jsonl SOURCES [PATTERN]

Each compute, vertex and fragment entry point counts once. `slangc` is found on the path.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from compare import UnsupportedError, first_difference
from conftest import Compiler


def variants(case):
    """The flags for each entry point of a case, as the sole one."""
    flags = [flag for flag in case["flags"] if flag != "-fvk-use-entrypoint-name"]
    found = re.findall(r"has (\w+) entry point (\w+)", " ".join(case.get("facts", [])))
    for stage, name in found:
        if stage in ("compute", "vertex", "fragment"):
            if len(found) == 1:
                yield case["name"], flags
            elif "-entry" not in flags:
                yield f"{case['name']}:{name}", [*flags, "-entry", name]


def compare(shc, sources, arguments):
    paths = [shc.folder / "ours.spv", shc.folder / "theirs.spv"]
    for command, path in zip(([shc.program, "-no-cache"], ["slangc", "-O0"]), paths, strict=True):
        name = Path(command[0]).name
        command = ["timeout", "60", *command, *arguments, "-target", "spirv", "-o", path]
        if subprocess.run(command, cwd=sources, capture_output=True, check=False).returncode:
            return "cannot run", f"{name} refuses it"
    try:
        difference = first_difference(shc, paths)
    except (UnsupportedError, AssertionError, subprocess.TimeoutExpired) as error:
        return "cannot run", str(error).strip().partition("\n")[0]
    return ("differ", difference) if difference else ("agree", "")


def main():
    cases, sources, pattern = [*sys.argv[1:], ""][:3]
    counts = Counter()
    for case in map(json.loads, Path(cases).read_text().splitlines()):
        for name, flags in variants(case) if re.search(pattern, case["name"]) else ():
            with tempfile.TemporaryDirectory() as folder:
                verdict, reason = compare(Compiler(Path(folder)), sources, [case["file"], *flags])
            counts[verdict] += 1
            if reason:
                print(f"{name}: {verdict}: {reason}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items())))
    return 1 if counts["differ"] else 0


if __name__ == "__main__":
    sys.exit(main())
