"""`shc build --shard`, and `shc merge`."""

import json
import shutil

import pytest
from projects import MANIFEST, contents, counts, edit, storing, write_project

SHADERS = [
    {**MANIFEST["shaders"][0], "constants": {"kLights": [1, 2, 3, 4, 5]}},
    {"file": "forward.slang", "types": {"Material": "Glass"}},
    {"file": "forward.slang", "types": {"Material": ["Gold", "Glass"]}, "flags": ["-O0"]},
]
TOTAL = 18


@pytest.fixture
def project(shc):
    write_project(shc)
    shc.write("src/build.json", json.dumps({**MANIFEST, "shaders": SHADERS}))
    return shc


def build_shards(shc, count, *flags):
    for index in range(count):
        shc("build", "src/build.json", "--shard", f"{index}/{count}", "-o", f"s{index}", *flags)
    return [f"s{index}" for index in range(count)]


def listed(shc, folder):
    return json.loads((shc.folder / folder / "index.json").read_text())["permutations"]


@pytest.mark.parametrize("count", [1, 4, 8, 25])
def test_shards_merge_into_the_whole(project, count):
    shards = build_shards(project, count, "-no-cache")
    sizes = [len(listed(project, shard)) for shard in shards]
    assert sum(sizes) == TOTAL and max(sizes) - min(sizes) <= 1
    project("merge", *reversed(shards), "-o", "merged", "-j", "3")
    project("build", "src/build.json")
    assert contents(project.folder / "merged") == contents(project.folder / "src/out")


def test_shards_may_come_from_other_checkouts(project):
    shutil.copytree(project.folder / "src", project.folder / "far away")
    project("build", "src/build.json", "--shard", "0/2", "-o", "s0")
    project("build", project.folder / "far away/build.json", "--shard", "1/2", "-no-cache")
    project("merge", "s0", "far away/out", "-o", "s0")
    project("build", "src/build.json")
    assert contents(project.folder / "s0") == contents(project.folder / "src/out")


def test_merge_updates_an_earlier_one(project):
    project("merge", *build_shards(project, 3), "-o", "merged")
    project.write("merged/notes.txt", "mine")
    before = {path.name: path.stat().st_ino for path in (project.folder / "merged").iterdir()}
    edit(project, "src/glass.slang", "light + 1", "light + 20")
    project("merge", *build_shards(project, 3), "-o", "merged")
    project("build", "src/build.json")
    whole = contents(project.folder / "src/out")
    assert contents(project.folder / "merged") == {**whole, "notes.txt": b"mine"}
    kept = (whole.keys() & before.keys()) - {"index.json"}
    assert kept and all((project.folder / "merged" / n).stat().st_ino == before[n] for n in kept)


def test_merge_refuses_what_is_not_one_build(project):
    def refusal(*folders):
        result = project.attempt("merge", *folders, "-o", "merged")
        assert result.returncode == 1 and not (project.folder / "merged/index.json").exists()
        return result.stderr

    def second(folder, *flags):
        project("build", "src/build.json", "--shard", "1/2", "-o", folder, *flags)
        return folder

    build_shards(project, 2)
    project("build", "src/build.json")
    assert "shard 1/2 is missing" in refusal("s0")
    assert "'s0' is shard 0 too" in refusal("s0", "s1", "s0")
    assert "not made by `shc build --shard`" in refusal("src/out")
    assert "cannot read its index.json" in refusal("s0", "nowhere")
    assert "differs from that of 's0'" in refusal("s0", second("other", "-DFOG=1"))
    edit(project, "src/shading.slang", "kBase = 100", "kBase = 200")
    assert "another 'shading.slang'" in refusal("s0", second("later"))
    name = listed(project, "s1")[0]["file"]
    project.write(f"s1/{name}", "garbage")
    assert f"'s1/{name}': it is damaged" in refusal("s0", "s1")
    text = (project.folder / "s1/index.json").read_text()
    for size in range(0, len(text) - 4, 97):
        project.write("s1/index.json", text[:size])
        assert "damaged" in refusal("s0", "s1")


def test_failures_survive_a_merge(project):
    edit(project, "src/forward.slang", "+= kBase", "+= missing")
    for index in range(2):
        project.attempt("build", "src/build.json", "--shard", f"{index}/2", "-o", f"s{index}")
    result = project.attempt("merge", "s0", "s1", "-o", "merged")
    assert result.returncode == 1 and "5 of the permutations failed" in result.stderr
    project.attempt("build", "src/build.json")
    assert contents(project.folder / "merged") == contents(project.folder / "src/out")


@pytest.mark.parametrize("shard", ["2/2", "1", "0/0", "-1/2", "0/2x", "/2", "0/99999999999"])
def test_bad_shard(project, shard):
    assert (
        "--shard takes I/N" in project.attempt("build", "src/build.json", "--shard", shard).stderr
    )


def test_shard_does_only_its_part(project):
    found = counts(project, "build", "src/build.json", "--shard", "0/6")
    assert found["links"] == len(listed(project, "src/out")) == 3


def test_merge_refuses_shards_that_found_other_files(shc):
    shc.write("main.slang", storing("kValue + N", '#include "value.h"'))
    for folder, value in (("one", 1), ("two", 2)):
        shc.write(f"{folder}/value.h", f"static const int kValue = {value};")
    shc.write("m.json", '{"shaders": [{"file": "main.slang", "defines": {"N": [0, 1]}}]}')
    shc("build", "m.json", "-I", "one", "--shard", "0/2", "-o", "first")
    shc("build", "m.json", "-I", "two", "--shard", "1/2", "-o", "second")
    assert "options" in shc.attempt("merge", "first", "second", "-o", "out").stderr
    shc.write("value.h", "static const int kValue = 3;")
    shc("build", "m.json", "-I", "one", "--shard", "1/2", "-o", "second")
    assert "another 'value.h'" in shc.attempt("merge", "first", "second", "-o", "out").stderr
