"""Options, outputs, encodings and the SPIRV-Tools plugin."""

import json
import shutil
import struct
import subprocess

import pytest
from projects import counts, storing

TWO_ENTRY_POINTS = """
    RWStructuredBuffer<int> result;
    [shader("compute")] [numthreads(1, 1, 1)] void first() { result[0] = 1; }
    [shader("compute")] [numthreads(1, 1, 1)] void second() { result[0] = 2; }
"""


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: b"\xfe\xff" + text.encode("utf-16-be"),
        lambda text: b"// caf\xe9 \xff\n" + text.encode(),
    ],
)
def test_encodings_give_the_same_code(shc, encode):
    files = {
        "my shaders/main.slang": storing("six() + ONE", 'import parts;\n#include "a b.h"'),
        "my shaders/parts.slang": "// \u00e9\nint six() { return 6; }\n",
        "my shaders/a b.h": "#define ONE \\\n 1\n",
    }
    codes = []
    for convert in (str.encode, encode):
        for name, text in files.items():
            shc.write(name, convert(text))
        codes.append(shc.spirv("my shaders/main.slang").read_bytes())
    assert codes[0] == codes[1]
    assert shc.results("my shaders/main.slang") == [7]


def test_broken_utf16_is_named(shc):
    shc.write("a.slang", storing(1).encode("utf-16") + b"x")
    assert "not valid UTF-16" in shc.attempt("a.slang", "-o", "a.spv").stderr


def test_each_entry_point_has_its_own_file(shc):
    shc.write("a.slang", TWO_ENTRY_POINTS)
    shc("a.slang", "-entry", "first", "-o", "1.spv", "-entry", "second", "-o", "2.spv")
    for name, entry in (("1.spv", "first"), ("2.spv", "second")):
        alone = shc.spirv("a.slang", "-entry", entry).read_bytes()
        assert (shc.folder / name).read_bytes() == alone


def test_one_file_has_all_entry_points(shc):
    shc.write("a.slang", TWO_ENTRY_POINTS)
    shc("a.slang", "-target", "spirv", "-o", "a.bin", "-target", "spirv-asm", "-o", "a.txt")
    assert (shc.folder / "a.txt").read_text().count("OpEntryPoint") == 2
    assert (shc.folder / "a.bin").read_bytes()[:4] == b"\x03\x02\x23\x07"
    assert "an -entry each" in shc.attempt("a.slang", "-o", "1.spv", "-o", "2.spv").stderr


def test_standard_streams(shc):
    path = shc.write("a.slang", storing(5))
    assert "OpEntryPoint" in shc("a.slang", "-target", "spirv").stdout
    piped = subprocess.run(
        [shc.program, "-lang", "slang", "-target", "spirv", "-o", "-", "--", "-"],
        input=path.read_bytes(),
        env=shc.environment,
        capture_output=True,
        check=True,
    )
    assert piped.stdout == shc.spirv("a.slang").read_bytes()


def test_failure_leaves_no_output(shc):
    shc.write("a.slang", storing(5))
    shc.write("bad.slang", storing("missing"))
    shc.write("a.spv", "earlier")
    extras = ("-depfile", "a.d", "-stats-json", "a.json")
    assert shc.attempt("bad.slang", "-o", "a.spv", *extras).returncode == 1
    result = shc.attempt("a.slang", "-o", "a.spv", *extras, "-reflection-json", "no/such.json")
    assert "cannot write 'no/such.json'" in result.stderr
    assert {path.name for path in shc.folder.iterdir()} == {
        "a.slang",
        "bad.slang",
        "a.spv",
        "cache",
    }
    assert (shc.folder / "a.spv").read_text() == "earlier"


def test_source_is_not_overwritten(shc):
    path = shc.write("a.slang", storing(5))
    assert "sources" in shc.attempt("a.slang", "-target", "spirv", "-o", "./a.slang").stderr
    assert path.read_text() == storing(5)


