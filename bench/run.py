#!/usr/bin/env python3
"""Times shc beside slangc -O0, in turns, and prints how many times faster and smaller shc is."""

import argparse
import json
import os
import re
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from axes import AXES, SPIRV
from measure import PROCESS, Command, CompileFailed

ROOT = Path(__file__).resolve().parent.parent
INNER = "compileInner"
LINK = "linkAndOptimizeIR"
# Below this, slangc's time is mostly start-up, and the input stays out of the summary.
SUMMARY_MILLISECONDS = 50
# After this long on one input, slangc gets no more rounds, and its memory is not measured.
PATIENCE_MILLISECONDS = 3000
COUNT_HEADINGS = (
    f"{'empty and warm:':21} {'instructions':>25} {'page faults':>25} {'system calls':>25}"
)
HEADINGS = """\
                         slangc ms   command ms     C API ms   whole    link    work    peak MB
input                  whole  inner  empty  warm  empty  warm                          slangc shc\
"""


@dataclass(frozen=True)
class Input:
    name: str
    folder: Path
    arguments: list[str]
    outside_tool: str = ""


@dataclass(frozen=True)
class Result:
    """Times are the least of the rounds, in milliseconds, by timer."""

    name: str
    slangc: dict[str, float]
    empty: dict[str, float]
    warm: dict[str, float]
    library: dict[str, float]
    slangc_megabytes: float
    shc_megabytes: float
    outside_tool: str

    @property
    def work_ratio(self) -> float:
        """slangc without its start-up, against the whole of shc."""
        return self.slangc[INNER] / self.empty[PROCESS]

    def ratio(self, ours: dict[str, float], timer: str) -> str:
        known = ours.get(timer) and self.slangc.get(timer)
        return f"{self.slangc[timer] / ours[timer]:6.0f}x" if known else "      -"

    def __str__(self) -> str:
        library = [
            f"{self.library[s]:6.1f}" if self.library else "     -" for s in ("empty", "warm")
        ]
        return (
            f"{self.name:21} {self.slangc[PROCESS]:6.0f} {self.slangc[INNER]:6.0f}"
            f" {self.empty[PROCESS]:6.1f}{self.warm[PROCESS]:6.1f} {''.join(library)}"
            f" {self.ratio(self.empty, PROCESS)} {self.ratio(self.empty, LINK)}"
            f" {self.work_ratio:6.0f}x {self.slangc_megabytes:6.0f} {self.shc_megabytes:4.1f}"
        )


def generated_inputs(options: argparse.Namespace, scratch: Path) -> Iterator[Input]:
    for name, axis in AXES.items():
        for scale in options.scales:
            folder = scratch / f"{name}-x{scale}"
            if not re.search(options.only, folder.name):
                continue
            folder.mkdir(exist_ok=True)
            for file, text in axis.files(scale).items():
                (folder / file).write_text(text)
            yield Input(folder.name, folder, ["main.slang", *axis.flags], axis.outside_tool)


def listed_inputs(options: argparse.Namespace, scratch: Path) -> Iterator[Input]:
    yield Input("store", scratch, [str(ROOT / "examples/store.slang"), *SPIRV])
    if not options.projects:
        return
    output = ["-target", "spirv", "-o", str(scratch / "out.spv")]
    for line in (options.cases or options.projects / "cases.jsonl").read_text().splitlines():
        case = json.loads(line)
        yield Input(case["name"], options.projects, [case["file"], *case["flags"], *output])


def inputs(options: argparse.Namespace, scratch: Path) -> Iterator[Input]:
    yield from (i for i in listed_inputs(options, scratch) if re.search(options.only, i.name))
    yield from generated_inputs(options, scratch)


def least(samples: list[dict[str, float]]) -> dict[str, float]:
    return {timer: min(sample[timer] for sample in samples) for timer in samples[0]}


def with_empty_store(command: Command, scratch: Path) -> Command:
    store = scratch / "store"
    shutil.rmtree(store, ignore_errors=True)
    return replace(command, store=store)


def time_library(options: argparse.Namespace, job: Input, scratch: Path) -> dict[str, float]:
    """Nothing for a module file, which a link does not write."""
    if "-target" not in job.arguments:
        return {}
    client = str(Path(options.shc).parent / "tests/time-api")
    command = Command([client, str(scratch / "store"), *job.arguments], job.folder)
    return least([with_empty_store(command, scratch).milliseconds() for _ in range(options.rounds)])


