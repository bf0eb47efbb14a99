#!/usr/bin/env python3
"""Compares the code of shc and slangc on a GPU. `build` needs no GPU, and `time` no compiler."""

import argparse
import os
import random
import re
import subprocess
import sys
from array import array
from dataclasses import dataclass
from pathlib import Path

from cuda import Device

HERE = Path(__file__).resolve().parent
COUNT = 1 << 22
GROUPS = {"material": 4096, "network": 1024, "blur": 16384, "reduction": 4096, "march": 4096}
TOLERANCE = 2e-3
# A ray that grazes an edge may hit or miss on a difference in rounding.
MOST_OUTLIERS = {"march": 1e-3}


@dataclass(frozen=True)
class Run:
    milliseconds: float
    output: bytes


def execute(*command: object) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, capture_output=True, text=True, check=False)
    if result.returncode:
        sys.exit(f"{' '.join(words)} failed:\n{result.stdout}{result.stderr}")
    return result.stdout + result.stderr


def resources(ptx: Path, architecture: str) -> str:
    report = execute("ptxas", "-v", f"-arch={architecture}", ptx, "-o", os.devnull)
    stack = sum(map(int, re.findall(r"(\d+) bytes stack frame", report)))
    registers = max(map(int, re.findall(r"Used (\d+) registers", report)))
    return f"{stack:6} {registers:9}"


def build(options: argparse.Namespace) -> int:
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    execute("cc", "-O1", HERE / "time_vulkan.c", "-lvulkan", "-o", folder / "time_vulkan")
    print(f"{'':10} {'shc':>16} {'slangc':>16}\n{'kernel':10}" + "  stack registers" * 2)
    for kernel in options.kernels:
        source = [HERE / f"{kernel}.slang", "-entry", "run"]
        ours, theirs = folder / f"{kernel}-shc", folder / f"{kernel}-slangc"
        execute(options.shc, *source, "-target", "spirv", "-o", f"{ours}.spv")
        execute(options.shc, *source, "-target", "ptx", "-o", f"{ours}.ptx")
        execute(options.slangc, *source, "-target", "ptx", "-o", f"{theirs}.ptx")
        text = theirs.with_suffix(".ptx")
        text.write_bytes(text.read_bytes().rstrip(b"\0"))  # which ptxas refuses
        # Above -O0 slangc runs SPIRV-Tools' optimizer, which not every build of it has.
        execute(options.slangc, *source, "-O0", "-target", "spirv", "-o", f"{theirs}.spv")
        execute(options.spirv_opt, "-O", f"{theirs}.spv", "-o", f"{theirs}-optimized.spv")
        sizes = (resources(stem.with_suffix(".ptx"), options.arch) for stem in (ours, theirs))
        print(f"{kernel:10}", *sizes, flush=True)
    return 0


def run_vulkan(options: argparse.Namespace, kernel: str, groups: int) -> tuple[str, list[Run]]:
    folder = options.folder
    shaders = [folder / f"{kernel}-{name}.spv" for name in ("shc", "slangc", "slangc-optimized")]
    counts = (groups, options.rounds, options.launches)
    lines = execute(folder / "time_vulkan", *counts, folder / "input", *shaders).splitlines()
    runs = []
    for shader, time in zip(shaders, lines[1:], strict=False):
        output = Path(f"{shader}.out")
        runs.append(Run(float(time), output.read_bytes()))
        output.unlink()
    return lines[0], runs


def run_cuda(options: argparse.Namespace, kernel: str, groups: int) -> tuple[str, list[Run]]:
    device = Device((options.folder / "input").read_bytes())
    functions = [device.load(options.folder / f"{kernel}-{name}.ptx") for name in ("shc", "slangc")]
    times = [
        [device.time_round(function, groups, options.launches) for function in functions]
        for _ in range(options.rounds)
    ]
    runs = []
    for index, function in enumerate(functions):
        device.time_round(function, groups, 1)
        runs.append(Run(min(row[index] for row in times), device.read_output()))
    return device.name(), runs


def share_that_differs(ours: bytes, theirs: bytes) -> float:
    """Of the values that are not zero on both sides; all, if there are none."""
    written = differing = 0
    for one, other in zip(array("f", ours), array("f", theirs), strict=True):
        if one or other:
            written += 1
            differing += not abs(one - other) <= TOLERANCE * (1 + abs(other))
    return differing / written if written else 1


def time(options: argparse.Namespace) -> int:
    generator = random.Random(0)
    data = array("f", (generator.random() for _ in range(COUNT)))
    (options.folder / "input").write_bytes(data.tobytes())
    agrees = True
    print("kernel     API        shc ms  slangc ms  ratio  differing  device")
    for api in options.apis:
        for kernel in options.kernels:
            groups = max(1, GROUPS[kernel] // options.shrink)
            device, runs = {"cuda": run_cuda, "vulkan": run_vulkan}[api](options, kernel, groups)
            ours, theirs = runs[0], min(runs[1:], key=lambda run: run.milliseconds)
            share = share_that_differs(ours.output, theirs.output)
            agrees &= share <= MOST_OUTLIERS.get(kernel, 0)
            print(
                f"{kernel:10} {api:7} {ours.milliseconds:9.4f} {theirs.milliseconds:10.4f}"
                f" {ours.milliseconds / theirs.milliseconds:6.3f} {share:10.4%}  {device}",
                flush=True,
            )
    (options.folder / "input").unlink()
    return 0 if agrees else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("step", choices=["build", "time"])
    add("folder", type=lambda path: Path(path).resolve(), help="holds the compiled kernels")
    add("--kernels", nargs="+", choices=list(GROUPS), default=list(GROUPS))
    add("--shc", default=HERE.parent.parent / "build/shc")
    add("--slangc", default=os.environ.get("SLANGC", "slangc"), help="default: $SLANGC")
    add("--spirv-opt", default="spirv-opt", help="one that is recent enough to know Slang")
    add("--arch", default="sm_90", help="for ptxas")
    add("--apis", nargs="+", choices=["cuda", "vulkan"], default=["cuda", "vulkan"])
    add("--rounds", type=int, default=15, help="of each compiler's code; the fastest counts")
    add("--launches", type=int, default=20, help="in each round")
    add("--shrink", type=int, default=1, help="divides the number of groups, for a slow device")
    options = parser.parse_args()
    return build(options) if options.step == "build" else time(options)


if __name__ == "__main__":
    sys.exit(main())
