"""The lexer and the preprocessor, on text that is read afresh and on tokens that a build kept."""

import json
import struct

import pytest
from projects import counts, storing

HEADER = (
    "#ifndef GUARD // first\n#define GUARD\n"
    "#define SUM(a, b) ((a) + (b))\n#define SAME(ab, ac) ab - ac\n#define LO\\\nNG 1\\\r\n0\n"
    "#if MODE == 0\n#define PICK 1\n#elif MODE == 1\n#define PICK 2\n"
    "#warning don't /* end\n#else\n#error 'tis \"open\n#endif\n"
    '#line 500 "other.h"\nstatic const int kFar = __LINE__;\n#line default\n'
    "static const int kNear = __LINE__; /* two\nlines */ static const int kShift = 64 >\\\n> 2;\n"
    "#endif\n"
)


def expansion(shc, text):
    shc.write("a.slang", text)
    return shc("a.slang", "-E").stdout.split()


def test_a_build_lexes_each_file_once(shc):
    shc.write("common.h", HEADER + " " * 3000)
    shc.write("part.slang", '#include "common.h"\npublic int part() { return PICK; }')
    prelude = '#include "common.h"\n#include "common.h"\nimport part;'
    value = "SUM(kFar, LONG) * 1000 + SAME(kNear, kShift) * 10 + part() + LATE"
    shc.write("main.slang", storing(value, prelude))
    shader = {"file": "main.slang", "defines": {"MODE": [0, 1], "LATE": [0, 3, 6]}}
    shc.write("m.json", json.dumps({"flags": ["-g1"], "shaders": [shader]}))
    for threads in (1, 4):
        found = counts(shc, "build", "m.json", "-j", threads, "-no-cache")
        assert (found["files_lexed"], found["modules_compiled"]) == (3, 8)
    assert "common.h:12:2: warning" in shc("build", "m.json").stderr
    for entry in json.loads((shc.folder / "out/index.json").read_text())["permutations"]:
        flags = [f"-D{name}={setting}" for name, setting in entry["defines"].items()]
        alone = shc.spirv("main.slang", "-g1", *flags).read_bytes()
        assert alone == (shc.folder / "out" / entry["file"]).read_bytes()
    assert shc.results("main.slang", "-DMODE=1", "-DLATE=3") == [510000 + 19 - 160 + 2 + 3]


def test_open_comment_is_reported_from_kept_tokens(shc):
    shc.write("main.slang", storing("N") + "\n  /* never closed")
    shc.write("m.json", '{"shaders": [{"file": "main.slang", "defines": {"N": [1, 2]}}]}')
    alone = shc.attempt("main.slang", "-DN=1", "-o", "a.spv").stderr
    assert "this comment has no end" in alone
    assert shc.attempt("build", "m.json").stderr.startswith(alone)


@pytest.mark.parametrize(
    ("header", "between", "expected"),
    [
        ("#ifndef G\n#define G\nx\n#endif\n", "", "x"),
        ("#ifndef G\n#define G\nx\n#endif\n", "#undef G\n", "x x"),
        ("#ifndef G\n#define G\nx\n#endif\ny", "", "x y y"),
        ("y\n#ifndef G\n#define G\nx\n#endif\n", "", "y x y"),
        ("#ifndef G\n#define G\nx\n#else\ny\n#endif\n", "", "x y"),
        ("#ifndef G\n#define G\n#endif\n#ifndef H\ny\n#endif\n", "", "y y"),
        ("#ifndef G\nx\n#endif\n", "", "x x"),
    ],
)
def test_include_guards(shc, header, between, expected):
    shc.write("h.h", header)
    assert expansion(shc, f'#include "h.h"\n{between}#include "h.h"\n') == expected.split()


def test_joined_line_starts_no_directive(shc):
    assert expansion(shc, "a +\\\n#if 0\n") == ["a", "+", "#", "if", "0"]


@pytest.mark.parametrize("definition", ["F(a, a) a", "F(a b) a", "F(a,) a", "F(a", "F ## x"])
def test_unused_macro_is_checked(shc, definition):
    shc.write("a.slang", f"#define {definition}\n")
    assert "a.slang:1:2: error" in shc.attempt("a.slang", "-E").stderr


def test_redefinition_compares_tokens(shc):
    shc.write("a.slang", "#define A 1 + 2\n#define A 1  + 2 // same\n#define A 1 + 3\n")
    warnings = shc("a.slang", "-E").stderr
    assert warnings.count("redefined") == 1 and "a.slang:3" in warnings


def test_short_numbers_round_as_long_ones(shc):
    numbers = ["0.1", ".3f", "1.", "16777217.0", "0.333333333333", "123456.789F", "0.00000000001"]
    stores = "".join(f"result[{index}] = {text};" for index, text in enumerate(numbers))
    shc.write(
        "a.slang",
        f"RWStructuredBuffer<float> result; [numthreads(1, 1, 1)] void main() {{ {stores} }}",
    )
    rounded = [struct.unpack("f", struct.pack("f", float(n.rstrip("fF"))))[0] for n in numbers]
    assert shc.results("a.slang", type="float", count=len(numbers)) == rounded


def test_skipped_lines_keep_their_comments_and_joins(shc):
    text = '#if 0\na # b\nc /*\n#endif\n*/\nd \\\n#endif\ne "/*"\nf\r#else\nkept\n#endif\n'
    assert expansion(shc, text) == ["kept"]


def test_a_name_that_was_plain_can_become_a_macro(shc):
    text = "x y x y\n#define x 1\nx y\n#undef x\nx y\n#define x 2\nx y" + " " * 40
    assert "".join(expansion(shc, text)) == "xyxy1yxy2y"


@pytest.mark.parametrize(
    ("met", "longer"),
    [
        ("1e", "1e+5"),
        ("1.", "1.#INF"),
        ("0x1p", "0x1p-2"),
        (".5", ".5f"),
        ("<<", "<<="),
        ("..", "..."),
        ("/", "/="),
        ("R", 'R"(a b)"'),
        ("ab", "ab\\\ncd"),
        ("ab", "abé"),
        ("+", "+\\\n+"),
        ("a" * 16, "a" * 17),
    ],
)
def test_a_token_that_has_been_met_does_not_cut_a_longer_one_short(shc, met, longer):
    words = expansion(shc, f"{met} {met} {longer}" + " " * 40)
    assert words == [met, met, *longer.replace("\\\n", "").split()]
