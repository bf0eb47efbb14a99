"""The Bazel rules, with Debian's Bazel, which downloads nothing."""

import contextlib
import json
import re
import subprocess

from conftest import Buffer
from installations import install
from projects import FILES, MANIFEST, contents, edit
from servers import nginx, stay_on_loopback

BUILD_FILES = {
    "base/BUILD": """
load("@shc//:defs.bzl", "shc_library")
shc_library(name = "base", srcs = ["shading.slang"], visibility = ["//visibility:public"])
""",
    "materials/BUILD": """
load("@shc//:defs.bzl", "shc_library")
shc_library(
    name = "materials", srcs = ["gold.slang", "glass.slang"], hdrs = ["tuning.h"],
    deps = ["//base"], visibility = ["//visibility:public"],
)
shc_library(
    name = "thin", srcs = ["gold.slang", "glass.slang"], hdrs = ["tuning.h"], packs = ["//base"],
    visibility = ["//visibility:public"],
)
""",
    "BUILD": """
load("@shc//:defs.bzl", "shc_permutations")
shc_permutations(
    name = "sharded", manifest = "build.json", srcs = ["forward.slang"], shards = 3,
    packs = ["//materials:thin"],
)
shc_permutations(
    name = "whole", manifest = "build.json", srcs = ["forward.slang"], deps = ["//materials"],
    flags = ["-O2"],
)
shc_permutations(name = "undeclared", manifest = "build.json", srcs = ["forward.slang"],
    includes = ["base", "materials"], tags = ["manual"])
""",
}
FOLDERS = {"shading.slang": "base", "forward.slang": "."}


@contextlib.contextmanager
def checkout(shc, name, cache):
    """Each has its own copy of the compiler and its own output folder. Yields its `bazel build`."""
    rules = install(shc.folder / f"{name}-tools") / "share/shc/bazel"
    shc.write(f"{name}/WORKSPACE", f'local_repository(name = "shc", path = "{rules}")')
    shc.write(f"{name}/build.json", json.dumps(MANIFEST))
    for file, text in FILES.items():
        shc.write(f"{name}/{FOLDERS.get(file, 'materials')}/{file}", text)
    for file, text in BUILD_FILES.items():
        shc.write(f"{name}/{file}", text)
    start = ["bazel", f"--output_user_root={shc.folder}/bazel"]
    start += ["--nohome_rc", "--max_idle_secs=60", "--host_jvm_args=-XX:TieredStopAtLevel=1"]

    def bazel(*words):
        return subprocess.run(
            [*start, *words],
            cwd=shc.folder / name,
            env=shc.environment,
            capture_output=True,
            text=True,
            timeout=300,
        )

    flags = [f"--remote_cache={cache}", "--experimental_repository_disable_download"]
    try:
        yield lambda target: bazel("build", *flags, target)
    finally:
        bazel("shutdown")


def processes(result):
    """How many actions ran, and how many came from the cache."""
    assert result.returncode == 0, result.stderr
    summary = re.search(r"\d+ process(?:es)?: (.*)\.", result.stderr)[1]
    counts = {kind: int(count) for count, kind in re.findall(r"(\d+) ([^,]+)", summary)}
    counts.pop("internal", None)
    hits = counts.pop("remote cache hit", 0)
    return sum(counts.values()), hits


def shine(shc, folder):
    index = json.loads((folder / "index.json").read_text())["permutations"]
    return sorted(shc.dispatch(folder / each["file"], [Buffer("int", [0])])[0][0] for each in index)


def test_a_second_checkout_gets_every_action_from_the_cache(shc):
    stay_on_loopback(shc.environment)
    first, second = shc.folder / "first/bazel-bin", shc.folder / "another/place/bazel-bin"
    with nginx(shc.folder / "server") as server:
        with checkout(shc, "first", server.url) as build:
            # Three packs, three shards and their merge, and the whole build.
            assert processes(build("//...")) == (8, 0)
            assert re.search(r"error\[E00001\].*shading", build("//:undeclared").stderr)
        assert (
            shine(shc, first / "sharded") == shine(shc, first / "whole") == [2, 2, 5, 8, 102, 108]
        )
        shc("build", "first/build.json", first / "materials/materials.shcpack", "-o", "direct")
        assert contents(first / "sharded") == contents(shc.folder / "direct")

        with checkout(shc, "another/place", server.url) as build:
            assert processes(build("//...")) == (0, 8)
            assert contents(second / "sharded") == contents(first / "sharded")
            edit(shc, "another/place/materials/tuning.h", "2", "3")
            assert processes(build("//...")) == (7, 0)
            assert shine(shc, second / "sharded") == [2, 3, 5, 12, 103, 112]
