#!/usr/bin/env python3
"""Times shc's whole process beside programs that do the least that it could."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from run import ROOT, program

QUIET = [(os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]


def microseconds(words: list[str]) -> float:
    """Without `subprocess`, which takes about as long as these programs do."""
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(words[0], words, {}, file_actions=QUIET), 0)
    elapsed = time.perf_counter() - start
    if status:
        raise SystemExit(f"failed: {' '.join(words)}")
    return elapsed * 1e6


def compare(
    title: str, rounds: int, output: Path, commands: dict[str, list[str]], goal: str
) -> None:
    """The first command is the floor. `{}` in a word becomes the number of the round."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for number in range(rounds):
        for name, words in commands.items():
            output.unlink(missing_ok=True)
            times[name].append(microseconds([word.replace("{}", str(number)) for word in words]))
    floor = next(iter(times.values()))
    print(f"{title:44}   least, us        median, us       goal: {goal}")
    for name, samples in times.items():
        figures = [
            (pick(samples), pick(samples) / pick(floor)) for pick in (min, statistics.median)
        ]
        print(f"  {name:42}", *(f"{spent:7.0f} {ratio:5.2f}x   " for spent, ratio in figures))


def compile_c(source: Path, executable: Path) -> str:
    subprocess.run([os.environ.get("CC", "cc"), "-O2", source, "-o", executable], check=True)
    return str(executable)


def time_smallest(options: argparse.Namespace, scratch: Path) -> None:
    (scratch / "empty.c").write_text("int main(void) { return 0; }\n")
    shc = [
        options.shc,
        str(ROOT / "examples/store.slang"),
        "-target",
        "spirv",
        "-o",
        f"{scratch}/out.spv",
    ]
    commands = {
        "an empty C program": [compile_c(scratch / "empty.c", scratch / "empty")],
        "shc, empty store": [*shc, "-cache-dir", f"{scratch}/new{{}}"],
        "shc, warm store": [*shc, "-cache-dir", f"{scratch}/new{{}}"],
        "shc, no store": [*shc, "-no-cache"],
    }
    compare("The smallest shader", options.rounds, scratch / "out.spv", commands, "2x")


def time_warm(options: argparse.Namespace, scratch: Path) -> None:
    shc = [options.shc, *options.shader, "-target", "spirv", "-cache-dir", f"{scratch}/warm"]
    microseconds([*shc, "-o", f"{scratch}/cached.spv", "-depfile", f"{scratch}/sources.d"])
    sources = (scratch / "sources.d").read_text().split()[1:]
    floor = compile_c(ROOT / "bench/copy_floor.c", scratch / "copy-floor")
    commands = {
        "read, hash and write": [floor, f"{scratch}/cached.spv", f"{scratch}/out.spv", *sources],
        "shc, warm store": [*shc, "-o", f"{scratch}/out.spv"],
    }
    compare(Path(options.shader[0]).name, options.rounds, scratch / "out.spv", commands, "1.5x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shc", type=program, default=str(ROOT / "build/shc"), help="a release build")
    add("--rounds", type=int, default=200, help="runs of each program, in turns")
    add("shader", nargs=argparse.REMAINDER, help="a large source and its flags, to time when warm")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        time_smallest(options, Path(temporary))
        if options.shader:
            time_warm(options, Path(temporary))


if __name__ == "__main__":
    main()
