"""What errors say beyond their place: candidates, chains of instances and suggestions."""

import re

MAIN = '[shader("compute")] [numthreads(1, 1, 1)] void main() { %s }'


def notes(shc, *lines):
    result = shc.attempt(shc.write("a.slang", "\n".join(lines)), "-target", "spirv", "-o", "a.spv")
    assert result.stderr.count("error[") == 1, result.stderr
    return re.findall(r"(?m)^(?:\S*a\.slang:(\d+):\d+: )?note: (.*)", result.stderr)


def test_each_candidate_says_why_it_does_not_fit(shc):
    assert notes(
        shc,
        "struct S {}",
        "void f() {}",
        "void f(int a, out float b) { b = a; }",
        "void f<T : IFloat>(int a, T b) {}",
        "void f<T>(int a, T b[2]) {}",
        MAIN % "f(1, S());",
    ) == [
        ("3", "the candidate 'f(int, out float)' does not fit: argument 2 is 'S'"),
        ("4", "the candidate 'f<T>(int, T)' does not fit: 'S' does not conform to 'IFloat'"),
        (
            "5",
            "the candidate 'f<T>(int, T[2])' does not fit: "
            "its generic arguments cannot be inferred",
        ),
        ("2", "the candidate 'f()' does not fit: it takes another number of arguments"),
    ]


def test_candidates_of_the_library_have_no_place_and_are_few(shc):
    found = notes(shc, MAIN % "mul(float2x3(1), float2x2(1));")
    assert {line for line, _ in found} == {""}
    assert len(found) == 9
    assert found[-1][1].endswith(" more")


def test_an_ambiguous_call_names_both(shc):
    found = notes(shc, "void f(int a, float b) {}", "void f(float a, int b) {}", MAIN % "f(1, 1);")
    assert [line for line, _ in found] == ["1", "2"]


def chain(shc, innermost):
    return notes(
        shc,
        f"void inner<T>() {{ {innermost} }}",
        "void outer<T>() { inner<T[2]>(); }",
        MAIN % "outer<double>();",
    )


CHAIN = [
    ("2", "in 'inner<double[2]>', which is used here"),
    ("3", "in 'outer<double>', which is used here"),
]


def test_a_link_error_notes_the_chain_of_instances(shc):
    assert chain(shc, "inner<T>();") == CHAIN


def test_a_failed_assertion_notes_the_chain_of_instances(shc):
    assert chain(shc, 'static_assert(sizeof(T) == 4, "one word");') == CHAIN


def test_mistakes_are_reported_once_each_with_a_suggestion(shc):
    text = """struct Light { float power; }
        float f(Light light) { let p = light.Power; return sin(p) * p; }
        float g(Lihgt light) { return light.power + f(light); }"""
    errors = re.findall(r"error.*", shc.attempt(shc.write("a.slang", text)).stderr)
    assert sorted(error.split("; ")[-1] for error in errors) == [
        "did you mean 'Light'?",
        "did you mean 'power'?",
    ]
