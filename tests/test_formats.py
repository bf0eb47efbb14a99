"""The files of each earlier release, and of this build, open, link and run.

tools/keep_format.py writes a release's folder under formats/kept. Never write one again: a failure
here means that files which users have shipped would break.
"""

import lzma
import re
import shlex
import shutil
import sys

import pytest
from conftest import BUILD, ROOT, Buffer, Compiler
from projects import counts, storing

KEPT = sorted((ROOT / "tests/formats/kept").glob("*"))


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    shc = Compiler(tmp_path_factory.mktemp("formats"))
    result = shc.execute(sys.executable, ROOT / "tools/keep_format.py", BUILD, "today")
    assert result.returncode == 0, result.stderr
    return shc.folder / "today"


@pytest.fixture(params=[None, *KEPT], ids=lambda folder: folder.name if folder else "today")
def kept(request):
    return request.param or request.getfixturevalue("today")


def check_entry_points(shc, source, *inputs):
    cases = re.findall(r"^// GIVES (.*):(.*)", source.read_text(), re.MULTILINE)
    assert cases
    for flags, numbers in cases:
        code = shc.spirv(*inputs, "-entry", *shlex.split(flags), "-reflection-json", "out.json")
        if expected := [float(number) for number in numbers.split()]:
            others = [Buffer("uint", [0] * 4, set=1, binding=binding) for binding in (0, 1)]
            found = shc.dispatch(code, [Buffer("float", [0] * len(expected)), *others])[0]
            assert found == pytest.approx(expected, abs=1e-4), flags


@pytest.mark.parametrize("flags", [[], ["-O0", "-g"]])
def test_modules_link(shc, kept, flags):
    source = kept / "sources/program.slang"
    check_entry_points(shc, source, kept / "program.slang-module", *flags)


def test_the_pack_links_each_variant(shc, kept):
    pack = kept / "all.shcpack"
    check_entry_points(shc, kept / "sources/program.slang", pack, "-DMARKED=0")
    assert shc.results(pack, "-entry", "choices", "-DMARKED=1", type="float", count=2) == [4, 1]
    assert "interface IShape" in shc("inspect", pack).stdout


@pytest.mark.parametrize("library", ["library.slang-module", "all.shcpack"])
def test_new_source_imports_the_library(shc, kept, library):
    source = shutil.copy(kept / "sources/client.slang", shc.folder / "client.slang")
    check_entry_points(shc, source, source, kept / library)


def test_a_pack_finds_its_imports_in_another(shc, kept):
    packs = [kept / "client.shcpack", kept / "all.shcpack"]
    check_entry_points(shc, kept / "sources/client.slang", *packs)


def test_embedded_code_links(shc, kept):
    shc.write("a.slang", storing("scrambled(result[0] + 2)", "import noise;"))
    assert shc.results("a.slang", kept / "noise.slang-module") == [69]
    assert counts(shc, "a.slang", kept / "noise.slang-module", "-o", "a.spv")["downstream_loaded"]


def test_requirements_keep_their_meaning(shc, kept):
    shc.write("a.slang", storing("queried()", "import library;"))
    flags = ["-profile", "spirv_1_5", "-restrictive-capability-check", "-o", "a.spv"]
    assert "SPV_KHR_ray_query" in shc.attempt("a.slang", kept / "all.shcpack", *flags).stderr


def test_a_module_links_with_its_import_compiled_again(shc, kept):
    shutil.copytree(kept / "sources", shc.folder, dirs_exist_ok=True)
    shutil.copy(kept / "program.slang-module", shc.folder)
    check_entry_points(shc, shc.folder / "program.slang", "program.slang-module")


def test_a_module_beside_its_source_is_current(shc, kept):
    shutil.copytree(kept / "sources", shc.folder, dirs_exist_ok=True)
    shutil.copy(kept / "library.slang-module", shc.folder)
    assert shc("client.slang", "-o", "a.spv").stderr == ""
    assert "library.slang-module" in shc("client.slang", "-DBUILT=1", "-o", "a.spv").stderr
    assert shc("client.slang", "-DBUILT=2", "-DUNREAD", "-o", "a.spv").stderr == ""
    shc.write("scale.slangh", "#define SCALE 101\n")
    assert "library.slang-module" in shc("client.slang", "-o", "a.spv").stderr


def test_no_number_changes(kept, today):
    before, now = ((each / "numbers.txt").read_text().splitlines() for each in (kept, today))
    assert "IR_NOP 0" in before and "spirv/_spirv_1_0 0" in before
    assert sorted(set(before) - set(now)) == []


def test_no_builtin_disappears_or_changes_shape(kept, today):
    before, now = (
        [line.split(" ", 2) for line in lzma.open(each / "builtins.txt.xz", "rt")]
        for each in (kept, today)
    )
    shapes = {key: shape for key, shape, _ in now}
    assert "IDifferentiable\n" in (name for _, _, name in before)
    assert [name for key, _, name in before if key not in shapes] == []
    assert [name for key, shape, name in before if shapes[key] != shape] == []


def test_names_with_one_short_hash_have_different_keys(shc):
    shc.write("items.slang", "int item051694() { return 1; } int item136144() { return 2; }")
    shc.write("a.slang", storing("item051694() * 10 + item136144()", "import items;"))
    assert shc.results("a.slang") == [12]
