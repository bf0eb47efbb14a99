#!/usr/bin/env python3
"""Times builds, packs and shards of a generated renderer, beside slangc -O0."""

import argparse
import filecmp
import itertools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from axes import AXES
from measure import PROCESS, Command, CompileFailed
from run import INNER, ROOT, program

PARTS = ("builds", "library", "farm", "shared")
FARM_LIGHTS = 391  # times 64 materials and 4 settings of the booleans: just over 100,000
SHARD_COUNT = 8
OUTPUT = "generateOutput"
WHOLE = "whole"  # the linked flavour, in a program of all materials, as an engine would load them


def show(what: str, value: str, goal: str = "") -> None:
    print(f"{what:58} {value:>22}   {goal and 'goal: ' + goal}".rstrip(), flush=True)


def make_renderer(folder: Path, materials: int) -> Path:
    script = ROOT / "tools/make_renderer.py"
    subprocess.run([sys.executable, script, folder, str(materials)], check=True)
    return folder


def shader_of(manifest: Path) -> dict[str, Any]:
    shader: dict[str, Any] = json.loads(manifest.read_text())["shaders"][0]
    return shader


def settings_of(manifest: Path) -> list[dict[str, str]]:
    shader = shader_of(manifest)
    axes = shader.get("defines", {}) | shader.get("types", {}) | shader.get("constants", {})
    texts = [[json.dumps(value).strip('"') for value in values] for values in axes.values()]
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*texts)]


def slangc_arguments(slangc: str, folder: Path, flavour: str, setting: dict[str, str]) -> list[str]:
    if flavour == "macros":
        return [f"-D{name}={value}" for name, value in setting.items()] + ["macros.slang"]
    types = str(shader_of(folder / "linked.json")) if flavour == WHOLE else setting["Material"]
    modules = ["common", *sorted(set(re.findall(r"Material\d+", types)))]
    (folder / "choice.slang").write_text(
        "".join(f"import {module.lower()};\n" for module in modules)
        + f"export struct Material : IMaterial = {setting['Material']};\n"
        + f"export static const int kLights = {setting['kLights']};\n"
        + f"export static const bool kShadows = {setting['kShadows']};\n"
        + f"export static const bool kFog = {setting['kFog']};\n"
    )
    Command([slangc, "choice.slang", "-o", "choice.slang-module"], folder).run()
    return ["linked.slang", "choice.slang-module"]


def slangc_means(options: argparse.Namespace, folder: Path, flavour: str) -> dict[str, float]:
    """Milliseconds for each permutation, by timer, from a sample of them."""
    rest = ["-entry", "shade", "-target", "spirv", "-O0", "-o", "peer.spv"]
    settings = settings_of(folder / ("macros.json" if flavour == "macros" else "linked.json"))
    runs = []
    for setting in random.Random(0).sample(settings, options.samples):
        words = [options.slangc, *slangc_arguments(options.slangc, folder, flavour, setting), *rest]
        runs.append(Command([*words, "-report-perf-benchmark"], folder).milliseconds())
    return {timer: statistics.mean(run[timer] for run in runs) for timer in (INNER, OUTPUT)}


def peers_of(options: argparse.Namespace, folder: Path) -> dict[str, list[tuple[str, float, str]]]:
    """For each flavour: what slangc does, in how many milliseconds, and the goal."""
    if not options.slangc:
        return {"linked": [], "macros": []}
    linked, whole, macros = (
        slangc_means(options, folder, kind) for kind in ("linked", WHOLE, "macros")
    )
    return {
        "linked": [
            (OUTPUT, linked[OUTPUT], "200x"),
            (f"{OUTPUT} with all 64 imported", whole[OUTPUT], "200x"),
        ],
        "macros": [(INNER, macros[INNER], "100x")],
    }


def cold(build: Command, serial: "itertools.count[int]") -> Command:
    """Into new folders, since removing thousands of files slows what the disk does next."""
    place = build.folder / f"run{next(serial)}"
    place.mkdir()
    return replace(build, words=[*build.words, "-o", str(place / "out")], store=place / "store")


def time_builds(options: argparse.Namespace, folder: Path) -> None:
    serial = itertools.count()
    material = folder / "material7.slang"
    text = material.read_text()
    for flavour, peers in peers_of(options, folder).items():
        count = len(settings_of(folder / f"{flavour}.json"))
        words = [options.shc, "build", f"{flavour}.json", "-j"]
        rounds = []
        for _ in range(options.rounds):
            one, two = (cold(Command([*words, threads], folder), serial) for threads in "12")
            times = [command.milliseconds()[PROCESS] for command in (one, two, one)]
            material.write_text(text.replace("+ 0.05", "+ 0.06"))
            rounds.append([*times, one.milliseconds()[PROCESS]])
            material.write_text(text)
        single, double, idle, edited = (min(times) for times in zip(*rounds, strict=True))
        show(f"{flavour}: cold build of {count} permutations, -j 1", f"{single:.0f} ms")
        show("  for each permutation", f"{single / count:.3f} ms")
        for what, peer, goal in peers:
            show(f"  against slangc's {what}", f"{peer:.0f} ms, {peer * count / single:.0f}x", goal)
        show("  -j 2", f"{double:.0f} ms, {single / double:.2f}x", "1.8x")
        show("  with nothing to do", f"{idle:.0f} ms, {idle / single:.1%}", "under 10%")
        show("  after an edit to one material", f"{edited:.0f} ms, {edited / single:.1%}")


