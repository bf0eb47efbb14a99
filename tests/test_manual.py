"""Runs the `sh` blocks of each page, in order, in a copy of tests/manual. Checks the links too."""

import os
import re
import shutil

import pytest
from conftest import BUILD, ROOT
from installations import install
from servers import nginx, stay_on_loopback

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# These build, test or time the project. Other tests do the first, so here they need only exist.
NOT_RUN = re.compile(
    r"(\w+=\S+ )*(?P<script>tools/(setup|test|make-deb)\S*|(tests/fuzz|bench|\.ci)/\S+)"
    r"|meson \w+ (-C )?build\b|\.\./shared/"
)


def commands_of(page):
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    return "".join(blocks).replace("\\\n", " ").splitlines()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed"))


@pytest.mark.parametrize("page", [*filter(commands_of, PAGES)], ids=lambda page: page.name)
def test_the_commands_work(shc, prefix, page):
    shutil.copytree(ROOT / "tests/manual", shc.folder, dirs_exist_ok=True)
    for name in ("examples", "tools"):
        shutil.copytree(ROOT / name, shc.folder / name)
    (shc.folder / "build").symlink_to(BUILD)
    stay_on_loopback(shc.environment)
    shc.environment.update(
        PATH=f"{prefix}/bin:{os.environ['PATH']}",
        PKG_CONFIG_PATH=str(next(prefix.rglob("shc.pc")).parent),
    )
    script = []
    for line in commands_of(page):
        if found := NOT_RUN.match(line.strip()):
            assert not found["script"] or os.access(ROOT / found["script"], os.X_OK), line
        else:
            script.append(line)
    # PTX needs NVRTC, which the tests do not install; the same command can write CUDA.
    if shc.attempt("lighting.slang", "-o", "probe.ptx").returncode:
        script = [line.replace(".ptx", ".cu") for line in script]
    with nginx(shc.folder / "server") as server:
        text = re.sub(r"https?://[^\s'\"]+", server.url, "\n".join(script))
        result = shc.execute("bash", "-ex", "-o", "pipefail", "-c", text)
    assert result.returncode == 0 and "warning[" not in result.stderr, result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings)


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\(docs/(.*?)\)", PAGES[0].read_text(), re.MULTILINE)
    assert sorted(listed) == [page.name for page in PAGES[1:]]
