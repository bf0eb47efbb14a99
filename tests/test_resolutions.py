"""Builtin overload resolutions are shared by a process's sessions, and never change a result."""

import ctypes
import itertools

import pytest
from conftest import BUILD, Buffer

MAIN = 'RWStructuredBuffer<int> result; [shader("compute")] [numthreads(1, 1, 1)] void main() {%s}'
# GLSL multiplies the matrices, where Slang multiplies their elements.
MATRICES = """{
    float2x2 m = float2x2(1, 2, 3, result[0] + 4);
    return int(max((m * m)[0][0], dot(m[0], m[1]) - 11));
}"""


class Request(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), ("rest", ctypes.c_void_p * 16)]


class Session:
    library = None

    def __init__(self, shc):
        self.shc = shc
        self.library = Session.library = Session.library or ctypes.CDLL(BUILD / "libshc.so")
        self.handle = self.call("session_create", None)

    def call(self, name, *arguments):
        function = getattr(self.library, "shc_" + name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def link(self, name, text):
        """Returns the code, or else the diagnostics, and how many resolutions were known."""
        request = Request(bytes(self.shc.write(name + ".slang", text)))
        result = self.call("link", self.handle, ctypes.byref(request))
        size = ctypes.c_size_t()
        code = ctypes.string_at(self.call("result_output", result, ctypes.byref(size)), size.value)
        messages = ctypes.string_at(self.call("result_diagnostics", result)).decode()
        known = self.call("result_count", result, b"resolutions_from_cache").value or 0
        self.call("result_free", result)
        return code or messages, known

    def result(self, name, text):
        code, _ = self.link(name, text)
        assert isinstance(code, bytes), code
        return self.shc.dispatch(self.shc.write("out.spv", code), [Buffer("int", [0])])[0][0]


def test_a_new_session_starts_warm(shc):
    text = MAIN % "result[0] = int(lerp(half3(result[1]), half3(8), half3(0.5)).x);"
    first, known_at_first = Session(shc).link("first", text)
    second, known_at_second = Session(shc).link("first", text)
    assert isinstance(first, bytes)
    assert second == first
    assert known_at_second > known_at_first


def test_glsl_and_slang_alternate_in_one_session(shc):
    session = Session(shc)
    for turn, (head, expected) in enumerate([("import glsl;", 7), ("", 1)] * 2):
        text = head + MAIN % "result[0] = f();" + "int f()" + MATRICES
        assert session.result(f"turn{turn}", text) == expected


@pytest.mark.parametrize(
    "extension",
    [
        "extension SamplerState : IComparable { %s }",
        "interface IMine : IComparable {} extension SamplerState : IMine { %s }",
    ],
)
def test_an_extension_of_a_builtin_type_stays_in_its_program(shc, extension):
    members = "".join(
        f"bool {name}(This other) {{ return true; }}"
        for name in ("equals", "lessThan", "lessThanOrEquals")
    )
    use = "SamplerState s;" + MAIN % "result[0] = s < s;"
    assert Session(shc).result("extended", extension % members + use) == 1
    assert "no operator '<'" in Session(shc).link("plain", use)[0]


@pytest.mark.parametrize("order", list(itertools.permutations(["adds", "multiplies", "plain"])))
def test_siblings_keep_their_operators_and_extensions(shc, order):
    use = "public int %s(int2 v) { return (v * 3.0).y + max(v.x, v.y) + v.bonus(); }"
    for name, operator, bonus in [("adds", "+", 100), ("multiplies", "*", 200), ("plain", "", 0)]:
        text = f"extension int2 {{ int bonus() {{ return {bonus}; }} }}"
        if operator:
            text += f"int2 operator*(int2 v, float k) {{ return v {operator} 10; }}"
            text += "int max(int a, int b) { return 0; }"
        shc.write(name + ".slang", text + use % name)
    text = "".join(f"import {name};" for name in order)
    calls = "int2 v = {1, 2}; result[0] = adds(v); result[1] = multiplies(v); result[2] = plain(v);"
    assert shc.results(shc.write("main.slang", text + MAIN % calls), count=3) == [112, 220, 8]
