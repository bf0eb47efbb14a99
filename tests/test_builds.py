"""`shc build`."""

import itertools
import json
import os
import pty
import random
import shutil
import signal
import subprocess
import threading
import time

import pytest
from conftest import Buffer
from projects import MANIFEST, contents, counts, edit, storing, work, write_project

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
        ({"flags": ["-o", "x.spv"]}, "ask for files"),
        ({"flags": ["--shard", "0/2"]}, "$.shaders[0].flags cannot have --shard"),
        ({"flags": ["-I lib"]}, "$.shaders[0].flags[0] has an option and its value"),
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
            # As a copy does that keeps times.
            status = (built.folder / "src/tuning.h").stat()
            watcher.send_signal(signal.SIGSTOP)
            header = built.write("src/tuning.h", "#define GOLD_GAIN 2\n")
            os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
            watcher.send_signal(signal.SIGCONT)
            await_index(lambda entries: entries == first)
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
    ("build.json", '"FOG": [0, 1]', '"FOG": [1, 0], "MIST": [null, 2]'),
    ("glass.slang", "(int light)", "(int   light\n#ifdef MIST\n#warning misty\n#endif\n)"),
    ("gold.slang", "public struct", "export static const int kExtra = 5; public  struct"),
    ("shading.slang", "(int light);", "(int light) ; static int glow() { return 1; }"),
]


def test_incremental_builds_equal_clean_ones(shc):
    write_project(shc)
    edit(shc, "src/build.json", '"spirv"]', '"spirv", "-I", "inc"]')
    edit(shc, "src/forward.slang", "RWStruct", "extern static const int kExtra = 0; RWStruct")
    edit(shc, "src/forward.slang", "(kLights)", "(kLights) + kExtra")
    (shc.folder / "src/inc").mkdir()
    shadow = shc.folder / "src/tuning.h"
    shadow.rename(shc.folder / "src/inc/tuning.h")
    chance, applied = random.Random(3), set()
    for _ in range(100):
        choice = chance.choice([*EDITS, None])
        if not choice and shadow.exists():
            shadow.unlink()
        elif not choice:
            shadow.write_text("#define GOLD_GAIN 5\n")
        else:
            file, old, new = choice
            edit(shc, f"src/{file}", *((new, old) if choice in applied else (old, new)))
            applied ^= {choice}
        warnings = shc(*BUILD, "-j", "3").stderr
        incremental = contents(shc.folder / "src/out")
        shutil.rmtree(shc.folder / "clean", ignore_errors=True)
        assert shc(*BUILD, "-no-cache", "-j", "1", "-o", "clean").stderr == warnings, choice
        assert incremental == contents(shc.folder / "clean"), choice


def write_manifest(shc, **shader):
    shc.write("m.json", json.dumps({"shaders": [{"file": "main.slang", **shader}]}))
    return ("build", "m.json")


def listed(shc):
    return json.loads((shc.folder / "out/index.json").read_text())["permutations"]


def test_settings_share_only_the_modules_that_they_may(shc):
    shc.write("plain.slang", "public int plain() { return 1; }")
    shc.write("leaf.slang", "#ifndef B\n#define B 7\n#endif\npublic static const int kLeaf = B;")
    shc.write("left.slang", "import leaf; public int side() { return kLeaf * 10; }")
    shc.write("right.slang", "import plain; public int side() { return plain() * 100; }")
    shc.write(
        "fork.slang", "#if A\n__exported import left;\n#else\n__exported import right;\n#endif"
    )
    shc.write("main.slang", storing("side() + plain() + C", "import fork; import plain;"))
    build = write_manifest(shc, defines={"C": [0, 2], "A": [0, 1], "B": [None, 3, 4]})
    for threads in (1, 4):
        assert work(shc, *build, "-no-cache", "-j", threads)[1] == 12
        for entry in listed(shc):
            a, b, c = (entry["defines"][name] for name in "ABC")
            found = shc.dispatch(shc.folder / "out" / entry["file"], [Buffer("int", [0])])
            assert found == [[((b or 7) * 10 if a else 100) + 1 + c]]


