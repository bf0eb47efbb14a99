"""Whatever happens to the store, a compile gives the right bytes, and the store heals itself.

SHC_KILLS and SHC_DAMAGES set how many kills, and how many rounds of each damage, are tried.
"""

import fcntl
import os
import random
import subprocess
import time

import pytest
from conftest import BUILD
from projects import storing, work

KILLS = int(os.environ.get("SHC_KILLS", "60"))
DAMAGES = int(os.environ.get("SHC_DAMAGES", "10"))
PAGE = os.sysconf("SC_PAGE_SIZE")
COMPILE = ("main.slang", "-o", "out.spv")
UNSHARE = ("unshare", "--user", "--map-root-user")


@pytest.fixture
def project(shc):
    """Its module is large enough to need pages of its own in the store."""
    table = ", ".join(str(index**3 * 7919 % 100003) for index in range(600))
    shc.write("table.slang", f"static const int kTable[] = {{{table}}};")
    shc.write("main.slang", storing("kTable[result[1]] + SIZE", "import table;"))
    shc.store = shc.folder / "cache/shc.mdb"
    return shc


def code(shc, size, *flags):
    assert shc(*COMPILE, f"-DSIZE={size}", *flags).stderr == ""
    return (shc.folder / "out.spv").read_bytes()


def start(shc, size, output, *flags, prefix=()):
    command = [*prefix, shc.program, "main.slang", f"-DSIZE={size}", "-o", output, *flags]
    return subprocess.Popen(command, cwd=shc.folder, env=shc.environment)


def assert_sound(shc):
    assert "damaged: 0" in shc("cache", "verify").stdout


def require_namespaces(shc, *kinds):
    if shc.execute(*UNSHARE, *kinds, "true").returncode:
        pytest.skip("this user may not make namespaces")


def flip_bits(data, chance):
    for _ in range(40):
        data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)