def test_depfile_is_the_same_from_the_store(shc):
    shc.write("a b/m#1.slang", storing("six()", 'import parts;\n#include "$x.h"'))
    shc.write("a b/parts.slang", "int six() { return 6; }")
    shc.write("a b/$x.h", "")
    for _ in range(2):
        shc("a b/m#1.slang", "-o", "a b/m.spv", "-depfile", "m.d")
        rule = (shc.folder / "m.d").read_text()
        assert rule == "a\\ b/m.spv: a\\ b/$$x.h a\\ b/m\\#1.slang a\\ b/parts.slang\n"


def test_preprocessing(shc):
    shc.write("a.slang", "#define TWICE(x) x x\nTWICE(WORD)\n#if 0\nhidden\n#endif\n")
    assert shc("a.slang", "-E", "-DWORD=spam").stdout.split() == ["spam", "spam"]


@pytest.mark.parametrize(
    ("flags", "minor"),
    [
        ([], 5),
        (["-profile", "spirv_1_3"], 3),
        (["-profile", "glsl_450+spirv_1_4"], 4),
        (["-profile", "sm_6_6", "-capability", "spirv_1_6+spvGroupNonUniformBallot"], 6),
    ],
)
def test_profiles_choose_the_version(shc, flags, minor):
    shc.write("a.slang", storing(5))
    assert struct.unpack_from("<I", shc.spirv("a.slang", *flags).read_bytes(), 4)[0] == (
        0x10000 | minor << 8
    )


def test_profile_gives_a_stage(shc):
    shc.write("a.slang", "float4 main() : SV_Target { return 1; }")
    for profile in ("ps_6_0", "glsl_fragment"):
        assert "Fragment" in shc("a.slang", "-profile", profile, "-target", "spirv-asm").stdout


@pytest.mark.parametrize(
    "flags",
    [
        ["-profile", "sm_9_9"], ["-profile", "cs_6_5+"], ["-capability", "telepathy"], ["-O7"],
        ["-target", "paper"], ["-stage", "left"], ["-entry"], ["-nonsense"], ["-j", "0"],
        ["-cache-size", "2X"],
    ],
)  # fmt: skip
def test_bad_options_are_named(shc, flags):
    shc.write("a.slang", storing(5))
    result = shc.attempt("a.slang", "-o", "a.spv", *flags)
    assert result.returncode == 1 and flags[0][:2] in result.stderr


@pytest.mark.parametrize("flags", [["-O2"], ["-O3"], ["-validate-spirv"]])
def test_plugin(shc, flags):
    shc.write("a.slang", storing("result[0] + 5"))
    assert counts(shc, "a.slang", "-o", "a.spv", *flags)["downstream_loaded"] == 1
    assert shc.results("a.slang", *flags) == [5]


def test_plugin_absent(shc):
    shc.program = shutil.copy(shc.program, shc.folder)
    shc.write("a.slang", storing(5))
    for flags in ([], ["-O0"]):
        assert counts(shc, "a.slang", "-o", "a.spv", *flags)["downstream_loaded"] == 0
    for flags in (["-O2"], ["-validate-spirv"], ["-target", "spirv-asm"]):
        assert "shc-spirv-tools.so" in shc.attempt("a.slang", "-o", "b.spv", *flags).stderr


def test_timers(shc):
    shc.write("a.slang", storing(5))
    report = shc("a.slang", "-o", "a.spv", "-report-perf-benchmark").stderr
    names = {line.split()[1] for line in report.splitlines()}
    assert names >= {
        "compileInner",
        "frontEndExecute",
        "linkIR",
        "linkAndOptimizeIR",
        "generateOutput",
    }


def test_styles_of_diagnostics(shc):
    shc.write("a.slang", storing(5, "#warning careful"))
    compile = ("a.slang", "-o", "a.spv")
    assert "\x1b[" not in shc(*compile, "-Wall").stderr
    assert "\x1b[" in shc(*compile, "-diagnostic-color", "always").stderr
    assert "careful" in json.loads(shc(*compile, "-diagnostics-json").stderr)["message"]
    assert shc(*compile, "-Wno-15901").stderr == ""
    assert "careful" in shc(*compile, "-Wno-15901", "-W15901").stderr
