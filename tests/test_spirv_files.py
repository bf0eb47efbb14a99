"""Debug files, code as C source, and module files that embed SPIR-V."""

import json
import re

import pytest
from conftest import Buffer

SHADER = """
    RWStructuredBuffer<int> output;
    int secretName(int x) { int doubled = 2 * x; printf("kept %d", x); return doubled; }
    [shader("compute")] void main() { output[0] = secretName(output[0] + 21); }
"""


def disassemble(shc, path):
    assert shc.execute("spirv-val", "--target-env", "vulkan1.3", path).returncode == 0
    return shc.execute("spirv-dis", "--raw-id", "--no-indent", path).stdout


def identifier(text):
    string = re.search(r"DebugBuildIdentifier (%\d+)", text)[1]
    return re.search(string + r' = OpString "(\w{32})"', text)[1]


@pytest.mark.parametrize("level", ["-O1", "-O2"])
def test_the_debug_file_and_the_stripped_one_share_their_ids(shc, level):
    shc(shc.write("main.slang", SHADER), level, "-separate-debug-info", "-o", "a.b.spv")
    stripped, debug = disassemble(shc, "a.b.spv"), disassemble(shc, "a.b.dbg.spv")
    assert identifier(stripped) == identifier(debug)
    assert "secretName" in debug and "DebugLine" in debug
    assert not re.search("secretName|main.slang|DebugLine|DebugSource|OpName", stripped)
    assert "kept %d" in stripped
    assert set(stripped.splitlines()) < set(debug.splitlines())


def test_stripped_code_runs_and_needs_no_plugin(shc):
    shc.environment["SHC_PLUGIN_DIR"] = str(shc.folder)
    flags = ["-separate-debug-info", "-separate-debug-info-output", "debug", "-depfile", "d"]
    found = set()
    for number in (21, 22):
        source = SHADER.replace('printf("kept %d", x);', "").replace("21", str(number))
        shc(shc.write("main.slang", source), *flags, "-o", "a.spv")
        assert shc.dispatch("a.spv", [Buffer("int", [0])]) == [[2 * number]]
        found.add(identifier(disassemble(shc, "debug")))
    assert len(found) == 2
    assert {"a.spv", "debug"} <= set(re.split(r"[\s:]+", (shc.folder / "d").read_text()))


@pytest.mark.parametrize(
    "flags",
    [
        "-separate-debug-info -target spirv",
        "-separate-debug-info -o a.spv-asm",
        "-separate-debug-info -g0 -o a.spv",
        "-separate-debug-info-output a.dbg -o a.spv",
        "-debug-info-include-source -o a.spv",
        "-source-embed-style u7 -o a.spv",
        "-source-embed-name a;b -o a.spv",
        "-source-embed-language hlsl -o a.spv",
        "-embed-downstream-ir -o a.slang-module",
        "-obfuscate -o a.spv",
        "-line-directive-mode other -o a.spv",
    ],
)
def test_what_cannot_be_done_is_refused_by_name(shc, flags):
    result = shc.attempt(shc.write("main.slang", SHADER), *flags.split())
    assert result.returncode == 1 and flags.split()[0] in result.stderr
    assert not list(shc.folder.glob("a.*"))


@pytest.mark.parametrize(
    ("target", "style"),
    [("spirv", style) for style in ("default", "binary-text", "u8", "u16", "u64")]
    + [("spirv-asm", "text"), ("spirv-asm", "u32")],
)
def test_embedded_source_compiles_to_the_same_bytes(shc, target, style):
    flags = [shc.write("main.slang", SHADER + '// "??/" \\n é'), "-g", "-target", target]
    shc(*flags, "-o", "plain")
    shc(*flags, "-source-embed-style", style, "-source-embed-name", "code", "-o", "code.spv")
    shc.write(
        "show.c",
        '#include <stdint.h>\n#include <stdio.h>\n#include "code.spv.h"\n'
        'int main(void) { fwrite(code, 1, code_sizeInBytes, fopen("again", "wb")); }',
    )
    assert shc.execute("cc", "-std=c11", "-Werror", "show.c", "-o", "show").returncode == 0
    shc.execute("./show")
    assert (shc.folder / "again").read_bytes() == (shc.folder / "plain").read_bytes()


