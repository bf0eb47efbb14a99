"""The shared cache's client, against nginx and against servers that misbehave."""

import base64
import json
import shutil
import subprocess

import pytest
from projects import contents, edit, storing, write_project
from servers import Mock, nginx, reserved_port, stay_on_loopback

SECRET = "hunter2-of-the-farm"


@pytest.fixture(autouse=True)
def project(shc):
    stay_on_loopback(shc.environment)
    shc.write("a.slang", storing(7))
    write_project(shc)


@pytest.fixture
def server(shc):
    with nginx(shc.folder / "server") as running:
        yield running


def on_new_machine(shc, *arguments):
    """Runs with an empty store. Gives the number of links made, and the messages."""
    shutil.rmtree(shc.folder / "cache", ignore_errors=True)
    result = shc(*arguments, "-stats-json", "-", "-warnings-as-errors", "all")
    return json.loads(result.stdout)["links"], result.stderr


def link(shc, url, *flags, source="a.slang", value=7):
    outcome = on_new_machine(shc, source, "-O2", "-o", "a.spv", "-remote-cache", url, *flags)
    assert f"%int_{value}\n" in shc.execute("spirv-dis", "a.spv").stdout
    return outcome


def build(shc, url, *flags):
    shutil.rmtree(shc.folder / "src/out", ignore_errors=True)
    outcome = on_new_machine(shc, "build", "src/build.json", "-O2", "-remote-cache", url, *flags)
    made = contents(shc.folder / "src/out")
    shutil.rmtree(shc.folder / "src/out")
    on_new_machine(shc, "build", "src/build.json", "-O2")
    assert made == contents(shc.folder / "src/out")
    return outcome


def test_it_is_read_only_unless_asked(shc, server):
    assert link(shc, server.url) == (1, "")
    assert server.entries() == [] and "PUT" not in server.log()
    assert link(shc, server.url, "-remote-write") == (1, "")
    assert link(shc, server.url + "/") == (0, "")


def test_the_environment_sets_it_up_and_an_option_turns_it_off(shc, server):
    shc.environment.update(SHC_REMOTE_CACHE=server.url, SHC_REMOTE_WRITE="1")
    assert on_new_machine(shc, "build", "src/build.json") == (6, "")
    shutil.rmtree(shc.folder / "src/out")
    assert on_new_machine(shc, "build", "src/build.json") == (0, "")
    assert on_new_machine(shc, "build", "src/build.json", "-remote-cache", "") == (6, "")


def test_libcurl_is_loaded_only_for_a_request(shc, server):
    shc.environment["LD_DEBUG"] = "files"
    assert "libcurl" not in shc("a.slang", "-O2", "-o", "a.spv").stderr
    assert "libcurl" not in shc("a.slang", "-O2", "-o", "a.spv", "-remote-cache", server.url).stderr
    assert "libcurl" in shc("a.slang", "-O3", "-o", "a.spv", "-remote-cache", server.url).stderr


def test_a_libcurl_that_cannot_be_loaded_is_a_miss(shc, server):
    shc.environment["LD_LIBRARY_PATH"] = str(shc.write("broken/libcurl.so.4", "no library").parent)
    links, messages = link(shc, server.url)
    assert links == 1 and "libcurl.so.4 cannot be loaded" in messages


def test_a_server_that_is_down_is_a_miss_and_one_warning(shc):
    with reserved_port() as port:
        url = f"http://127.0.0.1:{port}/cache"
        links, messages = build(shc, url, "-remote-write")
        assert links == 6 and messages.count("warning[E00098]") == 1 and "given up" in messages
        assert link(shc, url, "-warnings-disable", "98") == (1, "")


def stay_silent(request):
    request.server.is_closing.wait()


def drip(request):
    request.reply(200, **{"Content-Length": 1 << 20})
    while not request.server.is_closing.wait(0.01):
        request.wfile.write(b"x")


def flood(request):
    request.reply(200, **{"Content-Length": 1 << 40})
    while True:
        request.wfile.write(bytes(1 << 20))


def hang_up(request):
    request.reply(200, b"short", **{"Content-Length": 100})
    request.close_connection = True


def babble(request):
    request.wfile.write(b"\xff\x00 no HTTP\r\n\r\n")
    request.close_connection = True


