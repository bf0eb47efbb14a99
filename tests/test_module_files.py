""".slang-module files, as inputs and as imports."""

import ctypes
import random
import struct

import pytest
from projects import counts, edit, storing

LIBRARY = '#include "gain.h"\npublic int scale(int x) { return x * GAIN; }\n'


@pytest.fixture
def library(shc):
    shc.write("main.slang", storing("scale(3)", "import scaling;"))
    shc.write("scaling.slang", LIBRARY)
    shc.write("gain.h", "#ifndef GAIN\n#define GAIN 2\n#endif\n")
    shc("scaling.slang", "-o", "scaling.slang-module")
    return shc


def test_same_code_without_the_source(library):
    binary = library.folder / "scaling.slang-module"
    moved = binary.rename(library.folder / "held")
    from_source = library.spirv("main.slang").read_bytes()
    (library.folder / "scaling.slang").unlink()
    moved.rename(binary)
    assert library.spirv("main.slang").read_bytes() == from_source
    library("main.slang", "-o", "main.slang-module")
    (library.folder / "elsewhere").mkdir()
    moved = binary.rename(library.folder / "elsewhere" / binary.name)
    assert library.spirv("main.slang-module", moved).read_bytes() == from_source
    assert "function scale" in library("inspect", moved).stdout


def test_file_is_preferred_while_it_matches_its_source(library):
    library("scaling.slang", "-DGAIN=7", "-o", "scaling.slang-module")
    assert library.results("main.slang") == [21]


@pytest.mark.parametrize(
    ("file", "old", "new"), [("scaling.slang", "* GAIN", "* 5"), ("gain.h", "2", "5")]
)
def test_stale_file_does_not_shadow_its_source(library, file, old, new):
    assert library.results("main.slang") == [6]
    edit(library, file, old, new)
    assert "the source is used" in library("main.slang", "-o", "a.spv").stderr
    assert library.results("main.slang") == [15]
    assert (
        "has changed since" in library("main.slang", "scaling.slang-module", "-o", "a.spv").stderr
    )


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [
        ("return x * 2", "return x * 3", 15),
        ("struct Pair", "int added() { return 0; }\nstruct Pair", 10),
        ("kStart = 4", "kStart = 5", None),
        ("int a; int b;", "int b; int a;", None),
        ("int twice(int x)", "int twice(float x)", None),
    ],
)
def test_changed_import(shc, old, new, result):
    shc.write(
        "base.slang",
        "static const int kStart = 4; struct Pair { int a; int b; }\n"
        "int twice(int x) { return x * 2; }",
    )
    source = shc.write(
        "user.slang",
        storing("twice(pair.a + pair.b)", "import base; static Pair pair = {kStart, 1};"),
    )
    shc("user.slang", "-o", "user.slang-module")
    source.unlink()
    edit(shc, "base.slang", old, new)
    if result:
        assert shc.results("user.slang-module") == [result]
    else:
        errors = shc.attempt("user.slang-module", "-o", "a.spv").stderr
        assert "'user.slang-module' uses declarations of 'base.slang'" in errors


def test_damaged_files_are_refused(library):
    (library.folder / "scaling.slang").unlink()
    whole = (library.folder / "scaling.slang-module").read_bytes()
    expected = library.spirv("main.slang").read_bytes()
    chance = random.Random(1)
    for attempt in range(60):
        data, at = bytearray(whole), chance.randrange(len(whole))
        data[at] ^= 1 << chance.randrange(8)
        library.write("scaling.slang-module", bytes(data[:at] if attempt % 3 == 0 else data))
        result = library.attempt("main.slang", "-o", "out.spv")
        assert "scaling.slang-module" in result.stderr or not result.returncode
        assert (library.folder / "out.spv").read_bytes() == expected


def from_a_newer_format(data):
    xxh3 = ctypes.CDLL("libxxhash.so.0").XXH3_64bits
    xxh3.restype, xxh3.argtypes = ctypes.c_uint64, [ctypes.c_char_p, ctypes.c_size_t]
    start = data.index(b"SHCMOD")
    header = data[start : start + 8] + struct.pack("<I", 1000) + data[start + 12 : start + 64]
    return data[:start] + header + struct.pack("<Q", xxh3(header, 64)) + data[start + 72 :]


@pytest.mark.parametrize("name", ["a.slang-module", "a.shcpack"])
def test_file_of_a_newer_format(shc, name):
    shc.write("a.slang", storing(1))
    shc(*(["precompile"] if name.endswith("pack") else []), "a.slang", "-o", name)
    shc.write(name, from_a_newer_format((shc.folder / name).read_bytes()))
    for command in ([name, "-entry", "main", "-o", "a.spv"], ["inspect", name]):
        assert f"'{name}': it was written by a newer version" in shc.attempt(*command).stderr


def test_file_of_slangc(shc):
    shc.write("old.slang-module", b"RIFF" + bytes(100))
    assert "rebuild it from source" in shc.attempt("old.slang-module", "-o", "a.spv").stderr


def test_unreached_functions_are_not_decoded(shc):
    shc.write("main.slang", storing("used(1)", "import many;"))
    found = []
    for count in (0, 10000):
        unused = "".join(
            f"int unused{index}(int x) {{ return x + {index}; }}\n" for index in range(count)
        )
        shc.write("many.slang", unused + "int used(int x) { return x + 1; }")
        found.append(counts(shc, "main.slang", "-o", "a.spv", "-no-cache"))
    assert found[1].pop("symbols_total") == found[0].pop("symbols_total") + 10000
    assert found[0] == found[1] and found[0]["symbols_decoded"]


def test_import_inside_an_include_is_found_from_there(shc):
    shc.write("main.slang", storing("six()", '#include "inner/all.h"'))
    shc.write("inner/all.h", "import parts;")
    shc.write("inner/parts.slang", "int six() { return 6; }")
    assert shc.results("main.slang") == shc.results("main.slang") == [6]