def compare(options: argparse.Namespace, job: Input, scratch: Path) -> Result:
    arguments = [*job.arguments, "-report-perf-benchmark"]
    slangc = Command([options.slangc, *arguments, "-O0"], job.folder)
    shc = Command([options.shc, *arguments], job.folder)
    theirs: list[dict[str, float]] = []
    empty, warm = [], []
    peak = 0.0
    for _ in range(options.rounds):
        ours = with_empty_store(shc, scratch)
        empty.append(ours.milliseconds())
        warm.append(ours.milliseconds())
        if sum(times[PROCESS] for times in theirs) < PATIENCE_MILLISECONDS:
            theirs.append(slangc.milliseconds())
    if theirs[0][PROCESS] < PATIENCE_MILLISECONDS:
        peak = slangc.peak_megabytes()
    return Result(
        job.name,
        least(theirs),
        least(empty),
        least(warm),
        time_library(options, job, scratch),
        peak,
        with_empty_store(shc, scratch).peak_megabytes(),
        job.outside_tool,
    )


def count(options: argparse.Namespace, job: Input, scratch: Path) -> str:
    shc = Command([options.shc, *job.arguments], job.folder)
    line = f"{job.name:21}"
    for measure in (Command.instructions, Command.page_faults, Command.system_calls):
        fresh = with_empty_store(shc, scratch)
        line += f" {measure(fresh):13,} {measure(fresh):11,}"
    return line


def summarize_work(title: str, results: list[Result]) -> None:
    if results:
        mean = statistics.geometric_mean(result.work_ratio for result in results)
        worst = min(results, key=lambda result: result.work_ratio)
        print(
            f"work, {title} ({len(results)} inputs):"
            f" geometric mean {mean:.0f}x, worst {worst.work_ratio:.1f}x ({worst.name})"
        )


def summarize_growth(results: list[Result]) -> None:
    by_name = {result.name: result for result in results}
    pairs = [(r, by_name[r.name + "0"]) for r in results if r.name + "0" in by_name]
    if pairs:
        time = max((big.empty[PROCESS] / r.empty[PROCESS], r.name) for r, big in pairs)
        memory = max((big.shc_megabytes / r.shc_megabytes, r.name) for r, big in pairs)
        print(f"at ten times the size: at most {time[0]:.1f}x the time ({time[1]})", end="")
        print(f" and {memory[0]:.1f}x the memory ({memory[1]})")


def summarize(results: list[Result]) -> None:
    large = [result for result in results if result.slangc[INNER] > SUMMARY_MILLISECONDS]
    own = [result for result in large if not result.outside_tool]
    print(f"\nWhere slangc's work exceeds {SUMMARY_MILLISECONDS} ms:")
    summarize_work("all", large)
    summarize_work("without outside tools", own)
    summarize_work("of those, the usual size", [r for r in own if r.name.endswith("-x1")])
    summarize_growth(results)


def program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise argparse.ArgumentTypeError(f"cannot run '{name}'")
    return os.path.abspath(path)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shc", type=program, default=str(ROOT / "build/shc"), help="a release build")
    add("--slangc", type=program, default=os.environ.get("SLANGC"), help="default: $SLANGC")
    add("--only", default="", metavar="REGEX", help="run the inputs whose names match")
    add("--rounds", type=int, default=3, help="runs of each compiler; the fastest counts")
    add("--scales", type=int, nargs="+", default=[1, 10], help="sizes of the generated inputs")
    add("--projects", type=Path, metavar="FOLDER", help="also time real sources under FOLDER")
    add("--cases", type=Path, metavar="FILE", help="their list; default: FOLDER/cases.jsonl")
    add("--instructions", action="store_true", help="count shc's instructions, faults and calls")
    add("--json", type=Path, metavar="FILE", help="also write the results here")
    add("--keep", type=Path, metavar="FOLDER", help="generate the inputs here, and leave them")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not options.instructions and not options.slangc:
        parser.error("name slangc with --slangc or $SLANGC")
    for tool in ["time", *(["valgrind", "strace"] if options.instructions else [])]:
        if not shutil.which(tool):
            parser.error(f"install the '{tool}' package")
    return options


def main() -> int:
    options = parse_options()
    results = []
    failures = 0
    print(COUNT_HEADINGS if options.instructions else HEADINGS)
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        folder = (options.keep or scratch).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for job in inputs(options, folder):
            try:
                if options.instructions:
                    print(count(options, job, scratch), flush=True)
                else:
                    results.append(compare(options, job, scratch))
                    print(results[-1], flush=True)
            except CompileFailed as failure:
                failures += 1
                print(f"{job.name:21} not compiled by {failure}", flush=True)
    if results:
        summarize(results)
    if options.json:
        options.json.write_text(json.dumps([asdict(result) for result in results], indent=1))
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
