"""Files as users save them give the same bytes as clean ones, and their paths stay text."""

import json
import os

import pytest
from projects import storing

FILES = {
    "main.slang": storing(
        'part() + ONE + __LINE__ + getStringHash(R"(a\nb)")',
        '// café\nimport part;\n#include "inner/one.h"\n/* a\nblock */',
    ).strip()
    + "\n",
    "part.slang": "int part() { return 6; } // café\n",
    "inner/one.h": "#pragma once\n#ifndef ONE\n#define ONE \\\n 1\n#endif // café\n",
}
SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf16be": lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
    "utf32": lambda text: text.encode("utf-32"),
    "latin1": lambda text: text.encode("latin-1"),
    "no_last_newline": lambda text: text.rstrip().encode(),
    "backslashes": lambda text: text.replace("inner/", "inner\\").encode(),
}
FOLDERS = ["my shaders é 着色", 'a"b\\c', "$(x) #1 %s ??", "ends*", "tab\there"]


def outputs(shc, folder, save=str.encode):
    for name, text in FILES.items():
        shc.write(f"{folder}/{name}", save(text))
    shc(f"{folder}/main.slang", "-o", "out.spv", "-reflection-json", "out.json", "-no-cache")
    return [(shc.folder / name).read_bytes() for name in ("out.spv", "out.json")]


@pytest.mark.parametrize("form", SAVED)
def test_form_changes_nothing(shc, form):
    assert outputs(shc, "saved", SAVED[form]) == outputs(shc, "clean")


@pytest.mark.parametrize("folder", FOLDERS)
def test_path_changes_nothing(shc, folder):
    assert outputs(shc, folder) == outputs(shc, "clean")


def test_utf16_without_a_mark_is_not_guessed(shc):
    result = shc.attempt(shc.write("a.slang", storing(1).encode("utf-16-le")), "-o", "a.spv")
    assert result.returncode == 1 and "byte order mark" in result.stderr


@pytest.mark.parametrize("folder", FOLDERS)
def test_path_stays_text_in_json(shc, folder):
    shc.write(f"{folder}/main.slang", storing(1))
    manifest = {"output": "out", "shaders": [{"file": f"{folder}/main.slang"}]}
    shc("build", shc.write("build.json", json.dumps(manifest)))
    index = json.loads((shc.folder / "out/index.json").read_text())
    assert f"{folder}/main.slang" in index["permutations"][0].values()


@pytest.mark.parametrize("folder", FOLDERS)
def test_path_stays_text_in_generated_source(shc, folder):
    path = f"{folder}/main.slang"
    shc.write(path, storing("getStringHash(__FILE__)"))
    shc(path, "-target", "c", "-g2", "-o", "out.c")
    result = shc.execute("cc", "-std=c11", "-E", "out.c")
    assert (result.returncode, result.stderr) == (0, "")
    assert json.dumps(path, ensure_ascii=False).replace("\\t", "\t") in result.stdout
    expected = shc.results(path)
    shc(path, "-E", "-o", "again.slang")
    assert shc.results("again.slang") == expected


@pytest.mark.parametrize(
    "folder", ["my shaders é 着色", "$(x) #1 %s", "a:b", "a;b;c", "a|b", "a=b"]
)
def test_path_stays_text_in_depfiles(shc, folder):
    outputs(shc, folder)
    shc(f"{folder}/main.slang", "-o", "out.spv", "-depfile", "out.d")
    shc.write("Makefile", "out.spv:\n\t@echo stale\ninclude out.d\n")
    assert shc.execute("make", "-q").returncode == 0
    assert shc.execute("make", "-W", f"{folder}/inner/one.h").stdout == "stale\n"


@pytest.mark.parametrize("name", ["a\nb", "a;b", "a\\"])
def test_a_name_that_make_would_misread_is_refused(shc, name):
    outputs(shc, "src")
    result = shc.attempt("src/main.slang", "-target", "spirv", "-o", name, "-depfile", "out.d")
    assert "a depfile cannot name" in result.stderr and not (shc.folder / "out.d").exists()


def test_a_percent_sign_makes_no_pattern_rule(shc):
    outputs(shc, "src")
    shc("src/main.slang", "-o", "50%.spv", "-depfile", "out.d")
    shc.write("Makefile", "%.spv:\n\t@echo stale\ninclude out.d\n")
    assert shc.execute("make", "-W", "src/inner/one.h", "50%.spv").stdout == "stale\n"


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_shards_merge_whatever_bytes_a_file_name_has(shc, encoding):
    name = "café.h".encode(encoding)
    shc.write(os.fsdecode(name), "")
    entry = b'[shader("compute")] [numthreads(1, 1, 1)] void main() {}'
    shc.write("a.slang", b'#include "' + name + b'"\n' + entry)
    shc.write("m.json", '{"shaders": [{"file": "a.slang"}]}')
    shc("build", "m.json", "--shard", "0/1", "-o", "part")
    shc("merge", "part", "-o", "out")
    assert "café.h" in json.loads((shc.folder / "part/index.json").read_bytes())["shard"]["sources"]
