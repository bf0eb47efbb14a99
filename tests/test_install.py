"""Installs shc outside the checkout, from a .deb and from a git URL, and builds against that."""

import json
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest
from conftest import BUILD, ROOT, Buffer, Compiler
from projects import edit, storing


def run(shc, *command):
    result = shc.execute(*command)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    return Path(run(Compiler(folder), ROOT / "tools/make-deb", BUILD, folder).strip())


@pytest.fixture(scope="module")
def prefix(package):
    subprocess.run(["dpkg-deb", "-x", package, package.parent / "root"], check=True)
    return (package.parent / "root/usr").rename(package.parent / "moved here")


def use(shc, prefix):
    shc.program = prefix / "bin/shc"
    (pc,) = prefix.rglob("shc.pc")
    shc.environment.update(PKG_CONFIG_PATH=str(pc.parent), CMAKE_PREFIX_PATH=str(prefix))
    shc.environment["PATH"] = f"{prefix}/bin:{os.environ['PATH']}"
    shc.environment.pop("SHC_PLUGIN_DIR", None)
    return pc.parent.parent


def value_of(shc, path):
    return shc.dispatch(path, [Buffer("float", [0])])[0][0]


def check_example(shc, prefix, tool):
    """Builds the installed example, runs what it makes, and edits a module that it imports."""
    shutil.copytree(prefix / "share/doc/shc/examples/project", shc.folder / "my project")
    if tool == "meson":
        run(shc, "meson", "setup", "out", "my project")
        build, code = ["ninja", "-C", "out"], shc.folder / "out/exposure.spv"
    else:
        run(shc, "cmake", "-S", "my project", "-B", "out", "-G", tool)
        build, code = ["cmake", "--build", "out"], shc.folder / "out/shaders/exposure.spv"
    run(shc, *build)
    assert value_of(shc, code) == 6
    assert (
        json.loads(code.with_suffix(".spv.json").read_text())["parameters"][0]["name"] == "result"
    )
    made = code.stat().st_mtime_ns
    run(shc, *build)
    assert code.stat().st_mtime_ns == made

    edit(shc, "my project/shaders/library/color.slang", "1 <<", "2 <<")
    run(shc, *build)
    assert value_of(shc, code) == 12
    shaders = "my project/shaders"
    flags = [f"{shaders}/exposure.slang", "-I", f"{shaders}/library", "-DSTOPS=1", "-O2"]
    run(shc, "sh", "-c", 'out/compile "$@" >made.spv', "sh", *flags)
    assert value_of(shc, "made.spv") == 6


def test_the_package_names_what_it_needs(shc, package):
    fields = run(shc, "dpkg-deb", "-f", package, "Version", "Depends")
    assert shc("-version").stdout.split()[1] in fields
    assert all(name in fields for name in ("libc6", "liblmdb0", "libzstd1", "libjansson4"))
    assert all("root/root" in line for line in run(shc, "dpkg-deb", "-c", package).splitlines())


def test_the_moved_command_finds_its_plugin(shc, prefix):
    use(shc, prefix)
    shc.write("a.slang", storing(7))
    assert shc.results("a.slang", "-O2") == [7]
    shc.program = shc.folder / "link"
    shc.program.symlink_to(prefix / "bin/shc")
    assert "OpEntryPoint" in shc("a.slang", "-target", "spirv-asm").stdout


@pytest.mark.parametrize("tool", ["Ninja", "Unix Makefiles", "meson"])
def test_the_example_builds_against_the_package(shc, prefix, tool):
    use(shc, prefix)
    check_example(shc, prefix, tool)


def test_cmake_links_each_library_and_passes_each_setting(shc, prefix):
    use(shc, prefix)
    shc.write("in/a/x.slang", storing("N", "extern static const int N;"))
    shc.write("in/b/x.slang", storing("N + M", "extern static const int N;"))
    shc.write("in/main.c", "#include <shc.h>\nint main(void) { return !shc_session_create(0); }")
    shc.write(
        "in/CMakeLists.txt",
        """cmake_minimum_required(VERSION 3.20)
        project(each C)
        find_package(shc 99 QUIET)
        if(shc_FOUND)
          message(FATAL_ERROR "a later version was promised")
        endif()
        find_package(shc REQUIRED)
        foreach(name shc-static link link-static)
          add_executable(${name} main.c)
          target_link_libraries(${name} shc::${name})
        endforeach()
        shc_add_shaders(text SOURCES a/x.slang b/x.slang OUTPUT_DIRECTORY "$ made" OUTPUTS made
          EXTENSION .spv-asm DEFINES "M=(1 + 2)" OPTIONS -const N=40)
        file(WRITE "${CMAKE_BINARY_DIR}/list" "${made}")""",
    )
    run(shc, "cmake", "-S", "in", "-B", "out", "-G", "Ninja")
    run(shc, "cmake", "--build", "out")
    for name in ("shc-static", "link", "link-static"):
        run(shc, f"out/{name}")
    first, second = (shc.folder / "out/list").read_text().split(";")
    assert first == f"{shc.folder}/out/$ made/a/x.spv-asm"
    assert "%int_40" in Path(first).read_text() and "%int_43" in Path(second).read_text()


