"""The `shc` fixture: runs the compiler, and the shaders that it makes, in a scratch folder."""

import os
import struct
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("SHC_BUILD", ROOT / "build")).resolve()
FORMATS = {"int": "i", "uint": "I", "float": "f", "half": "e", "double": "d", "int64": "q"}


@dataclass
class Buffer:
    type: str
    values: list
    kind: str = "storage"
    set: int = 0
    binding: int = 0

    @property
    def format(self):
        return f"<{len(self.values)}{FORMATS[self.type]}"


class Compiler:
    def __init__(self, folder):
        self.folder = folder
        self.program = BUILD / "shc"
        self.environment = {**os.environ, "SHC_CACHE_DIR": str(folder / "cache")}

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def execute(self, *command):
        return subprocess.run(
            [str(word) for word in command],
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
        )

    def attempt(self, *arguments):
        """Runs shc, which may fail but must not crash."""
        result = self.execute(self.program, *arguments)
        assert result.returncode in (0, 1), result.stderr
        return result

    def __call__(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result

    def spirv(self, *arguments):
        """Compiles to valid SPIR-V, and returns the file."""
        path = self.folder / "out.spv"
        self(*arguments, "-validate-ir", "-target", "spirv", "-o", path)
        result = self.execute(
            "spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", path
        )
        assert result.returncode == 0, result.stderr + result.stdout
        return path

    def dispatch(self, shader, buffers):
        """Runs one group, and returns the final values of each buffer."""
        words = []
        for index, buffer in enumerate(buffers):
            path = self.write(f"buffer{index}", struct.pack(buffer.format, *buffer.values))
            words += [buffer.kind, buffer.set, buffer.binding, path]
        result = self.execute(BUILD / "tests/dispatch", shader, *words)
        if result.returncode == 77:
            pytest.skip(result.stderr.strip())
        assert result.returncode == 0, result.stderr
        return [
            list(struct.unpack(buffer.format, (self.folder / f"buffer{index}").read_bytes()))
            for index, buffer in enumerate(buffers)
        ]

    def results(self, *arguments, type="int", count=1):
        """Compiles and runs a shader whose only buffer is at set 0, binding 0."""
        return self.dispatch(self.spirv(*arguments), [Buffer(type, [0] * count)])[0]


@pytest.fixture
def shc(tmp_path):
    return Compiler(tmp_path)
