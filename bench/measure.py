"""Runs one compiler on one input, and reads its time, timers, memory or instruction count."""

import os
import re
import subprocess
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

    def run(self, *wrapper: str) -> str:
        result = subprocess.run(
            [*wrapper, *self.words],
            cwd=self.folder,
            env={**os.environ, "SHC_CACHE_DIR": str(self.store or "")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            check=False,
        )
        if result.returncode:
            error = re.search(r"error.*", result.stdout)
            reason = error[0] if error else f"exit status {result.returncode}"
            raise CompileFailed(f"{Path(self.words[0]).name}: {reason}")
        return result.stdout

    def milliseconds(self) -> dict[str, float]:
        """The whole process, and each timer that the compiler reports."""
        start = time.perf_counter()
        output = self.run()
        elapsed = (time.perf_counter() - start) * 1000
        timers = re.findall(r"\[\*\]\s+(\w+)\s+\d+\s+([\d.]+)ms", output)
        return {PROCESS: elapsed} | {name: float(value) for name, value in timers}

    def peak_megabytes(self) -> float:
        # A child's peak includes its parent's, so the parent must be smaller than Python.
        return int(self.run("time", "--format=\n%M").split()[-1]) / 1024

    def instructions(self) -> int:
        output = self.run("valgrind", "--tool=callgrind", f"--callgrind-out-file={os.devnull}")
        return int(re.findall(r"Collected : (\d+)", output)[-1])