@pytest.mark.parametrize("target", ["dxil", "wgsl"])
def test_a_missing_target_is_refused_by_name(shc, target):
    result = shc.attempt(shc.write("main.slang", SHADER), "-target", target)
    assert result.returncode == 1 and f"'{target}' is not implemented" in result.stderr


@pytest.mark.parametrize(
    ("flags", "output"),
    [
        ("-E -o a.txt", "a.txt"),
        ("-source-embed-style u8 -o a.spv", "a.spv.h"),
        ("-target spirv -no-codegen -reflection-json a.json", "a.json"),
        ("-target spirv -embed-downstream-ir -o a.slang-module", "a.slang-module"),
    ],
)
def test_every_mode_has_a_depfile(shc, flags, output):
    shc.write("part.slangh", SHADER)
    shc.write("main.slang", '#include "part.slangh"')
    shc("main.slang", *flags.split(), "-depfile", "rule")
    assert (shc.folder / "rule").read_text().startswith(f"{output}: main.slang part.slangh")


def test_embedded_source_goes_to_a_header_or_the_standard_output(shc):
    flags = [shc.write("main.slang", SHADER), "-target", "spirv", "-source-embed-style", "text"]
    shc(*flags, "-o", "code.h")
    assert shc(*flags).stdout == (shc.folder / "code.h").read_text()
    assert shc(*flags).stdout.startswith("const uint32_t data[] =\n{\n    0x07230203,")


LIBRARY = """
    module library;
    import base;
    public struct Pair { public int a; public float2 b; }
    public RWStructuredBuffer<int> output;
    public int square(int x) { return x * x; }
    public int mix(Pair pair, inout int count)
    { count++; return square(pair.a) + offset(int(pair.b.y)); }
    public double wide(double x) { return x * 3; }
    public int fetch(int i) { return output[i]; }
    public int lookUp(int i) { static const int table[] = { 5, 6, 7 }; return table[i]; }
    public T same<T>(T x) { return x; }
    extern static const int scale = 1;
    public int scaled(int x) { return x * scale; }
    [Differentiable] public float cube(float x) { return x * x * x; }
"""
EMBED = ["-target", "spirv", "-embed-downstream-ir"]


def ship(shc, source=LIBRARY, flags=()):
    shc.write("base.slang", "public int offset(int x) { return x + 100; }")
    path = shc.write("library.slang", source)
    shc(path, *EMBED, *flags, "-o", "library.slang-module")
    path.unlink()


def use(shc, expression, *flags, prefix=""):
    """Returns the value, with `one` known only at run time, and whether the linker was loaded."""
    source = f"""import library; {prefix}
        [shader("compute")] void main() {{ int one = output[0] + 1; output[0] = {expression}; }}"""
    (value,) = shc.results(shc.write("main.slang", source), "-stats-json", "stats", *flags)
    return value, bool(json.loads((shc.folder / "stats").read_text())["downstream_loaded"])


def test_embedded_functions_are_linked_in(shc):
    ship(shc)
    assert use(shc, "mix({ 3, float2(1, 2) }, one) * 10 + one") == (1112, True)
    text = disassemble(shc, "out.spv")
    assert "OpFunctionCall" in text and "Float64" not in text and "Linkage" not in text
    assert use(shc, "square(one + 2)", "-O2") == (9, True)
    assert use(shc, "int(cube(one + 1) + fwd_diff(cube)(diffPair(2.0, 1.0)).d)") == (20, True)


def test_embedded_code_joins_a_program_with_pointers(shc):
    ship(shc)
    source = """import library; uniform int* data;
        [shader("compute")] void main() { *data = square(*data); }"""
    assert "OpFunctionCall" in disassemble(shc, shc.spirv(shc.write("main.slang", source)))