def flip_bits_in_headers(data, chance):
    for _ in range(6):
        page = chance.randrange(len(data) // PAGE) * PAGE
        data[page + chance.randrange(chance.choice([24, 160]))] ^= 1 << chance.randrange(8)


def flip_bits_in_nodes(data, chance):
    for page in range(2 * PAGE, len(data), PAGE):
        if chance.random() < 0.3:
            data[page + PAGE - 1 - chance.randrange(120)] ^= 1 << chance.randrange(8)


def fill_pages(data, chance):
    for _ in range(3):
        page = chance.randrange(len(data) // PAGE) * PAGE
        data[page : page + PAGE] = chance.choice([chance.randbytes(PAGE), bytes(PAGE)])


def misplace_pages(data, chance):
    """As after a loss of power: pages that look right, but belong elsewhere in the tree."""
    for _ in range(3):
        source, target = (chance.randrange(2, len(data) // PAGE) * PAGE for _ in range(2))
        data[target + 8 : target + PAGE] = data[source + 8 : source + PAGE]


def truncate(data, chance):
    del data[chance.randrange(len(data)) :]


def damage_silently(path, sound, damage, seed):
    data, before = bytearray(sound), path.stat()
    damage(data, random.Random(seed))
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


DAMAGE = [flip_bits, flip_bits_in_headers, flip_bits_in_nodes, fill_pages, misplace_pages, truncate]


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_costs_only_time(project, damage):
    expected = [code(project, size) for size in range(6)] + [code(project, 6, "-no-cache")]
    sound = project.store.read_bytes()
    for seed in range(DAMAGES):
        damage_silently(project.store, sound, damage, seed)
        for size in (seed % 6, 6):
            assert code(project, size) == expected[size], seed
        assert work(project, *COMPILE, "-DSIZE=6") == (0, 0), seed
    project("cache", "verify")
    assert_sound(project)


def test_large_store_in_a_host_program(shc):
    result = shc.execute(BUILD / "tests/fuzz/store-stress", "cache", DAMAGES * 4)
    assert (result.returncode, result.stderr) == (0, "")


def test_damaged_value_is_replaced_and_the_rest_is_kept(project):
    expected = [code(project, size) for size in range(2)]
    data = project.store.read_bytes()
    assert expected[0] in data
    project.store.write_bytes(data.replace(expected[0], expected[0][:-8] + b"garbage!"))
    assert work(project, *COMPILE, "-DSIZE=0") == (0, 1)
    assert (project.folder / "out.spv").read_bytes() == expected[0]
    assert work(project, *COMPILE, "-DSIZE=1") == (0, 0)
    assert_sound(project)


def test_verify_counts_and_removes_damage(project):
    expected = code(project, 0)
    project.store.write_bytes(project.store.read_bytes().replace(expected, expected[::-1]))
    assert "damaged: 1, which" in project("cache", "verify").stdout
    assert_sound(project)
    project.store.write_bytes(b"garbage" * 5000)
    assert "the whole file" in project("cache", "verify").stdout


def test_sound_file_is_never_rewritten(project):
    code(project, 0)
    with project.store.open() as held:
        for size in range(40):
            code(project, size)
        assert_sound(project)
        assert os.fstat(held.fileno()).st_nlink == 1


def test_copied_store_is_kept(project):
    code(project, 0)
    subprocess.run(["cp", "-r", "cache", "copy"], cwd=project.folder, check=True)
    assert work(project, *COMPILE, "-DSIZE=0", "-cache-dir", "copy") == (0, 0)


def test_unusable_folders(project):
    expected = code(project, 0, "-cache-dir", "missing/with/its/parents")
    project.write("plain", "not a folder")
    (project.folder / "odd/shc.mdb").mkdir(parents=True)
    (project.folder / "pipe").mkdir()
    os.mkfifo(project.folder / "pipe/shc.mdb")
    for folder in ("plain", "plain/inner", "odd", "pipe", "long" * 2000):
        assert code(project, 0, "-cache-dir", folder) == expected


def test_read_only_store_is_read(project):
    # Permissions do not stop root until it drops the capability.
    prefix = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    code(project, 0)
    for path in (project.store, project.store.parent):
        path.chmod(0o555)
    before = project.store.read_bytes()
    for flags, links in (([], 0), (["-O0"], 1), (["-cache-dir", "cache/inner"], 1)):
        result = project.execute(
            *prefix, project.program, *COMPILE, "-DSIZE=0", *flags, "-stats-json", "-"
        )
        assert f'"links": {links}' in result.stdout, result.stderr
    assert project.store.read_bytes() == before


def test_store_that_cannot_grow(project):
    for blocks in (12, 16, 40, 64, 64, 90):
        script = f'ulimit -f {blocks + 24}; "$0" "$@"'
        result = project.execute("sh", "-c", script, project.program, *COMPILE, f"-DSIZE={blocks}")
        assert (result.returncode, result.stderr) == (0, "")
        assert (project.folder / "out.spv").read_bytes() == code(project, blocks, "-no-cache")
    assert_sound(project)


@pytest.mark.parametrize("room", ["4k", "8k", "40k", "120k"])
def test_full_disk(project, room):
    require_namespaces(project, "--mount")
    script = f"""set -e; mkdir cache; mount -t tmpfs -o size={room} small cache
        for size in 0 1 2 3 4 5 6 7 0; do "$0" main.slang -DSIZE=$size -o $size.spv; done
        mount -o remount,size=4m cache
        "$0" main.slang -DSIZE=7 -o 7.spv; "$0" main.slang -DSIZE=7 -o 7.spv -stats-json -
        "$0" cache verify"""
    result = project.execute(*UNSHARE, "--mount", "sh", "-c", script, project.program)
    assert (result.returncode, result.stderr) == (0, "")
    assert '"links": 0' in result.stdout and "damaged: 0" in result.stdout
    for size in (0, 4, 7):
        assert (project.folder / f"{size}.spv").read_bytes() == code(project, size, "-no-cache")


def test_held_lock_holds_up_no_lookup_and_fails_no_compile(project):
    code(project, 0)
    with project.store.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert work(project, *COMPILE, "-DSIZE=0") == (0, 0)
        assert work(project, *COMPILE, "-DSIZE=1") == (1, 1)


@pytest.mark.parametrize("namespaces", [False, True])
@pytest.mark.parametrize("capacity", ["100K", "1G"])
def test_many_processes(project, namespaces, capacity):
    if namespaces:
        require_namespaces(project, "--pid", "--fork")
    expected = [code(project, size, "-no-cache") for size in range(12)]
    prefix = (*UNSHARE, "--pid", "--fork") if namespaces else ()
    # Each waits for its input to close, so that all start together.
    gate, opener = os.pipe()
    processes = [
        subprocess.Popen(
            [*prefix, "sh", "-c", 'read none; exec "$0" "$@"', project.program, "main.slang"]
            + [f"-DSIZE={index % 12}", "-o", f"{index}.spv", "-cache-size", capacity],
            cwd=project.folder,
            env=project.environment,
            stdin=gate,
        )
        for index in range(32)
    ]
    os.close(opener)
    os.close(gate)
    assert [process.wait(60) for process in processes] == [0] * 32
    for index in range(32):
        assert (project.folder / f"{index}.spv").read_bytes() == expected[index % 12]
    assert_sound(project)


def test_kills(project):
    """Most come just after the output appears, when the store is written and often trimmed."""
    chance = random.Random(1)
    expected = code(project, 0)
    output = project.folder / "killed.spv"
    size = killed = 0
    while killed < KILLS:
        size += 1
        output.unlink(missing_ok=True)
        process = start(project, size, output, "-cache-size", "150K")
        while size % 4 and not output.exists() and process.poll() is None:
            pass
        pause = time.perf_counter() + chance.random() ** 2 * (0.001 if size % 4 else 0.01)
        while time.perf_counter() < pause:
            pass
        process.kill()
        assert process.wait() in (0, -9) and size < 100 * KILLS
        killed += process.returncode == -9
        if process.returncode:
            right = code(project, size, "-no-cache")
            assert not output.exists() or output.read_bytes() == right
            assert code(project, size) == right
    assert code(project, 0) == expected
    assert work(project, *COMPILE, "-DSIZE=0") == (0, 0)
    assert_sound(project)
