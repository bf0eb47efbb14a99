"""What an entry point needs, against its stage, its target and its profile."""

import pytest

LIBRARY = """module library;
[require(spvShaderClockKHR)] public void timed() {}
[require(hlsl)] public void foreign() {}
[require(cpp)] public struct Native<T> { public int value; }
void inner() { discard; }
public void indirect() { inner(); }
"""


def compile(shc, body, *flags, parameters="", stage="compute"):
    shc.write("library.slang", LIBRARY)
    shc.write("main.slang", f"import library;\nvoid main({parameters})\n{{ {body} }}")
    return shc.attempt("main.slang", "-entry", "main", "-stage", stage, "-o", "out.spv", *flags)


@pytest.mark.parametrize(
    "body",
    [
        "indirect();",
        "foreign();",
        "RayTMin();",
        "clip(1.0);",
        "Native<int> a;",
        "Optional<Native<int>> a;",
    ],
)
def test_an_entry_point_cannot_use_what_its_stage_or_target_lacks(shc, body):
    assert "main.slang:2:6: error[E36107]" in compile(shc, body).stderr


def test_types_in_its_signature_count(shc):
    result = compile(shc, "", parameters="Optional<Native<int>> a[2]", stage="vertex")
    assert "error[E36107]" in result.stderr


def test_a_precompiled_module_keeps_what_was_inferred(shc):
    assert compile(shc, "indirect();", stage="fragment").returncode == 0
    shc("library.slang", "-o", "library.slang-module")
    (shc.folder / "library.slang").unlink()
    result = shc.attempt("main.slang", "-entry", "main", "-stage", "vertex", "-o", "out.spv")
    assert "error[E36107]" in result.stderr


def test_an_edit_to_a_body_reaches_its_importers(shc):
    assert compile(shc, "indirect();").returncode == 1
    shc.write("library.slang", LIBRARY.replace("discard;", ""))
    shc.spirv("main.slang", "-entry", "main", "-stage", "compute")


def test_the_checks_can_be_turned_off(shc):
    assert compile(shc, "foreign();", "-ignore-capabilities").returncode == 0


@pytest.mark.parametrize("body", ["timed();", "__requireCapability(shaderclock);"])
def test_needing_more_than_the_profile(shc, body):
    assert compile(shc, body, "-restrictive-capability-check").stderr == ""
    assert compile(shc, body, "-profile", "spirv_1_4+spvShaderClockKHR").stderr == ""
    warned = compile(shc, body, "-profile", "spirv_1_4")
    assert warned.returncode == 0
    assert "warning[E41012]: 'main' needs 'spvShaderClockKHR'," in warned.stderr
    refused = compile(shc, body, "-profile", "spirv_1_4", "-restrictive-capability-check")
    assert refused.returncode == 1
    assert "error[E41013]" in refused.stderr


def test_a_late_requirement_counts_only_in_live_code(shc):
    body = "if (sizeof(int) == 8) __requireCapability(shaderclock);"
    assert compile(shc, body, "-profile", "spirv_1_4").stderr == ""


def test_a_stage_brings_its_own_capabilities(shc):
    result = compile(shc, "DispatchRaysIndex();", "-profile", "spirv_1_4", stage="raygeneration")
    assert result.stderr == ""


def test_what_an_entry_point_declares_joins_the_profile(shc):
    shc.write("a.slang", '[require(spvShaderClockKHR)] [shader("compute")] void main() {}')
    assert shc("a.slang", "-profile", "spirv_1_4", "-o", "a.spv").stderr == ""