@pytest.mark.parametrize("command", ["build", "precompile"])
def test_threads_that_wait_compile_imports_once(shc, command):
    names = [f"m{index}" for index in range(40)]
    shc.write("base.slang", "public static const int kOne = 1;")
    for name in names:
        shc.write(
            f"{name}.slang", f"import base;\n#warning {name}\nint {name}() {{ return kOne; }}"
        )
    imports = "".join(f"import {name};" for name in names)
    shc.write("main.slang", storing("m0() + m39() + kN", imports + "extern static const int kN;"))
    build = write_manifest(shc, constants={"kN": list(range(8))})
    words = (*(build if command == "build" else (command, "main.slang")), "-no-cache")
    warnings = shc(*words, "-j", "1").stderr
    for _ in range(4):
        result = shc(*words, "-j", "4", "-stats-json", "-")
        assert json.loads(result.stdout)["modules_compiled"] == 42 and result.stderr == warnings
    shc.write("m30.slang", "import main;")
    assert "imports itself" in shc.attempt(*words, "-j", "4").stderr


def test_threads_drop_the_modules_of_past_settings(shc):
    def peak(count):
        build = write_manifest(shc, defines={"N": list(range(count))})
        command = [shc.program, *build, "-no-cache", "-j", "2"]
        process = subprocess.Popen(command, cwd=shc.folder, env=shc.environment)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0 and len({entry["file"] for entry in listed(shc)}) == count
        return usage.ru_maxrss << 10

    size = 400_000
    shc.write("main.slang", storing("N", f"void {'f' * size}() {{}}"))
    growth = -peak(150) + peak(300)
    # A sanitizer keeps freed memory.
    assert growth < 150 * size / 3 or b"__asan_init" in shc.program.read_bytes()


def test_sources_saved_during_builds_leave_no_wrong_entry(shc):
    def save(value):
        shc.write("next", f"#define GOLD_GAIN {value}\n").replace(shc.folder / "src/tuning.h")

    def keep_saving():
        while not done.is_set():
            for value in range(3):
                save(value)

    write_project(shc)
    done = threading.Event()
    saver = threading.Thread(target=keep_saving)
    saver.start()
    try:
        for _ in range(25):
            shc(*BUILD, "-j", "3")
    finally:
        done.set()
        saver.join()
    for value in range(3):
        save(value)
        shc(*BUILD)
        shc(*BUILD, "-no-cache", "-o", "clean")
        assert contents(shc.folder / "src/out") == contents(shc.folder / "clean")


def test_whole_build_comes_from_the_store(built):
    before = contents(built.folder / "src/out")
    shutil.rmtree(built.folder / "src/out")
    found = counts(built, *BUILD, "-depfile", "all.d")
    assert (found["links"], found["links_from_cache"]) == (0, 6)
    assert contents(built.folder / "src/out") == before
    assert "src/tuning.h" in (built.folder / "all.d").read_text()
    assert work(built, *BUILD, "-O0")[1] == 6
    built.write(
        "src/Gold.slang", (built.folder / "src/glass.slang").read_text().replace("Glass", "Gold")
    )
    assert work(built, *BUILD) == (1, 4)


def test_whole_compile_comes_from_the_store(shc):
    names = [f"m{index}" for index in range(12)]
    for name in names:
        shc.write(f"lib/{name}.slang", f"int {name}() {{ return 1; }}" + " " * 40000)
    shc.write(
        "main.slang", storing("m3()", "#warning w\n" + "".join(f"import {n};" for n in names))
    )
    words = ("main.slang", "-I", "lib", "-o", "a.spv", "-reflection-json", "-", "-depfile", "a.d")

    def outcome(*flags):
        result = shc(*words, *flags)
        files = [(shc.folder / name).read_bytes() for name in ("a.spv", "a.d")]
        (shc.folder / "a.spv").unlink()
        return result.stdout, result.stderr, files

    first = outcome()
    assert outcome() == first
    edit(shc, "lib/m3.slang", "return 1", "return 2")
    assert first != outcome() == outcome() == outcome("-no-cache")
    shc.write("m3.slang", "int m3() { return 3; }")
    assert outcome() == outcome("-no-cache")


def test_a_link_to_a_header_is_not_a_copy_of_it(shc):
    header = shc.write("a.h", "#pragma once\n+ 1\n")
    shc.write("main.slang", storing('0\n#include "a.h"\n#include "b.h"\n'))
    shutil.copy(header, shc.folder / "b.h")
    assert shc.results("main.slang") == [2]
    (shc.folder / "b.h").unlink()
    (shc.folder / "b.h").symlink_to(header)
    assert shc.results("main.slang") == [1]


