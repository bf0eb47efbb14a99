"""`shc precompile`, and links from its packs."""

import json
import random
import shutil

import pytest
from projects import counts, edit, storing, work, write_project

GOLD = ("-entry", "shade", "-type", "Material=Gold", "-const", "kLights=4")


@pytest.fixture
def packed(shc):
    write_project(shc)
    shc("precompile", "src", "-o", "all.shcpack")
    return shc


def test_pack_needs_no_source(packed):
    from_source = packed.spirv("src/forward.slang", "-with", "gold", *GOLD).read_bytes()
    shutil.rmtree(packed.folder / "src")
    assert packed.spirv("all.shcpack", *GOLD).read_bytes() == from_source
    assert packed.results("all.shcpack", *GOLD) == [8]
    layered = "Material=Layered<Gold, Glass>"
    assert packed.results("all.shcpack", "-entry", "shade", "-type", layered) == [2002]


def test_pack_is_the_same_anywhere(packed):
    write_project(packed, "another place/deep")
    packed("precompile", packed.folder / "another place/deep", "-j", "7", "-o", "2.shcpack")
    packed("precompile", "src", "-j", "1", "-no-cache", "-o", "3.shcpack")
    assert len({path.read_bytes() for path in packed.folder.glob("*.shcpack")}) == 1


def test_precompile_fills_the_store(shc):
    write_project(shc)
    assert work(shc, "precompile", "src", "-j", "4") == (4, 0)
    assert work(shc, "src/forward.slang", "-I", "src", "-with", "gold", *GOLD, "-o", "a.spv") == (
        0,
        1,
    )


def test_only_needed_modules_have_bindings(packed):
    packed.write("src/extra.slang", "public RWStructuredBuffer<int> spare;")
    packed("precompile", "src", "-o", "all.shcpack")
    link = ("all.shcpack", *GOLD, "-o", "a.spv", "-reflection-json", "-")
    assert "spare" not in packed(*link).stdout
    assert "spare" in packed(*link, "-with", "extra").stdout


def test_source_imports_from_a_pack(packed):
    shutil.rmtree(packed.folder / "src")
    packed.write("main.slang", storing("Glass.shine(kBase)", "import shading; import glass;"))
    assert packed.results("main.slang", "all.shcpack") == [101]


def test_ambiguous_names(packed):
    for name in ("forward", "gold"):
        shutil.copy(packed.folder / f"src/{name}.slang", packed.folder / f"src/{name}2.slang")
    packed("precompile", "src", "-o", "all.shcpack")
    link = ("all.shcpack", *GOLD, "-o", "a.spv")
    assert "entry point 'shade' is ambiguous" in packed.attempt(*link).stderr
    assert "type 'Gold' is ambiguous" in packed.attempt(*link, "-with", "forward2").stderr
    assert packed.results("all.shcpack", *GOLD, "-with", "forward2", "-with", "gold") == [8]
    assert "'nothing'" in packed.attempt("all.shcpack", "-entry", "nothing", "-o", "a.spv").stderr


def test_variants(shc):
    assert counts(shc, "precompile", write_project(shc), "-o", "v.shcpack")["modules_compiled"] == 5
    assert shc.results("v.shcpack", *GOLD, "-DFOG=0") == [8]
    assert shc.results("v.shcpack", *GOLD, "-DFOG=1", "-DUNREAD=1") == [108]
    for flags, message in (
        ([], "several variants"),
        (["-DFOG=2"], "no variant"),
        (["-DFOG=1", "-DGOLD_GAIN=3"], "without the macro 'GOLD_GAIN'"),
    ):
        assert message in shc.attempt("v.shcpack", *GOLD, *flags, "-o", "a.spv").stderr
    listing = shc("inspect", "v.shcpack").stdout
    for line in ("variant -DFOG=1", "entry point shade", "extern struct Material", "struct Gold"):
        assert f"  {line}\n" in listing


def test_parts_of_modules_are_not_modules(shc):
    shc.write(
        "src/main.slang",
        storing("six()", "module main; __include part; static const int kSix = 6;"),
    )
    shc.write("src/part.slang", "implementing main; int six() { return kSix; }")
    shc("precompile", "src", "-o", "a.shcpack")
    assert shc.results("a.shcpack", "-entry", "main") == [6]


def test_import_cycle_on_many_threads(shc):
    for index in range(6):
        shc.write(f"src/m{index}.slang", f"import m{(index + 1) % 6};")
    for _ in range(10):
        assert (
            "imports itself"
            in shc.attempt("precompile", "src", "-j", "6", "-o", "a.shcpack").stderr
        )
    assert not (shc.folder / "a.shcpack").exists()


def test_damaged_packs_are_refused(packed):
    whole = (packed.folder / "all.shcpack").read_bytes()
    expected = packed.spirv("all.shcpack", *GOLD).read_bytes()
    chance = random.Random(2)
    for attempt in range(80):
        data, at = bytearray(whole), chance.randrange(len(whole))
        data[at] ^= 1 << chance.randrange(8)
        packed.write("all.shcpack", bytes(data[:at] if attempt % 4 == 0 else data))
        result = packed.attempt("all.shcpack", *GOLD, "-no-cache", "-o", "out.spv")
        assert "damaged" in result.stderr or "not a" in result.stderr or not result.returncode
        assert (packed.folder / "out.spv").read_bytes() == expected
        packed.attempt("inspect", "all.shcpack")


