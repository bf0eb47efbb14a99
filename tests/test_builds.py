"""`shc build`."""

import json
import random
import shutil
import subprocess
import time

import pytest
from conftest import Buffer
from projects import MANIFEST, contents, edit, work, write_project

BUILD = ("build", "src/build.json")


@pytest.fixture
def built(shc):
    write_project(shc)
    assert work(shc, *BUILD, "-j", "4") == (5, 6)
    return shc


def index(shc):
    return json.loads((shc.folder / "src/out/index.json").read_text())["permutations"]


def change_shader(shc, **changes):
    shader = {**MANIFEST["shaders"][0], **changes}
    shc.write("src/build.json", json.dumps({**MANIFEST, "shaders": [shader]}))


def test_every_permutation_runs(built):
    assert len(index(built)) == 6
    for entry in index(built):
        lights = entry["constants"]["kLights"]
        shine = lights * 2 if entry["types"]["Material"] == "Gold" else lights + 1
        code = built.folder / "src/out" / entry["file"]
        assert built.dispatch(code, [Buffer("int", [0])]) == [
            [shine + 100 * entry["defines"]["FOG"]]
        ]
        reflection = json.loads((built.folder / "src/out" / entry["reflection"]).read_text())
        assert reflection["parameters"][0]["name"] == "result"


def test_equal_code_shares_a_file(built):
    before = contents(built.folder / "src/out").keys()
    change_shader(built, defines={"FOG": [0, 1], "UNREAD": [0.5, None, "text"]})
    assert work(built, *BUILD, "-j", "1") == (0, 0)
    assert len(index(built)) == 18 and contents(built.folder / "src/out").keys() == before


def test_nothing_to_do(built):
    def stamps():
        return {
            path: (path.stat().st_ino, path.stat().st_mtime_ns)
            for path in (built.folder / "src/out").iterdir()
        }

    before = stamps()
    assert work(built, *BUILD) == (0, 0)
    assert stamps() == before


def test_edit_relinks_what_reaches_it(built):
    edit(built, "src/glass.slang", "light + 1", "light + 2")
    assert work(built, *BUILD) == (1, 2)
    edit(built, "src/shading.slang", "x + 7", "x + 8 /* later */")
    assert work(built, *BUILD) == (1, 0)
    edit(built, "src/tuning.h", "2", "3")
    reasons = built(*BUILD, "-explain").stderr
    assert "compiled 'src/gold.slang': it includes 'tuning.h', which changed" in reasons
    assert reasons.count("it uses something that changed in 'src/gold.slang'") == 4


def test_only_listed_files_are_removed(built):
    built.write("src/out/notes.txt", "mine")
    built.write("src/precious.spv", "mine")
    edit(built, "src/out/index.json", index(built)[0]["file"], "../precious.spv")
    change_shader(built, constants={"kLights": 1}, defines={}, exclude=[])
    built(*BUILD)
    listed = {entry[key] for entry in index(built) for key in ("file", "reflection")}
    assert set(contents(built.folder / "src/out")) == listed | {"index.json", "notes.txt"}
    assert (built.folder / "src/precious.spv").exists()


def test_deleted_or_damaged_output_is_restored(built):
    before = contents(built.folder / "src/out")
    (built.folder / "src/out" / index(built)[0]["file"]).unlink()
    built.write("src/out/" + index(built)[1]["file"], "garbage")
    built(*BUILD)
    assert contents(built.folder / "src/out") == before


def test_failure_is_named_and_keeps_the_last_good_code(built):
    before = index(built)
    edit(built, "src/forward.slang", "+= kBase", "+= missing")
    edit(built, "src/glass.slang", "light + 1", "light + 2")
    result = built.attempt(*BUILD)
    assert result.returncode == 1 and result.stderr.count("error[") == 1
    assert (
        "failed: forward.slang -D FOG=1 -entry shade -type Material=Gold -const kLights=4"
        in result.stderr
    )
    for old, new in zip(before, index(built), strict=True):
        assert new.get("failed", False) == bool(new["defines"]["FOG"])
        assert (old["file"] == new["file"]) == (new["types"]["Material"] == "Gold")
        assert (built.folder / "src/out" / new["file"]).exists()


