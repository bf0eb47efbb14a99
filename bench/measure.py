"""Runs one compiler on one input, and reads its time, timers, memory or instruction count."""

import contextlib
import itertools
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

PROCESS = "process"


class CompileFailed(Exception):
    """Its text is the compiler's first error."""


@dataclass(frozen=True)
class Command:
    words: list[str]
    folder: Path
    store: Path | None = None

    def timed_run(self, *wrapper: str) -> tuple[str, float]:
        """The output and the milliseconds. `subprocess` would add half of a small compile's."""
        words = [*wrapper, *self.words]
        environment = {**os.environ, "SHC_CACHE_DIR": str(self.store or "")}
        # Replacing a file that the other compiler has just written may wait for the disk.
        for option, value in itertools.pairwise(self.words):
            if option in ("-o", "-reflection-json"):
                (self.folder / value).unlink(missing_ok=True)
        with contextlib.chdir(self.folder), open(os.memfd_create("output"), "w+b") as file:
            actions = [(os.POSIX_SPAWN_DUP2, file.fileno(), stream) for stream in (1, 2)]
            start = time.perf_counter()
            _, status = os.waitpid(
                os.posix_spawnp(words[0], words, environment, file_actions=actions), 0
            )
            elapsed = (time.perf_counter() - start) * 1000
            file.seek(0)
            output = file.read().decode(errors="replace")
        if status:
            error = re.search(r"error.*", output)
            reason = error[0] if error else f"exit status {os.waitstatus_to_exitcode(status)}"
            raise CompileFailed(f"{Path(self.words[0]).name}: {reason}")
        return output, elapsed

    def run(self, *wrapper: str) -> str:
        return self.timed_run(*wrapper)[0]

    def milliseconds(self) -> dict[str, float]:
        """The whole process, and each timer that the compiler reports."""
        output, elapsed = self.timed_run()
        timers = re.findall(r"\[\*\]\s+(\w+)\s+\d+\s+([\d.]+)ms", output)
        return {PROCESS: elapsed} | {name: float(value) for name, value in timers}

    def peak_megabytes(self) -> float:
        # A child's peak includes its parent's, so the parent must be smaller than Python.
        return int(self.run("time", "--format=\n%M").split()[-1]) / 1024

    def instructions(self) -> int:
        output = self.run("valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}")
        return int(re.findall(r"Collected : (\d+)", output)[-1])

    def page_faults(self) -> int:
        return int(self.run("time", "--format=\n%R").split()[-1])

    def system_calls(self) -> int:
        output = self.run("strace", "--follow-forks", "--summary-only", "--summary-columns=calls")
        return int(re.findall(r"(\d+) total", output)[-1])