def test_type_is_found_in_a_file_of_its_name(shc):
    write_project(shc)
    assert shc.results("src/forward.slang", *GOLD) == [8]
    glass = (shc.folder / "src/glass.slang").read_text()
    shc.write(
        "src/frosted_glass.slang", glass.replace("Glass", "FrostedGlass").replace("+ 1", "+ 2")
    )
    shc.write(
        "src/clear.slang", glass.replace("public struct", "namespace clear { public struct") + "}"
    )
    for name, value in (("FrostedGlass", 3), ("clear::Glass", 2)):
        assert shc.results("src/forward.slang", "-type", f"Material={name}") == [value]
    # What the program declares comes first.
    shc.write("src/other.slang", glass.replace("+ 1", "+ 8"))
    assert shc.results("src/forward.slang", "-with", "other", "-type", "Material=Glass") == [9]


def test_packs_that_import_from_packs(shc):
    write_project(shc)
    shc("precompile", "src/shading.slang", "-o", "base.shcpack")
    source = shc.folder / "src/shading.slang"
    source.rename(shc.folder / "shading.slang")
    for name in ("gold", "forward"):
        shc("precompile", f"src/{name}.slang", "base.shcpack", "-o", f"{name}.shcpack")
    link = ("gold.shcpack", "forward.shcpack", *GOLD)
    assert shc.results("base.shcpack", *link) == [8]
    assert "needs the module 'shading'" in shc.attempt(*link, "-o", "a.spv").stderr
    shc.write("m.json", '{"shaders": [{"file": "forward.shcpack", "entry": "shade"}]}')
    shc("build", "m.json", "base.shcpack", "gold.shcpack", "-type", "Material=Gold")
    edit(
        shc,
        "shading.slang",
        "static int shine(int light);",
        "static int shine(int light); static int glow();",
    )
    edit(
        shc,
        "shading.slang",
        "public static int shine",
        "public static int glow() { return 1; } public static int shine",
    )
    shc("precompile", "shading.slang", "-o", "base.shcpack")
    assert "have changed" in shc.attempt("base.shcpack", *link, "-o", "a.spv").stderr


def test_same_bytes_from_source_store_module_file_pack_and_build(shc):
    write_project(shc)
    codes = [
        shc.spirv("src/forward.slang", *GOLD, *flags).read_bytes()
        for flags in (["-no-cache"], [], [])
    ]
    write_project(shc, "else where")
    for threads in ("1", "5"):
        shc("build", "else where/build.json", "-j", threads, "-no-cache", "-o", threads)
        entry = json.loads((shc.folder / threads / "index.json").read_text())["permutations"][1]
        codes.append((shc.folder / threads / entry["file"]).read_bytes())
    shc("precompile", "src", "-o", "all.shcpack")
    (shc.folder / "modules").mkdir()
    for name in ("shading", "gold", "forward"):
        shc(f"src/{name}.slang", "-o", f"modules/{name}.slang-module")
    shutil.rmtree(shc.folder / "src")
    for file in ("all.shcpack", "modules/forward.slang-module"):
        codes.append(shc.spirv(file, *GOLD).read_bytes())
    assert len(set(codes)) == 1
    assert "  struct Gold\n" in shc("inspect", "modules/gold.slang-module").stdout


def test_many_variants(shc):
    shc.write("main.slang", storing("A * 10\n#if A == 2\n+ B\n#endif\n"))
    shader = {"file": "main.slang", "defines": {"A": list(range(12)), "B": [1, 2]}}
    shc.write("m.json", json.dumps({"shaders": [shader]}))
    assert work(shc, "precompile", "m.json", "-o", "v.shcpack", "-j", 1) == (13, 0)
    link = ("v.shcpack", "-entry", "main")
    assert shc.results(*link, "-DA=11") == [110]
    assert shc.results(*link, "-DA=2", "-DB=2") == [22]
    assert "no variant" in shc.attempt(*link, "-DA=12", "-o", "a.spv").stderr


def test_a_module_file_beside_its_source_is_not_packed(packed):
    packed.write("more/six.slang", "public int six() { return SIX; }")
    packed.write("more/user.slang", storing("six()", "import six;"))
    packed("more/six.slang", "-DSIX=6", "-o", "more/six.slang-module")
    shader = {"file": "more/user.slang", "defines": {"SIX": [6, 7]}}
    packed.write("m.json", json.dumps({"shaders": [shader]}))
    packed("precompile", "m.json", "-o", "m.shcpack")
    assert packed.results("m.shcpack", "-entry", "main", "-DSIX=7") == [7]
    packed("precompile", "more", "-DSIX=6", "-o", "more.shcpack")
    assert packed.results("more/user.slang", "more.shcpack") == [6]


def test_a_pack_that_is_named_twice_counts_once(shc):
    for number in (1, 2):
        shc.write("a.slang", storing(number))
        shc("precompile", "a.slang", "-o", f"{number}.shcpack")
    assert shc.results("1.shcpack", "./1.shcpack", "-entry", "main") == [1]
    errors = shc.attempt("1.shcpack", "2.shcpack", "-entry", "main", "-o", "a.spv").stderr
    assert "'a.slang' of '1.shcpack', 'a.slang' of '2.shcpack'" in errors