@pytest.mark.parametrize(
    ("answer", "timeout", "cause"),
    [
        (stay_silent, 300, "Timeout"),
        (drip, 300, "Timeout"),
        (flood, 100000, "too large"),
        (hang_up, 100000, "given up"),
        (babble, 100000, "given up"),
        (lambda request: request.reply(503), 100000, "503"),
        (lambda request: request.reply(401), 100000, "refused the credentials"),
        (lambda request: request.reply(302, Location="/elsewhere"), 100000, "302"),
    ],
)
def test_a_faulty_server_is_asked_once(shc, answer, timeout, cause):
    with Mock(answer) as mock:
        links, messages = build(shc, mock.url, "-remote-write", "-remote-timeout", timeout, "-j", 1)
    assert links == 6 and cause in messages
    assert len(mock.requests) == 1 or (timeout < 1000 and not mock.requests)


def test_answers_that_come_just_in_time_are_not_waited_for_again_and_again(shc):
    def dawdle(request):
        request.server.is_closing.wait(0.6)
        request.reply(404 if request.command == "GET" else 201)

    with Mock(dawdle) as mock:
        links, messages = build(shc, mock.url, "-remote-write", "-remote-timeout", 750, "-j", 1)
    assert links == 6 and "given up" in messages and len(mock.requests) <= 2


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: b"",
        lambda entry: entry[:20],
        lambda entry: entry[:-1],
        lambda entry: entry + b"\0",
        lambda entry: entry[:-9] + bytes([entry[-9] ^ 4]) + entry[-8:],
        lambda entry: b"<html>Sign in to use this network</html>",
    ],
)
def test_a_damaged_entry_is_a_miss_and_a_writer_replaces_it(shc, server, damage):
    link(shc, server.url, "-remote-write")
    (entry,) = server.entries()
    entry.write_bytes(damage(entry.read_bytes()))
    links, messages = link(shc, server.url, "-remote-write")
    assert links == 1 and "damaged" in messages
    assert link(shc, server.url) == (0, "")


def test_swapped_entries_are_misses(shc, server):
    shc.write("b.slang", storing(8))
    link(shc, server.url, "-remote-write")
    link(shc, server.url, "-remote-write", source="b.slang", value=8)
    first, second = server.entries()
    first_bytes = first.read_bytes()
    first.write_bytes(second.read_bytes())
    second.write_bytes(first_bytes)
    for source, value in (("a.slang", 7), ("b.slang", 8)):
        links, messages = link(shc, server.url, source=source, value=value)
        assert links == 1 and "another key" in messages


def test_a_build_survives_the_loss_of_any_entry(shc, server):
    build(shc, server.url, "-remote-write")
    assert build(shc, server.url) == (0, "")
    for entry in server.entries():
        whole = entry.read_bytes()
        entry.write_bytes(whole[:-1])
        build(shc, server.url)
        entry.write_bytes(whole)


def test_only_the_right_password_writes_and_anyone_reads(shc):
    users = shc.write("users", f"builder:{{PLAIN}}{SECRET}\n")
    guard = f'limit_except GET {{ auth_basic "writers"; auth_basic_user_file {users}; }}'
    with nginx(shc.folder / "server", guard) as server:
        shc.environment.update(SHC_REMOTE_USER="builder", SHC_REMOTE_PASSWORD=SECRET + "?")
        links, messages = build(shc, server.url, "-remote-write", "-j", 1)
        assert links == 6 and "refused the credentials" in messages and SECRET not in messages
        assert server.entries() == [] and server.log().count("PUT") == 1
        shc.environment["SHC_REMOTE_PASSWORD"] = SECRET
        assert build(shc, server.url, "-remote-write") == (6, "")
        stay_on_loopback(shc.environment)
        assert build(shc, server.url) == (0, "")


@pytest.mark.parametrize(
    ("settings", "header"),
    [
        ({"SHC_REMOTE_TOKEN": SECRET}, f"Bearer {SECRET}"),
        (
            {"SHC_REMOTE_USER": "me", "SHC_REMOTE_PASSWORD": SECRET},
            "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode(),
        ),
    ],
)
def test_credentials_go_in_their_header_and_nowhere_else(shc, settings, header):
    def requests_of_a_build():
        with Mock(lambda request: request.reply(404 if request.command == "GET" else 201)) as mock:
            _, messages = build(shc, mock.url, "-remote-write", "-explain", "-j", 1)
        assert SECRET not in messages
        return mock.requests

    plain = requests_of_a_build()
    shc.environment.update(settings)
    signed = requests_of_a_build()
    assert {headers["Authorization"] for _, _, headers, _ in signed} == {header}
    assert [(path, body) for _, path, _, body in signed] == [(p, body) for _, p, _, body in plain]
    files = [path for path in shc.folder.rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in path.read_bytes() for path in files)