def test_depfile_and_own_target(built):
    change_shader(built, flags=["-target", "spirv-asm"])
    built(*BUILD, "-depfile", "all.d")
    assert "OpEntryPoint" in (built.folder / "src/out" / index(built)[0]["file"]).read_text()
    words = (built.folder / "all.d").read_text().split()
    assert words[0] == "src/out/index.json:" and {"src/build.json", "src/tuning.h"} < set(words)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"define": {}}, "$.shaders[0].define is not a key"),
        ({"types": {"Material": []}}, "has no values"),
        ({"types": {"Material": [1]}}, "$.shaders[0].types.Material[0] must be a name"),
        ({"exclude": [{"MIST": 1}]}, "$.shaders[0].exclude[0].MIST is not a macro"),
        ({"exclude": [{"FOG": 5}]}, "no value 5"),
        ({"defines": {f"M{bit}": [0, 1] for bit in range(70)}}, "limit"),
        ({"flags": ["-o", "x.spv"]}, "output file"),
        ({"file entry": 1}, "is not a key"),
        ({"flags": ["-O0", 1]}, "$.shaders[0].flags[1] must be a string"),
        ({"flags": ["-fast"]}, "$.shaders[0].flags has a mistake: there is no option '-fast'"),
        ({"constants": {"a=b": 1}}, "not a name"),
        ({"file": "gone.slang"}, "gone.slang"),
    ],
)
def test_bad_manifests(shc, changes, message):
    write_project(shc)
    change_shader(shc, **changes)
    result = shc.attempt(*BUILD)
    assert result.returncode == 1 and message in result.stderr


def test_manifest_as_an_editor_saves_it(built):
    before = contents(built.folder / "src/out")
    for encoding in ("utf-8-sig", "utf-16"):
        built.write(
            "src/build.json", json.dumps(MANIFEST, indent=1).replace("\n", "\r\n").encode(encoding)
        )
        built(*BUILD)
        assert contents(built.folder / "src/out") == before
    built.write("src/build.json", '{"shaders": [,]}')
    assert "src/build.json:1:14" in built.attempt(*BUILD).stderr


def test_watch(built):
    def await_index(condition):
        deadline = time.monotonic() + 60
        while not condition(index(built)):
            assert time.monotonic() < deadline
            time.sleep(0.02)

    first = index(built)
    command = [built.program, *BUILD, "--watch"]
    with subprocess.Popen(
        command, cwd=built.folder, env=built.environment, stderr=subprocess.DEVNULL
    ) as watcher:
        try:
            built.write("src/tuning.h", "#define GOLD_GAIN missing\n")
            await_index(lambda entries: entries[0].get("failed"))
            assert index(built)[0]["file"] == first[0]["file"]
            built.write("src/tuning.h", "#define GOLD_GAIN 9\n")
            await_index(lambda entries: entries[0]["file"] != first[0]["file"])
        finally:
            watcher.terminate()


# Each can be undone, and leaves a program that compiles.
EDITS = [
    ("glass.slang", "light + 1", "light + 3"),
    ("glass.slang", "import shading;", "import shading; /* moved */\n\n"),
    ("glass.slang", "public struct", "Texture2D unusedMap; public  struct"),
    ("shading.slang", "kBase = 100", "kBase = 200"),
    ("shading.slang", "unused(int x)", "unused(int x, int y = 1)"),
    ("shading.slang", "x + 7", "x + 9"),
    ("shading.slang", "public interface", "public static const int kNew = 1; public  interface"),
    ("gold.slang", "light * GOLD_GAIN", "unused(light) + kBase"),
    ("gold.slang", '#include "tuning.h"', '#include  "tuning.h"\n#ifdef FOG\nint foggy;\n#endif'),
    ("inc/tuning.h", "GAIN 2", "GAIN (2 + FOG)"),
    ("forward.slang", "numthreads(1, 1, 1)", "numthreads(2, 1, 1)"),
    ("forward.slang", "import shading;", "import  shading; import glass;"),
    ("build.json", '"-target"', '"-O0",  "-target" '),
    ("build.json", '"spirv"', '"spirv" , "-g1"'),
    ("build.json", "[1, 4]", "[4, 2, 1]"),
]


def test_incremental_builds_equal_clean_ones(shc):
    write_project(shc)
    edit(shc, "src/build.json", '"spirv"]', '"spirv", "-I", "inc"]')
    (shc.folder / "src/inc").mkdir()
    shadow = shc.folder / "src/tuning.h"
    shadow.rename(shc.folder / "src/inc/tuning.h")
    chance, applied = random.Random(3), set()
    for _ in range(70):
        choice = chance.choice([*EDITS, None])
        if not choice and shadow.exists():
            shadow.unlink()
        elif not choice:
            shadow.write_text("#define GOLD_GAIN 5\n")
        else:
            file, old, new = choice
            edit(shc, f"src/{file}", *((new, old) if choice in applied else (old, new)))
            applied ^= {choice}
        shc(*BUILD, "-j", "3")
        incremental = contents(shc.folder / "src/out")
        shutil.rmtree(shc.folder / "src/out")
        shc(*BUILD, "-no-cache", "-j", "1")
        assert incremental == contents(shc.folder / "src/out"), choice
