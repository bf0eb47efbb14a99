"""Outputs appear whole or not at all, and shc removes only what it wrote."""

import fcntl
import json
import os
import random
import signal
import subprocess
import time

import pytest
from projects import contents, storing

COMPILE = ("main.slang", "-o", "out/code.spv", "-reflection-json", "out/code.json")


@pytest.fixture
def project(shc):
    shc.write("main.slang", storing("kValue", "extern static const int kValue = 1;"))
    (shc.folder / "out").mkdir()
    return shc


def start(shc, *arguments, **options):
    return subprocess.Popen(
        [shc.program, *arguments], cwd=shc.folder, env=shc.environment, **options
    )


def wait_for(condition, process):
    while not condition() and process.poll() is None:
        time.sleep(0.0002)


def start_held(shc, **options):
    """Starts a compile that has staged its files, and waits for a reader of its depfile."""
    os.mkfifo(shc.folder / "pipe")
    process = start(shc, *COMPILE, "-depfile", "pipe", **options)

    def is_held():
        with open(f"/proc/{process.pid}/stat") as status:
            is_asleep = status.read().rpartition(")")[2].split()[0] == "S"
        return is_asleep and len(list((shc.folder / "out").glob(".shc-*"))) == 2

    wait_for(is_held, process)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_signal_leaves_the_old_outputs_and_nothing_else(project, number):
    project.write("out/code.spv", "old")
    process = start_held(project, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL))
    process.send_signal(number)
    assert process.wait(60) == -number
    assert contents(project.folder / "out") == {"code.spv": b"old"}


def test_ignored_signal_stays_ignored(project):
    process = start_held(project, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    process.send_signal(signal.SIGHUP)
    assert "main.slang" in (project.folder / "pipe").read_text()
    assert process.wait(60) == 0
    assert sorted(contents(project.folder / "out")) == ["code.json", "code.spv"]


def write_manifest(shc, count):
    shader = {"file": "main.slang", "constants": {"kValue": list(range(count))}}
    shc.write("build.json", json.dumps({"output": "out", "shaders": [shader]}))


def test_interrupted_build_leaves_only_whole_files(project):
    write_manifest(project, 150)
    project("build", "build.json", "-no-cache")
    folder = project.folder / "out"
    whole, chance = contents(folder), random.Random(1)
    for _ in range(8):
        for path in folder.iterdir():
            path.unlink()
        process = start(project, "build", "build.json", "-no-cache", "-j", "4")
        count = chance.randrange(1, 40)
        wait_for(lambda count=count: len(os.listdir(folder)) >= count, process)
        process.terminate()
        assert process.wait(60) in (0, -signal.SIGTERM)
        assert contents(folder).items() <= whole.items()


def test_output_behind_a_link_is_replaced_whole(project):
    old = project.write("elsewhere/real.spv", "old")
    (project.folder / "out/code.spv").symlink_to("../elsewhere/real.spv")
    (project.folder / "out/code.json").symlink_to("../elsewhere/new.json")
    with old.open() as reader:
        project(*COMPILE)
        assert reader.read() == "old"
    assert old.read_bytes().startswith(b"\x03\x02\x23\x07")
    assert (project.folder / "out/code.spv").is_symlink()
    assert sorted(contents(old.parent)) == ["new.json", "real.spv"]


def test_redirected_standard_output_is_written_in_place(project):
    with (project.folder / "log").open("w+b") as log:
        arguments = ("main.slang", "-target", "spirv", "-o", "/dev/stdout")
        assert start(project, *arguments, stdout=log).wait(60) == 0
        assert log.read(4) == b"\x03\x02\x23\x07"


def test_output_that_does_not_fit_leaves_the_old_one(project):
    project.write("out/code.spv", "old")
    result = project.execute("sh", "-c", 'ulimit -f 0; "$0" "$@"', project.program, *COMPILE)
    assert result.returncode == 1 and "cannot write 'out/code.spv'" in result.stderr
    assert contents(project.folder / "out") == {"code.spv": b"old"}


def test_build_and_clear_spare_the_files_of_others(project):
    write_manifest(project, 3)
    project("build", "build.json", "-cache-dir", "out")
    others = {name: b"mine" for name in ("0" * 32 + ".spv", "notes.txt", "data.mdb", ".shc-notes")}
    for name, data in others.items():
        project.write(f"out/{name}", data)
    index = json.loads((project.folder / "out/index.json").read_text())
    index["permutations"][1]["file"] = "../main.slang"
    index["permutations"][2]["file"] = "notes.txt"
    project.write("out/index.json", json.dumps(index))
    write_manifest(project, 1)
    project("build", "build.json", "-cache-dir", "out")
    project("cache", "clear", "-cache-dir", "out")
    left = contents(project.folder / "out")
    assert others.items() <= left.items() and "shc.mdb" not in left
    assert (project.folder / "main.slang").exists()


@pytest.mark.parametrize(
    "command",
    [
        "precompile user.slang six.shcpack -o six.shcpack",
        "user.slang six.shcpack -o a.spv -reflection-json six.shcpack",
        "user.slang -o six.slang-module",
        "-target spirv -o user.slang main.slang",
        "main.slang -o a.spv -depfile out/../a.spv",
    ],
)
def test_no_output_replaces_an_input_or_another_output(project, command):
    source = project.write("six.slang", "public int six() { return 6; }")
    project.write("user.slang", storing("six()", "import six;"))
    project("precompile", source, "-o", "six.shcpack")
    project(source, "-o", "six.slang-module")
    before = {path: path.read_bytes() for path in project.folder.glob("*.*")}
    assert "cannot write" in project.attempt(*command.split()).stderr
    assert {path: path.read_bytes() for path in project.folder.glob("*.*")} == before


@pytest.mark.parametrize("command", [("build", "build.json"), ("merge", "part")])
def test_the_index_of_another_program_is_spared(project, command):
    write_manifest(project, 2)
    project("build", "build.json", "--shard", "0/1", "-o", "part")
    others = {"index.json": b'{"assets": []}', "0" * 32 + ".json": b"{}"}
    for name, data in others.items():
        project.write(f"out/{name}", data)
    assert "shc did not make it" in project.attempt(*command, "-o", "out").stderr
    assert contents(project.folder / "out") == others


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: bytes(len(data))])
def test_the_next_build_repairs_a_loss_of_power(project, damage):
    write_manifest(project, 3)
    project("build", "build.json")
    before = contents(project.folder / "out")
    for path in [*project.folder.glob("out/*"), project.folder / "cache/shc.mdb"]:
        path.write_bytes(damage(path.read_bytes()))
    project("build", "build.json")
    assert contents(project.folder / "out") == before
    project.write("out/index.json", "garbage")
    project("build", "build.json")
    assert contents(project.folder / "out") == before


def test_builds_into_one_folder_take_turns(project):
    write_manifest(project, 2)
    folder = os.open(project.folder / "out", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    with start(project, "build", "build.json", stderr=subprocess.PIPE) as build:
        message, early = build.stderr.readline(), contents(project.folder / "out")
        os.close(folder)
    assert b"waiting for another build" in message and not early
    assert build.returncode == 0 and (project.folder / "out/index.json").exists()