def test_index_that_was_reformatted_still_tells_what_to_remove(built):
    built.write("src/out/index.json", json.dumps({"permutations": index(built)}, indent=4))
    change_shader(built, constants={"kLights": 1}, defines={}, exclude=[])
    built(*BUILD)
    names = {entry[key] for entry in index(built) for key in ("file", "reflection")}
    assert set(contents(built.folder / "src/out")) == names | {"index.json"}


def test_a_terminal_gets_a_summary(built):
    ours, theirs = pty.openpty()
    command = [built.program, *BUILD]
    subprocess.run(command, cwd=built.folder, env=built.environment, stderr=theirs, check=True)
    assert b"6 permutations: 0 linked, 6 unchanged, 0 failed" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


def test_several_entries(shc):
    shc.write("main.slang", storing("1") + "[numthreads(1, 1, 1)] void other() { result[0] = 2; }")
    shc(*write_manifest(shc, entries=["main", "other"]))
    for entry, value in zip(listed(shc), (1, 2), strict=True):
        assert shc.dispatch(shc.folder / "out" / entry["file"], [Buffer("int", [0])]) == [[value]]


def test_importer_is_recompiled_for_what_a_body_implies(shc):
    shc.write("lib.slang", "public int get() { return 1; }")
    shc.write("main.slang", storing("get()", "import lib;"))
    build = write_manifest(shc)
    assert work(shc, *build) == (2, 1)
    edit(shc, "lib.slang", "return 1", "return 2")
    assert work(shc, *build) == (1, 1)
    edit(shc, "lib.slang", "return 2", "discard; return 2")
    incremental, clean = shc.attempt(*build), shc.attempt(*build, "-no-cache")
    assert incremental.returncode == 1 and incremental.stderr == clean.stderr


@pytest.mark.parametrize("flags", [[], ["-g1"], ["-g2"]])
def test_warnings_and_lines_tie_a_result_only_to_their_files(shc, flags):
    def redone():
        result = shc(*build, "-stats-json", "-")
        assert result.stderr == shc(*build, "-no-cache", "-o", "clean").stderr
        assert contents(shc.folder / "out") == contents(shc.folder / "clean")
        found = json.loads(result.stdout)
        return found["modules_compiled"], found["links"]

    shc.write("unused.slang", "int unused() { return 1; }")
    shc.write("lib.slang", "int get() { return 1; }\n[[vk::binding(0)]] Texture2D a;\n")
    prelude = "import unused; import lib;\n#warning own\n[[vk::binding(0)]] Texture2D b;"
    shc.write("main.slang", storing("get()", prelude))
    build = write_manifest(shc, flags=flags)
    assert "overlaps" in shc(*build).stderr
    edit(shc, "unused.slang", "int", "// A comment\nint")
    assert redone() == (1, 0)
    edit(shc, "lib.slang", "return 1", "return 2")
    assert redone() == (1, 1)
    edit(shc, "lib.slang", "int get", "\n\nint get")
    assert redone() == (1, 1)
    edit(shc, "lib.slang", "Texture2D a;", "Texture2D a; // quoted")
    assert redone() == (1, 1)


def test_comment_that_moves_no_line_keeps_debug_information(shc):
    shc.write("lib.slang", "int get(int x = int(sqrt(float(WaveGetLaneCount())))) { return x; }")
    shc.write("main.slang", storing("get()", "import lib;"))
    build = write_manifest(shc, flags=["-g1"])
    shc(*build)
    edit(shc, "main.slang", "import lib;", "import lib; // why")
    assert work(shc, *build) == (1, 0)
    edit(shc, "lib.slang", "int get", "\nint get")
    shc(*build)
    shc(*build, "-no-cache", "-o", "clean")
    assert contents(shc.folder / "out") == contents(shc.folder / "clean")


def test_every_target(shc):
    shc.write("main.slang", storing("N"))
    targets = {
        "spirv": ".spv",
        "c": ".c",
        "cpp": ".cpp",
        "cuda": ".cu",
        "glsl": ".glsl",
        "hlsl": ".hlsl",
        "metal": ".metal",
    }
    shaders = [{"file": "main.slang", "flags": ["-target", name]} for name in targets]
    shc.write("m.json", json.dumps({"shaders": shaders}))
    for value in (1, 2):
        shc("build", "m.json", f"-DN={value}")
        for index in range(2):
            shc("build", "m.json", f"-DN={value}", "--shard", f"{index}/2", "-o", f"s{index}")
        shc("merge", "s0", "s1", "-o", "merged")
        files = contents(shc.folder / "out")
        assert files == contents(shc.folder / "merged")
        names = {entry.get(key) for entry in listed(shc) for key in ("file", "reflection")}
        assert files.keys() == names - {None} | {"index.json"}
        for entry, name in zip(listed(shc), targets, strict=True):
            shc("main.slang", f"-DN={value}", "-target", name, "-o", f"alone{targets[name]}")
            assert files[entry["file"]] == (shc.folder / f"alone{targets[name]}").read_bytes()
            assert entry["file"].endswith(targets[name])
            assert ("reflection" in entry) == (name not in ("hlsl", "metal"))


