"""seeds.py SHC FOLDER: writes a first corpus for each fuzz target, from the project's tests."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS))
import projects  # noqa: E402
import test_language  # noqa: E402


def joined(main, others):
    """The format is described in harness.h."""
    return main + b"".join(b"\n//// %s\n%s" % (name.encode(), data) for name, data in others)


def uncommented(path):
    return re.sub(rb"[ \t]*//.*", b"", path.read_bytes())


def made(shc, output, *arguments):
    done = subprocess.run([shc, *arguments, "-no-cache", "-o", output], capture_output=True)
    return [] if done.returncode else [(output.name, output.read_bytes())]


def shader_seeds(shc, scratch, path):
    text = uncommented(path)
    libraries = [
        (str(library.relative_to(path.parent)), library)
        for library in sorted(path.parent.glob("lib/**/*"))
        if library.is_file() and library.stem.encode() in text
    ]
    sources = [
        (name if name.encode() in text else file.name, uncommented(file))
        for name, file in libraries
    ]
    for target in ("parser", "checker"):
        yield target, joined(text, sources)
    if b"#" in text:
        yield "preprocessor", joined(path.read_bytes(), sources)
    module = made(shc, scratch / "program.slang-module", path)
    if module and not libraries:
        yield "image", joined(b"", module)
    # The declarations become a module, which the rest imports.
    head, mark, tail = text.partition(b"[shader(")
    (scratch / "part.slang").write_bytes(head)
    module = made(shc, scratch / "part.slang-module", scratch / "part.slang")
    if module and mark:
        yield "image", joined(b"import part;\n" + mark + tail, module)


def standalone_seeds(shc, scratch, text):
    path = scratch / "whole.slang"
    path.write_text(text)
    return shader_seeds(shc, scratch, path)


def with_shapes(path):
    """A test of interface values, with the library that most of them import put in."""
    shapes = (path.parent / "lib/shapes.slang").read_text()
    return path.read_text().replace("import lib.shapes;", shapes).replace("public ", "")


def with_curves(path):
    """A test of differentiable interface values, with its includes put in; else nothing."""
    text = path.read_text()
    if "lib/curves" not in text:
        return ""
    for name in ("lib/curves.slangh", "output.slangh"):
        included = (path.parent / "lib" / Path(name).name).read_text()
        text = text.replace(f'#include "{name}"', included)
    return text


def project_seeds(shc, scratch):
    folder = scratch / "project"
    folder.mkdir()
    main = projects.storing(
        "Layered<Gold, Glass>.shine(kBase)", "import shading; import gold; import glass;"
    )
    for name, text in {**projects.FILES, "program.slang": main}.items():
        (folder / name).write_text(text)
    pack = made(shc, scratch / "all.shcpack", "precompile", folder)
    yield "image", joined(b"", pack)
    yield "image", joined(b"import program;", pack)
    for encoding in ("utf-8", "utf-16"):
        yield "manifest", json.dumps(projects.MANIFEST).encode(encoding)
    for page in (TESTS.parent / "docs").glob("*.md"):
        for example in re.findall(rb"```json\n(.*?)```", page.read_bytes(), re.DOTALL):
            yield "manifest", example


def main(shc, corpus):
    with tempfile.TemporaryDirectory() as folder:
        seeds = list(project_seeds(shc, Path(folder)))
        seeds += [("image", path.read_bytes()) for path in TESTS.glob("fuzz/findings/*.image")]
        for path in sorted([*TESTS.glob("shaders/*/*.*"), *TESTS.glob("fuzz/findings/*.slang")]):
            seeds += shader_seeds(shc, Path(folder), path)
        programs = [test_language.expand(case.values[0]) for case in test_language.PROGRAMS]
        programs += map(with_shapes, sorted(TESTS.glob("shaders/dynamic/*.slang")))
        programs += map(with_curves, sorted(TESTS.glob("shaders/autodiff/*.slang")))
        for text in programs:
            if "EXPECT" in text and "import " not in text:
                seeds += standalone_seeds(shc, Path(folder), text)
    for index, (target, data) in enumerate(seeds):
        (corpus / target).mkdir(parents=True, exist_ok=True)
        (corpus / target / f"seed{index}").write_bytes(data)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