def test_the_linker_is_loaded_only_for_embedded_code(shc):
    ship(shc)
    shc.environment["SHC_PLUGIN_DIR"] = str(shc.folder)
    assert use(shc, "same(fetch(0) + lookUp(one))") == (6, False)
    assert use(shc, "scaled(one)", "-const", "scale=8") == (8, False)
    assert use(shc, "square(3)") == (9, False)
    assert use(shc, "square(one + 1)", "-profile", "spirv_1_4") == (4, False)
    result = shc.attempt("main.slang", "-o", "out.spv")
    assert result.returncode == 1 and "plugin" in result.stderr


def test_embedded_code_is_never_stale(shc):
    ship(shc)
    assert use(shc, "mix({ 0, 0 }, one)") == (100, True)
    ship(shc, LIBRARY.replace("x * x;", "x * x + 5;"))
    assert use(shc, "mix({ 0, 0 }, one)") == (105, True)
    shc.write("base.slang", "public int offset(int x) { return x + 200; }")
    assert use(shc, "mix({ 0, 0 }, one)") == (205, False)


def test_only_an_incomplete_library_may_lack_a_function(shc):
    source = LIBRARY + "extern int hook(int x); public int hooked(int x) { return hook(x); }"
    ship(shc, source, ["-incomplete-library"])
    hook = "export int hook(int x) { return x + 6; }"
    assert use(shc, "square(hooked(one))", prefix=hook) == (49, True)
    result = shc.attempt(shc.write("other.slang", source), *EMBED, "-o", "other.slang-module")
    assert result.returncode == 1 and "'hook' has no definition" in result.stderr


def test_an_incomplete_program_imports_what_it_lacks(shc):
    source = """extern int hook(int x); RWStructuredBuffer<int> output;
        [shader("compute")] void main() { output[0] = hook(1); }"""
    shc(shc.write("main.slang", source), "-incomplete-library", "-o", "out.spv")
    assert shc.execute("spirv-val", "out.spv").returncode == 0
    assert re.search(r'"main.hook.\w+" Import', shc.execute("spirv-dis", "out.spv").stdout)


@pytest.mark.parametrize(
    "flags",
    [
        "-gdwarf -enable-experimental-passes -report-dynamic-dispatch-sites -no-mangle",
        "-Xdxc... -HV 2021 -X. -dxc-path tool -file-system os",
    ],
)
def test_options_that_only_slangc_needs_change_nothing(shc, flags):
    plain = shc.spirv(shc.write("main.slang", SHADER)).read_bytes()
    assert shc.spirv(*flags.split(), "main.slang", "-no-cache").read_bytes() == plain


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-trace-coverage", "-trace-coverage is not implemented"),
        ("-Xspirv-opt... -O -X.", "-Xspirv-opt is not implemented"),
        ("-Xdxc... -HV", "needs a closing -X."),
        ("-warnings-as-errors 30081,some-name", "is not a valid value"),
    ],
)
def test_options_that_cannot_be_obeyed_are_errors(shc, flags, message):
    result = shc.attempt(shc.write("main.slang", SHADER), "-o", "out.spv", *flags.split())
    assert result.returncode == 1 and message in result.stderr


def test_the_name_of_a_stage_file_asks_for_glsl(shc):
    shc(shc.write("main.slang", '[shader("compute")] void main() {}'), "-o", "out.comp")
    assert (shc.folder / "out.comp").read_text().startswith("#version")


@pytest.mark.parametrize(("name", "level"), [("none", 0), ("minimal", 1), ("maximal", 3)])
def test_debug_levels_have_names(shc, name, level):
    shc.write("main.slang", SHADER)
    numbered = shc.spirv("main.slang", f"-g{level}").read_bytes()
    assert shc.spirv("main.slang", f"-g{name}").read_bytes() == numbered