def test_https_needs_a_trusted_certificate(shc):
    certificate = shc.folder / "server.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", certificate, "-out", certificate]
    subprocess.run([*command.split(), *names], check=True, capture_output=True)
    with nginx(shc.folder / "server", certificate=certificate) as server:
        links, messages = link(shc, server.url, "-remote-write")
        assert links == 1 and "certificate" in messages and server.entries() == []
        shc.environment["SHC_REMOTE_CA"] = str(certificate)
        assert link(shc, server.url, "-remote-write") == (1, "")
        assert link(shc, server.url) == (0, "")


@pytest.mark.parametrize(
    ("url", "settings", "cause"),
    [
        ("http://me:{secret}@{host}/cache", {}, "SHC_REMOTE_PASSWORD"),
        ("http://{host}/cache?token={secret}", {}, "SHC_REMOTE_TOKEN"),
        ("ftp://{host}/{secret}", {}, "https://"),
        ("http://", {}, "no host"),
        ("http://{host}", {"SHC_REMOTE_TOKEN": SECRET + "\r\nAnother: header"}, "line break"),
        ("http://{host}", {"SHC_REMOTE_TOKEN": SECRET * 1000}, "too long"),
        ("http://{host}", {"SHC_REMOTE_TIMEOUT": "5s"}, "milliseconds"),
        ("http://{host}", {"SHC_REMOTE_WRITE": "false"}, "0 or 1"),
    ],
)
def test_wrong_settings_are_errors_that_quote_no_secret(shc, url, settings, cause):
    shc.environment.update(settings)
    with Mock(lambda request: request.reply(404)) as mock:
        url = url.format(secret=SECRET, host=f"127.0.0.1:{mock.server_port}")
        result = shc.attempt("a.slang", "-O2", "-o", "a.spv", "-remote-cache", url)
    assert result.returncode == 1 and cause in result.stderr and SECRET not in result.stderr
    assert mock.requests == []


def build_in(shc, server, folder, *flags):
    """Builds a checkout by its absolute path, to what it gives alone. Gives the links made."""
    words = ["build", shc.folder / folder / "build.json", *flags, "-o"]
    shared = ["shared", "-remote-cache", server.url, "-remote-write", "-stats-json", "-"]
    result = shc(*words, *shared, "-no-cache")
    assert shc(*words, "alone", "-no-cache").stderr == result.stderr
    assert contents(shc.folder / "shared") == contents(shc.folder / "alone")
    return json.loads(result.stdout)["links"]


def test_checkouts_in_other_folders_share_a_build(shc, server):
    shutil.copytree(shc.folder / "src", shc.folder / "other one")
    shc("build", "src/build.json")
    shc("build", "src/build.json", "-remote-cache", server.url, "-remote-write")
    assert build_in(shc, server, "other one") == 0
    assert build_in(shc, server, "src", "-I", shc.folder / "src/more") == 6
    assert build_in(shc, server, "other one", "-I", shc.folder / "other one/more") == 0
    edit(shc, "other one/tuning.h", "2", "3")
    assert build_in(shc, server, "other one") == 6


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("build.json", '"spirv"', '"spirv", "-g1"'),
        ("build.json", '"forward.slang"', '"HOME/forward.slang"'),
        ("gold.slang", '"tuning.h"', '"HOME/tuning.h"'),
        ("tuning.h", "2", "2\n#warning tuned"),
        ("tuning.h", "2", "getStringHash(__FILE__)"),
    ],
)
def test_a_build_that_depends_on_its_folder_is_shared_only_there(shc, server, file, old, new):
    edit(shc, f"src/{file}", old, new.replace("HOME", str(shc.folder / "src")))
    shutil.copytree(shc.folder / "src", shc.folder / "other")
    assert [build_in(shc, server, folder) for folder in ("src", "other", "src")] == [6, 6, 0]
