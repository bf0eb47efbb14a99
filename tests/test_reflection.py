"""The JSON of -reflection-json. The expected values are those that slangc writes."""

import json

SOURCE = """
    struct Material { float3 tint; float weights[2]; Texture2D<uint2> ids; };
    uniform float time;
    SamplerState smooth;
    ParameterBlock<Material> material;
    AppendStructuredBuffer<int> hits;
    [vk::constant_id(4)] const int count = 1;
    struct Input { float4 position : SV_Position; float2 uv : TexCoord3; };
    [shader("fragment")] float4 shade(Input input, uniform uint2 pushed) : SV_Target
    { return material.tint.xyzz; }
"""


def reflect(shc, source):
    shc(shc.write("main.slang", source), "-o", "out.spv", "-reflection-json", "out.json")
    return json.loads((shc.folder / "out.json").read_text())


def by_name(items):
    return {item["name"]: item for item in items}


def uniform(offset, size, stride):
    return {"kind": "uniform", "offset": offset, "size": size, "elementStride": stride}


def test_parameters_have_their_places(shc):
    found = {item["name"]: item["binding"] for item in reflect(shc, SOURCE)["parameters"]}
    assert found == {
        "time": uniform(0, 4, 0),
        "smooth": {"kind": "descriptorTableSlot", "index": 1},
        "material": {"kind": "subElementRegisterSpace", "index": 1},
        "hits": {"kind": "descriptorTableSlot", "index": 2, "count": 2},
        "count": {"kind": "specializationConstant", "index": 4},
    }


def test_fields_of_a_block_count_from_its_buffer(shc):
    block = by_name(reflect(shc, SOURCE)["parameters"])["material"]["type"]
    fields = by_name(block["elementType"]["fields"])
    assert fields["weights"]["binding"] == uniform(16, 32, 16)
    assert fields["ids"]["binding"] == {"kind": "descriptorTableSlot", "index": 1}
    assert fields["ids"]["type"]["baseShape"] == "texture2D"
    assert by_name(block["elementVarLayout"]["type"]["fields"])["ids"]["binding"]["index"] == 0


def test_an_entry_point_has_its_varyings_and_uses(shc):
    (entry_point,) = reflect(shc, SOURCE)["entryPoints"]
    assert (entry_point["name"], entry_point["stage"]) == ("shade", "fragment")
    parameters = by_name(entry_point["parameters"])
    uv = parameters["input"]["type"]["fields"][1]
    assert (uv["semanticName"], uv["semanticIndex"]) == ("TEXCOORD", 3)
    assert uv["binding"] == {"kind": "varyingInput", "index": 0}
    assert parameters["pushed"]["binding"] == uniform(0, 8, 4)
    assert entry_point["result"]["binding"] == {"kind": "varyingOutput", "index": 0}
    uses = by_name(entry_point["bindings"])
    assert (uses["material"]["binding"]["used"], uses["smooth"]["binding"]["used"]) == (1, 0)


def test_a_payload_counts_its_vectors(shc):
    source = """
        struct Payload { float3 color; float steps[2]; int depth; };
        [shader("miss")] void main(inout Payload payload) {}
    """
    (payload,) = reflect(shc, source)["entryPoints"][0]["parameters"]
    assert payload["binding"] == {"kind": "rayPayload", "index": 0, "count": 4}
    assert payload["type"]["fields"][2]["binding"] == {"kind": "rayPayload", "index": 3}


def test_a_buffer_read_through_a_view_is_used(shc):
    source = """
        ByteAddressBuffer bytes; RWStructuredBuffer<half> output;
        [shader("compute")] void main() { output[0] = bytes.Load<half>(2); }
    """
    assert reflect(shc, source)["entryPoints"][0]["bindings"][0]["binding"]["used"] == 1


def test_hashed_strings_are_listed(shc):
    source = """
        RWStructuredBuffer<int> output;
        [shader("compute")] void main() { output[0] = getStringHash("ab"); }
    """
    assert reflect(shc, source)["hashedStrings"] == {"ab": 97 * 65599 + 98}


def test_user_attributes_keep_their_text(shc):
    source = r"""
        [__AttributeUsage(_AttributeTargets.Var)]
        struct NoteAttribute { string text; float level; };
        [Note("a \"b\"\\\n", 0.5)] uniform int noted;
        [shader("compute")] void main() {}
    """
    attributes = reflect(shc, source)["parameters"][0]["userAttribs"]
    assert attributes == [{"name": "Note", "arguments": ['a "b"\\\n', 0.5]}]


