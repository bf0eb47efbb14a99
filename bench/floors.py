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
EMPTY_PROGRAM = "int main(void) { return 0; }\n"
COPYING_PROGRAM = """\
// The least that a compiler with a warm cache must do: read and hash its sources, and write its
// output, which this takes from a file that has it.
//
//     copy-floor CACHED OUTPUT SOURCE...
#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char *read_whole(const char *path, size_t *size)
{
    struct stat status;
    int file = open(path, O_RDONLY);
    char *bytes = file >= 0 && !fstat(file, &status) ? malloc((size_t)status.st_size + 1) : NULL;
    if (!bytes || read(file, bytes, (size_t)status.st_size) != status.st_size)
        exit(1);
    close(file);
    *size = (size_t)status.st_size;
    return bytes;
}

int main(int count, char **arguments)
{
    size_t size;
    volatile uint64_t hash = 0;
    for (int i = 3; i < count; i++) {
        char *source = read_whole(arguments[i], &size);
        hash ^= XXH3_128bits(source, size).low64;
        free(source);
    }
    if (count < 3)
        return 1;
    char *code = read_whole(arguments[1], &size);
    int file = open(arguments[2], O_WRONLY | O_CREAT | O_TRUNC, 0666);
    bool is_written = write(file, code, size) == (ssize_t)size && !close(file);
    free(code);
    return !is_written;
}
"""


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


def compile_c(source: str, executable: Path) -> str:
    command = [os.environ.get("CC", "cc"), "-O2", "-x", "c", "-", "-o", str(executable)]
    subprocess.run(command, input=source, text=True, check=True)
    return str(executable)


def time_smallest(options: argparse.Namespace, scratch: Path) -> None:
    shc = [
        options.shc,
        str(ROOT / "examples/store.slang"),
        "-target",
        "spirv",
        "-o",
        f"{scratch}/out.spv",
    ]
    commands = {
        "an empty C program": [compile_c(EMPTY_PROGRAM, scratch / "empty")],
        "shc, empty store": [*shc, "-cache-dir", f"{scratch}/new{{}}"],
        "shc, warm store": [*shc, "-cache-dir", f"{scratch}/new{{}}"],
        "shc, no store": [*shc, "-no-cache"],
    }
    compare("The smallest shader", options.rounds, scratch / "out.spv", commands, "2x")


def time_warm(options: argparse.Namespace, scratch: Path) -> None:
    shc = [options.shc, *options.shader, "-target", "spirv", "-cache-dir", f"{scratch}/warm"]
    microseconds([*shc, "-o", f"{scratch}/cached.spv", "-depfile", f"{scratch}/sources.d"])
    sources = (scratch / "sources.d").read_text().split()[1:]
    floor = compile_c(COPYING_PROGRAM, scratch / "copy-floor")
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