def time_library(options: argparse.Namespace, folder: Path) -> None:
    client = str(Path(options.shc).parent / "examples/example-time-links")
    folders = [folder, make_renderer(folder / "larger", 640)]
    for place in folders:
        Command(
            [options.shc, "precompile", "linked.json", "-no-cache", "-o", "a.shcpack"], place
        ).run()

    def figures(place: Path, count: int) -> list[float]:
        output = Command([client, "a.shcpack", str(count)], place).run()
        return [float(number) for number in re.findall(r"[\d.]+", output)]

    rounds = [[figures(place, 1)[0] for place in folders] for _ in range(10 * options.rounds)]
    small, large = (statistics.median(times) for times in zip(*rounds, strict=True))
    show("library: open a pack and link once (median)", f"{small:.3f} ms", "under 1 ms")
    show("  with ten times the modules", f"{large:.3f} ms, {large / small - 1:+.0%}", "within 20%")
    _, later, before, after = figures(folder, options.links)
    show("  each later link", f"{later:.3f} ms")
    show(f"  peak KB before and after {options.links} links", f"{before:.0f}, {after:.0f}", "flat")


def time_and_peak(command: Command) -> str:
    seconds, kilobytes = command.run("time", "--format=\n%e %M").split()[-2:]
    return f"{float(seconds):.1f} s, {int(kilobytes) / 1024:.0f} MB"


def are_equal(first: Path, second: Path) -> bool:
    names = sorted(os.listdir(first))
    return names == sorted(os.listdir(second)) and all(
        filecmp.cmp(first / name, second / name, shallow=False) for name in names
    )


def time_farm(options: argparse.Namespace, folder: Path) -> None:
    for flavour, group, name in (
        ("linked", "constants", "kLights"),
        ("macros", "defines", "LIGHTS"),
    ):
        shader = shader_of(folder / f"{flavour}.json")
        shader[group][name] = list(range(1, options.farm_lights + 1))
        (folder / "farm.json").write_text(json.dumps({"shaders": [shader]}))
        count = len(settings_of(folder / "farm.json"))
        place = folder / "farm"
        words = [options.shc, "build", "farm.json", "-j", "2", "-o"]
        whole = Command([*words, "farm/whole"], folder, place / "store")
        show(f"{flavour}: {count} permutations, -j 2", time_and_peak(whole), "60 s, 500 MB")
        show("  with nothing to do", time_and_peak(whole))
        shards = [f"farm/{index}" for index in range(SHARD_COUNT)]
        for index, shard in enumerate(shards):
            part = ["--shard", f"{index}/{SHARD_COUNT}", "-no-cache"]
            figure = time_and_peak(Command([*words, shard, *part], folder))
        show(f"  the last of {SHARD_COUNT} shards, with no store", figure)
        merge = Command([options.shc, "merge", *shards, "-o", "farm/merged"], folder)
        show("  merging them", time_and_peak(merge))
        show(
            "  the same bytes",
            "yes" if are_equal(place / "whole", place / "merged") else "NO",
            "yes",
        )
        shutil.rmtree(place)


def time_shared(options: argparse.Namespace, folder: Path) -> None:
    if not options.remote:
        show("shared cache", "needs --remote")
        return
    serial = itertools.count(1000)
    setting = settings_of(folder / "macros.json")[-1]
    link = ["linked.slang", "-type", f"Material={setting['MATERIAL']}", "-const", "kLights=8"]
    link += ["-const", "kShadows=true", "-const", "kFog=true", "-target"]
    for name, text in AXES["huge-function"].files(10).items():
        (folder / name).write_text(text)
    units = {
        "a shard of 128 permutations": ["build", "linked.json", "--shard", "0/8"],
        "a build of 1024": ["build", "linked.json"],
        "a build of 1024, by macros": ["build", "macros.json"],
        "one link at -O3": [*link, "spirv", "-O3"],
        "a large shader at -O3": ["main.slang", "-target", "spirv", "-O3"],
        "one link to PTX": [*link, "ptx"],
    }
    for name, words in units.items():
        alone = Command([options.shc, *words, "-j", "1"], folder)
        shared = replace(alone, words=[*alone.words, "-remote-cache", options.remote])
        try:
            cold(replace(shared, words=[*shared.words, "-remote-write"]), serial).run()
        except CompileFailed as failure:
            show(f"shared cache: {name}", str(failure))
            continue
        rounds = [
            [cold(command, serial).milliseconds()[PROCESS] for command in (alone, shared)]
            for _ in range(options.rounds)
        ]
        made, fetched = (min(times) for times in zip(*rounds, strict=True))
        show(f"shared cache: {name}, made and fetched", f"{made:.0f} ms, {fetched:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shc", type=program, default=str(ROOT / "build/shc"), help="a release build")
    add("--slangc", type=program, default=os.environ.get("SLANGC"), help="default: $SLANGC")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="farm needs 6 GB of disk")
    add("--rounds", type=int, default=5, help="runs of each build; the fastest counts")
    add("--samples", type=int, default=8, help="permutations of each flavour that slangc compiles")
    add("--links", type=int, default=100_000, help="links over which memory is watched")
    add("--farm-lights", type=int, default=FARM_LIGHTS, help="each adds 256 permutations")
    add("--remote", metavar="URL", help="a shared cache that takes writes, for the part 'shared'")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = make_renderer(Path(temporary), 64)
        for name, part in zip(
            PARTS, (time_builds, time_library, time_farm, time_shared), strict=True
        ):
            if name in options.only:
                part(options, folder)


if __name__ == "__main__":
    main()