def test_global_varyings_and_shared_parameters_are_listed(shc):
    source = """
        in float unused; shared Texture2D colors; in float2 uv; out float4 color;
        [shader("fragment")] void main() { color = uv.xyxy; }
    """
    found = reflect(shc, source)
    assert [item["name"] for item in found["parameters"]] == ["unused", "colors", "uv", "color"]
    assert found["parameters"][1]["shared"] is True
    uses = [item["binding"] for item in found["entryPoints"][0]["bindings"]]
    assert uses[0] == {"kind": "varyingInput", "index": 0, "used": 0}
    assert uses[2] == {"kind": "varyingInput", "index": 1, "used": 1}


def test_one_type_is_described_for_each_of_its_layouts(shc):
    source = """
        struct Data { float steps[2]; row_major float2x3 rows; float2x3 columns; };
        ConstantBuffer<Data> constants; StructuredBuffer<Data> items;
        [shader("compute")] void main() {}
    """
    constants, items = (item["type"] for item in reflect(shc, source)["parameters"])
    sizes = [
        [field["type"]["sizes"][0]["value"] for field in struct["fields"]]
        for struct in (constants["elementType"], items["resultType"])
    ]
    assert sizes == [[32, 32, 48], [8, 32, 24]]


def test_a_geometry_input_counts_all_its_vertices(shc):
    source = """
        struct Vertex { float4 position : SV_Position; float2 uv; };
        [shader("geometry")] [maxvertexcount(1)]
        void main(triangle Vertex corners[3], inout PointStream<Vertex> points) {}
    """
    corners = reflect(shc, source)["entryPoints"][0]["parameters"][0]
    assert corners["binding"] == {"kind": "varyingInput", "index": 0, "count": 3}


def test_the_position_of_a_sample_makes_a_shader_run_for_each(shc):
    source = '[shader("fragment")] float2 main(float2 at : {}) : SV_Target {{ return at; }}'
    for semantic, expected in (("SV_VulkanSamplePosition", True), ("SV_PointCoord", None)):
        [entry_point] = reflect(shc, source.format(semantic))["entryPoints"]
        assert entry_point.get("usesAnySampleRateInput") == expected


OPEN = """
    interface IShade { float shade(); }
    type_param First : IShade;
    type_param Second;
    struct Holder { Second value; };
    ParameterBlock<Holder> block;
    First loose[2];
    RWStructuredBuffer<int> output;
    [shader("compute")] void main() { output[0] = VALUE; }
"""


def test_type_params_need_no_type_while_only_parameters_hold_them(shc):
    program = reflect(shc, OPEN.replace("VALUE", "1"))
    assert program["typeParams"] == [
        {"name": "First", "constraints": [{"kind": "Interface", "name": "IShade"}]},
        {"name": "Second", "constraints": []},
    ]
    found = by_name(program["parameters"])
    assert found["block"]["binding"] == {"kind": "subElementRegisterSpace", "index": 1}
    assert found["loose"]["binding"] == {"kind": "generic", "index": 0, "count": 2}
    assert found["loose"]["type"]["elementType"]["kind"] == "GenericTypeParameter"
    for use in ("sizeof(Second)", "int(loose[0].shade())"):
        result = shc.attempt(shc.write("use.slang", OPEN.replace("VALUE", use)), "-o", "use.spv")
        assert "has no definition" in result.stderr


def test_interface_values_are_counted(shc):
    source = """
        interface IShade { float shade(); }
        struct Pair { IShade one; IShade many[3]; };
        ConstantBuffer<Pair> pair;
        StructuredBuffer<IShade> list;
        [shader("compute")] void main() {}
    """
    program = reflect(shc, source)
    assert [item["bindings"][1:] for item in program["parameters"]] == [
        [
            {"kind": "existentialTypeParam", "index": 0, "count": 2},
            {"kind": "existentialObjectParam", "index": 0, "count": 4},
        ],
        [
            {"kind": "existentialTypeParam", "index": 2},
            {"kind": "existentialObjectParam", "index": 4},
        ],
    ]
    assert len(program["typeParams"]) == 3


def test_specialization_constants_say_whether_they_are_used(shc):
    source = """
        [vk::constant_id(0)] const int read = 1;
        [vk::constant_id(1)] const int unread = 2;
        [vk::image_format("bgra8")] RWTexture2D<float4> image;
        [shader("compute")] void main() { image[0] = read; }
    """
    found = by_name(reflect(shc, source)["entryPoints"][0]["bindings"])
    assert [found[name]["binding"]["used"] for name in found] == [1, 0, 1]
    assert found["image"]["format"] == "bgra8"
