"""libshc and libshc-link, through tests/library/client.c and the example."""

import pytest
from conftest import BUILD, ROOT
from projects import write_project


def client(shc, name, *arguments):
    result = shc.execute(BUILD / "tests" / name, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_callbacks_and_reload(shc):
    client(shc, "client", "reload")
    assert not (shc.folder / "cache").exists()


def test_threads_share_a_session(shc):
    write_project(shc)
    client(shc, "client", "threads", "src/forward.slang")
    assert (shc.folder / "cache/shc.mdb").exists()


@pytest.mark.parametrize("name", ["client", "link-client"])
def test_memory_is_flat_over_links_from_a_pack(shc, name):
    shc("precompile", write_project(shc), "-o", "all.shcpack")
    assert int(client(shc, name, "pack", "all.shcpack", 3000)) < 3000


def test_link_library_refuses_source(shc):
    assert "libshc-link cannot compile" in shc.execute(BUILD / "tests/link-client", "reload").stderr


def test_only_the_header_is_exported(shc):
    symbols = shc.execute("nm", "-D", "--defined-only", BUILD / "libshc.so").stdout.split()[2::3]
    assert "shc_link" in symbols
    assert all(name + "(" in (ROOT / "include/shc.h").read_text() for name in symbols)


def test_example(shc):
    shc("precompile", ROOT / "examples/permutations", "-o", "shaders.shcpack")
    result = shc.execute(BUILD / "examples/example-permutations", "shaders.shcpack")
    assert sorted(result.stdout.splitlines()) == [
        "Glass under 2 lights: 8",
        "Gold under 1 lights: 12",
        "Gold under 4 lights: 48",
        "Layered<Gold,Glass> under 3 lights: 9",
    ], result.stderr


def test_units(shc):
    result = shc.execute(BUILD / "tests/units")
    assert result.returncode == 0, result.stdout + result.stderr