def test_the_vulkan_example_links_statically_by_pkg_config(shc, prefix):
    libraries = use(shc, prefix)
    example = prefix / "share/doc/shc/examples/permutations"
    flags = run(shc, "pkg-config", "--cflags", "--libs", "--static", "shc-link")
    flags = flags.strip().replace("-lshc-link", "-l:libshc-link.a")
    run(shc, "sh", "-c", f'cc "$0" {flags} -lvulkan -o example', example / "main.c")
    shc("precompile", example, "-o", "shaders.shcpack")
    assert "Gold" in run(shc, "./example", "shaders.shcpack")
    for library in libraries.glob("libshc*"):
        table = "-g" if library.suffix == ".a" else "-D"
        names = run(shc, "nm", table, "--defined-only", "--just-symbols", library).split()
        assert "shc_link" in names and all(name.startswith("shc_") for name in names)


def test_the_man_page_has_every_option(shc, prefix):
    shc.environment.update(LC_ALL="C", MANWIDTH="200")
    result = shc.execute("man", "--warnings", "-M", prefix / "share/man", "shc")
    assert result.stderr == ""
    page = [line.strip() for line in result.stdout.splitlines()]
    options = re.findall(r"^  (-.*)", shc("-help").stdout, re.MULTILINE)
    assert len(options) > 50
    assert [each for each in options if not any(line.startswith(each) for line in page)] == []


def complete_in_bash(shc, prefix, line):
    script = """. "$0"; COMP_CWORD=$(($# - 1)); _shc shc "${@: -1}" "${@: -2:1}"
        printf '%s\\n' "${COMPREPLY[@]}" """
    file = prefix / "share/bash-completion/completions/shc"
    return run(shc, "bash", "-c", script, file, *line.split(" ")).split()


def complete_in_fish(shc, prefix, line):
    shc.environment["HOME"] = str(shc.folder)
    file = prefix / "share/fish/vendor_completions.d/shc.fish"
    found = run(shc, "fish", "-c", "source $argv[1]; complete -C $argv[2]", file, line)
    return [each.split("\t")[0] for each in found.splitlines()]


@pytest.mark.parametrize("complete", [complete_in_bash, complete_in_fish])
def test_shells_complete_commands_options_and_values(shc, prefix, complete):
    if complete is complete_in_fish and not shutil.which("fish"):
        pytest.skip("fish is not installed")
    assert complete(shc, prefix, "shc preco") == ["precompile"]
    assert complete(shc, prefix, "shc cache ver") == ["verify"]
    assert complete(shc, prefix, "shc a.slang -reflection-j") == ["-reflection-json"]
    assert complete(shc, prefix, "shc a.slang -diagnostic-color nev") == ["never"]
    assert "spirv-asm" in complete(shc, prefix, "shc a.slang -target spirv")


@pytest.mark.skipif(not shutil.which("zsh"), reason="zsh is not installed")
def test_zsh_completes_an_option_and_a_value(shc, prefix):
    script = """zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell "fpath=(${(q)1} \\$fpath); autoload compinit; compinit -u -D"
        zpty -w shell "shc() { echo \\$@ >line; exit }"
        zpty -w shell $'shc -diagnostic-co\\tnev\\t'
        zpty -r shell output '*no such line*'; cat line"""
    found = run(shc, "zsh", "-fc", script, "zsh", prefix / "share/zsh/vendor-completions")
    assert found == "-diagnostic-color never\n"


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="the sources are not in git")
def test_a_clone_builds_installs_and_makes_an_archive(shc):
    names = run(shc, "git", "-C", ROOT, "ls-files", "-zco", "--exclude-standard").split("\0")[:-1]
    names = [name for name in names if (ROOT / name).exists()]
    for name in names:
        (shc.folder / "origin" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, shc.folder / "origin" / name)
    git = ["git", "-C", "origin", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "."], ["commit", "-m", "The working tree"]):
        run(shc, *git, *words)
    run(shc, "git", "clone", f"file://{shc.folder}/origin", "clone")
    with tarfile.open(run(shc, "clone/tools/make-archive", ".").strip()) as archive:
        top = shc("-version").stdout.strip().replace(" ", "-")
        assert {each.name for each in archive if each.isfile()} == {f"{top}/{n}" for n in names}

    shc.environment.update(CCACHE_BASEDIR=str(shc.folder / "clone"))
    options = ["-Dbuildtype=plain", "-Dtests=false", f"-Dprefix={shc.folder}/first"]
    run(shc, "meson", "setup", "clone/build", "clone", *options)
    subprocess.run(
        ["meson", "install", "-C", "clone/build"], cwd=shc.folder, env=shc.environment, check=True
    )
    shutil.rmtree(shc.folder / "clone")
    os.rename(shc.folder / "first", shc.folder / "second")
    assert use(shc, shc.folder / "second").name == "lib"
    check_example(shc, shc.folder / "second", "meson")
