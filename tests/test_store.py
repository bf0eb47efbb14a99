"""The store saves work, never changes a result, and never fails a compile."""

import os
import re
import stat

import pytest
from projects import counts, edit, storing, work

COMPILE = ("main.slang", "-I", "lib", "-o", "out.spv")


@pytest.fixture
def project(shc):
    shc.write("main.slang", storing("twice(kSize) + OFFSET", 'import sums;\n#include "offset.h"'))
    shc.write("lib/offset.h", "#define OFFSET 1000\n")
    shc.write(
        "lib/sums.slang",
        """
        #ifndef SIZE
        #define SIZE 4
        #endif
        static const int kSize = SIZE;
        int twice(int x) { return x * 2; }
        int other(int x) { return x * 5; }
        """,
    )
    assert work(shc, *COMPILE) == (2, 1)
    return shc


def value(shc, *flags):
    shc(*COMPILE, *flags)
    cached = (shc.folder / "out.spv").read_bytes()
    shc(*COMPILE, *flags, "-no-cache")
    assert cached == (shc.folder / "out.spv").read_bytes()
    return shc.results("main.slang", "-I", "lib", *flags)[0]


def test_second_compile_does_nothing(project):
    found = counts(project, *COMPILE)
    assert (found["modules_compiled"], found["modules_from_cache"]) == (0, 2)
    assert (found["links"], found["links_from_cache"]) == (0, 1)
    assert work(project, *COMPILE, "-no-cache") == (2, 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "redone", "result"),
    [
        ("lib/sums.slang", "int twice", "// A comment\nint twice", (1, 0), 1008),
        ("lib/sums.slang", "x * 5", "x * 6", (1, 0), 1008),
        ("lib/sums.slang", "int other", "int third() { return 3; }\nint other", (1, 0), 1008),
        ("lib/sums.slang", "x * 2", "x * 3", (1, 1), 1012),
        ("lib/sums.slang", "SIZE 4", "SIZE 5", (2, 1), 1010),
        ("lib/sums.slang", "int twice(int x)", "int twice(int x, int y = 0)", (2, 1), 1008),
        ("lib/offset.h", "1000", "2000", (1, 1), 2008),
    ],
)
def test_edit_redoes_only_what_used_it(project, file, old, new, redone, result):
    before = os.stat(project.folder / file)
    edit(project, file, old, new)
    os.utime(project.folder / file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert work(project, *COMPILE) == redone
    assert value(project) == result


def test_new_overload_is_seen(project):
    edit(project, "main.slang", "twice(kSize)", "twice(uint(kSize))")
    assert value(project) == 1008
    edit(project, "lib/sums.slang", "int other", "int twice(uint x) { return 1; }\nint other")
    assert value(project) == 1001


def test_unused_parameter_of_an_import_moves_bindings(project):
    before = (project.folder / "out.spv").read_bytes()
    edit(project, "lib/sums.slang", "int other", "[[vk::binding(0)]] Texture2D map;\nint other")
    project(*COMPILE)
    assert (project.folder / "out.spv").read_bytes() != before


def test_new_files_shadow_old_ones(project):
    project.write("offset.h", "#define OFFSET 3000\n")
    assert value(project) == 3008
    project.write("sums.slang", "static const int kSize = 1; int twice(int x) { return x; }")
    assert value(project) == 3001


def test_only_macros_that_are_read_count(project):
    assert work(project, *COMPILE, "-DUNREAD=1") == (0, 0)
    assert work(project, *COMPILE, "-DSIZE=7") == (2, 1)
    assert work(project, *COMPILE, "-DSIZE=8") == (2, 1)
    for flags in (["-DSIZE=7", "-DUNREAD"], [], ["-DSIZE=8"]):
        assert work(project, *COMPILE, *flags) == (0, 0)
    assert value(project, "-DSIZE=7") == 1014


def test_warnings_are_replayed(project):
    edit(project, "lib/sums.slang", "#ifndef", "#warning from the import\n#ifndef")
    edit(project, "main.slang", "import sums;", "import sums;\n#warning from main")
    first = project(*COMPILE).stderr
    assert first.count("#warning: from") == 2
    assert sorted(project(*COMPILE).stderr.splitlines()) == sorted(first.splitlines())
    assert project.attempt(*COMPILE, "-warnings-as-errors", "all").returncode == 1
    assert project(*COMPILE, "-warnings-disable", "15901").stderr == ""


def test_debug_information_follows_moved_lines(project):
    project(*COMPILE, "-g1")
    edit(project, "lib/sums.slang", "int twice", "\n\nint twice")
    assert value(project, "-g1") == 1008


SAMPLES = {
    "-with": ["sums"], "-entry": ["main"], "-stage": ["compute"], "-profile": ["spirv_1_4"],
    "-capability": ["spirv_1_6"], "-lang": ["slang"], "-std": ["legacy"], "-O": [],
    "-fp-mode": ["precise"], "-floating-point-mode": ["precise"],
}  # fmt: skip
# What these do is recorded with the result, or is about the files to write.
OUTSIDE_THE_KEY = {
    "-I", "-D", "-r", "-module-name", "-E", "-output-preprocessor", "-o", "-target",
    "-separate-debug-info-output", "-embed-downstream-ir", "-source-embed-style",
    "-source-embed-name", "-source-embed-language",
}  # fmt: skip


def test_every_option_that_can_change_code_changes_the_key(project):
    listed = project("-help").stdout.split("Reports and the cache:")[0]
    options = re.findall(r"^  (-\S+)(.*)$", listed, re.MULTILINE)
    assert len(options) > 30
    for name, values in options:
        if name not in OUTSIDE_THE_KEY:
            words = SAMPLES.get(name, ["1"] * len(values.split()))
            result = project.attempt(*COMPILE, name, *words, "-stats-json", "-")
            assert result.returncode or '"links": 1' in result.stdout, name


def test_eviction_keeps_what_is_used(project):
    project.environment["SHC_CACHE_SIZE"] = "200K"
    for size in range(100, 160):
        project(*COMPILE, f"-DSIZE={size}")
        assert work(project, *COMPILE) == (0, 0)
        assert (project.folder / "cache/shc.mdb").stat().st_size <= 200 << 10
    assert work(project, *COMPILE, "-DSIZE=100") != (0, 0)


def test_cache_commands(project):
    project.write("cache/notes.txt", "mine")
    assert re.search(r"entries: [1-9]", project("cache", "stats").stdout)
    project("cache", "trim")
    assert work(project, *COMPILE) == (0, 0)
    assert "entries: 0" in project("cache", "clear").stdout
    assert work(project, *COMPILE) == (2, 1)
    assert (project.folder / "cache/notes.txt").exists()
    assert "stats, verify" in project.attempt("cache", "polish").stderr


def test_default_folders_are_private(project):
    del project.environment["SHC_CACHE_DIR"]
    project.environment.update(HOME=str(project.folder / "home"), XDG_CACHE_HOME="")
    project(*COMPILE)
    assert stat.S_IMODE((project.folder / "home/.cache/shc").stat().st_mode) == 0o700
    project.environment["XDG_CACHE_HOME"] = str(project.folder / "xdg")
    project(*COMPILE, "-no-cache")
    assert not (project.folder / "xdg").exists()
    project(*COMPILE)
    assert (project.folder / "xdg/shc/shc.mdb").exists()


def test_new_overload_among_many_modules_is_seen(shc):
    count = 400
    for index in range(count):
        shc.write(f"m{index}.slang", f"int value{index}() {{ return {index}; }}")
    shc.write("m0.slang", "int value0() { return 0; } int late(int x) { return 1; }")
    imports = "".join(f"import m{index};" for index in range(count))
    terms = "".join(f"sum += value{index}();" for index in range(count))
    body = f"int total() {{ int sum = 0; {terms} return sum + late(1u); }}"
    shc.write("main.slang", storing("total()", imports + body))
    assert shc.results("main.slang") == [sum(range(count)) + 1]
    edit(shc, "m7.slang", "int value", "int late(uint x) { return 2; } int value")
    assert shc.results("main.slang") == [sum(range(count)) + 2]