def test_threads_compile_a_module_once_for_the_macros_that_it_reads(shc):
    shc.write("lib.slang", "public int get() { return SLOW; }")
    filler = "".join(f"int f{index}() {{ return {index}; }}" for index in range(300))
    shc.write("main.slang", storing("get() + FAST", "import lib;" + filler))
    build = write_manifest(shc, defines={"SLOW": [0, 1, 2, 3], "FAST": list(range(6))})
    for _ in range(4):
        assert work(shc, *build, "-no-cache", "-j", "4") == (4 + 6, 24)


def test_module_file_does_not_hide_the_macros_of_a_build(shc):
    shc.write("gain.slang", "public int gain() { return GAIN; }")
    shc.write("main.slang", storing("gain()", "import gain;"))
    shc("gain.slang", "-DGAIN=2", "-o", "gain.slang-module")
    assert shc("main.slang", "-DGAIN=2", "-DUNREAD", "-o", "a.spv").stderr == ""
    assert "the source is used" in shc(*write_manifest(shc, defines={"GAIN": [1, 2, 3]})).stderr
    for entry in listed(shc):
        code = shc.folder / "out" / entry["file"]
        assert shc.dispatch(code, [Buffer("int", [0])]) == [[entry["defines"]["GAIN"]]]


def test_module_file_does_not_hide_a_header_that_has_appeared(shc):
    body = '\n#if __has_include("local.h")\n2\n#else\n1\n#endif\n'
    shc.write("gain.slang", f"public int gain() {{ return {body}; }}")
    shc.write("main.slang", storing("gain()", "import gain;"))
    shc("gain.slang", "-o", "gain.slang-module")
    assert shc("main.slang", "-o", "a.spv").stderr == ""
    shc.write("local.h", "")
    assert shc.results("main.slang") == [2]


def test_command_line_overrides_flags_and_axes_override_both(shc):
    shc.write("main.slang", storing("A + FROM\n#ifdef B\n+ B\n#endif\n", '#include "from.h"'))
    shc.write("given/from.h", "#define FROM 100")
    shc.write("listed/from.h", "#define FROM 200")
    flags = ["-target", "cuda", "-I", "listed", "-DA=1", "-DB=50"]
    build = write_manifest(shc, flags=flags, defines={"B": [None, 10, 10]})
    assert shc(*build, "-target", "spirv", "-I", "given", "-DA=2", "-DB=60").stderr == ""
    codes = [shc.folder / "out" / entry["file"] for entry in listed(shc)]
    assert [shc.dispatch(code, [Buffer("int", [0])]) for code in codes] == [[[102]], [[112]]]


def test_exclusions_leave_what_no_rule_names(shc):
    shc.write("main.slang", storing(1))
    axes = {"A": [0, 1, None], "ONE": [7], "B": ["x", "y"], "C": [0, 1, 2, 3]}
    rules = [{"A": [None], "C": [1, 3]}, {"B": ["x"], "A": [0, 1], "ONE": [7]}, {"C": [0]}]
    shc(*write_manifest(shc, defines=axes, exclude=rules))
    every = (dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values()))
    assert [entry["defines"] for entry in listed(shc)] == [
        each for each in every if not any(all(each[k] in rule[k] for k in rule) for rule in rules)
    ]


def test_explain_tells_what_changed(shc):
    def reason(*flags):
        return shc("main.slang", "-explain", *flags).stderr.removeprefix("compiled 'main.slang': ")

    shc.write("main.slang", storing("A"))
    assert reason("-DA=1") == "it is new\n"
    assert reason("-DA=2") == "the macros that it reads have new values\n"
    assert reason("-DA=2", "-I", "more") == "the search paths changed\n"
    assert reason("-DA=2", "-I", "more", "-zero-initialize") == "its options changed\n"
    shc.write("main.slang", storing("A + 1"))
    assert reason("-DA=2") == "its source changed\n"
    assert reason("-DA=2") == ""
