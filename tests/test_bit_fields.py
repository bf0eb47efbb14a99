"""What the host sees of bit fields."""

import json


def test_the_hidden_fields_are_numbered_apart(shc):
    source = """struct Packed { float first; int a : 3; int b : 30; float gap; uint c : 1; }
        ConstantBuffer<Packed> packed;
        [shader("compute")] void main() {}"""
    shc.spirv(shc.write("a.slang", source), "-reflection-json", "a.json")
    parameter = json.loads((shc.folder / "a.json").read_text())["parameters"][0]
    names = [field["name"] for field in parameter["type"]["elementType"]["fields"]]
    assert [name[-1] for name in names if name.startswith("$bit_field_backing_")] == list("012")
