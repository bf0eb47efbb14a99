"""Link-time specialization: extern declarations, exports and the options that choose."""

import json

import pytest

MATERIALS = """
interface IMaterial { int shade(); static const int kLayers; }
struct Gold : IMaterial { int shade() { return 1; } static const int kLayers = 1; };
namespace clear
{
struct Glass : IMaterial { int shade() { return 2; } static const int kLayers = 1; };
}
struct Layered<Top : IMaterial, Base : IMaterial, let kWeight : int = 10> : IMaterial
{
    Top top;
    Base base;
    int shade() { return kWeight * top.shade() + base.shade(); }
    static const int kLayers = Top.kLayers + Base.kLayers;
};
struct Plain {};
enum Quality { low, high = 7 }
"""

MAIN = """
import materials;
extern struct Material : IMaterial;
extern static const int kLights;
extern static const bool kShadows = false;
extern static const Quality kQuality = Quality.low;
extern static const float2 kScale = float2(1, 1);
static const int kTwice = 2 * kLights;
RWStructuredBuffer<int> results;

[shader("compute"), numthreads(kLights, 1, 1)]
void main()
{
    Material material = {};
    int lights[kTwice];
    int layers[Material.kLayers];
    results[0] = material.shade();
    results[1] = countof(lights);
    results[2] = countof(layers);
    results[3] = (kShadows ? 100 : 0) + int(kQuality) + int(kScale.y);
}
"""


@pytest.fixture
def renderer(shc):
    shc.write("materials.slang", MATERIALS)
    shc.write("main.slang", MAIN)
    return shc


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("-type Material=Gold -const kLights=2", [1, 4, 1, 1]),
        ("-type Material=Gold -type Material=clear::Glass -const kLights=0x3u", [2, 6, 1, 1]),
        ("-type Material=Layered<Gold,clear.Glass> -const kLights=1", [12, 2, 2, 1]),
        ("-type Material=Layered<Layered<Gold,Gold>,Gold,100> -const kLights=1", [1101, 2, 3, 1]),
        ("-type Material=Gold -const kLights=1 -const kShadows=true", [1, 2, 1, 101]),
        ("-type Material=Gold -const kLights=1 -const kQuality=high", [1, 2, 1, 8]),
        ("-type Material=Gold -const kLights=1 -const kQuality=Quality.high", [1, 2, 1, 8]),
        ("-type Material=Gold -const kLights=1 -const kScale={0.5,4.0f}", [1, 2, 1, 4]),
    ],
)
def test_options_choose(renderer, flags, expected):
    assert renderer.results("main.slang", *flags.split(), count=4) == expected


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-const kLights=1", "'Material' has no definition"),
        ("-type Material=Gold", "'kLights' has no definition"),
        ("-const kLight=1", "declares no 'kLight'"),
        ("-const kTwice=1", "'kTwice' is not an 'extern' constant"),
        ("-const kLights=1.5", "'1.5' is not a value of type 'int'"),
        ("-const kLights=true", "'true' is not a value of type 'int'"),
        ("-const kLights=3000000000", "'3000000000' is not a value of type 'int'"),
        ("-const kLights=kLights", "'kLights' depends on itself"),
        ("-type Material=Silver", "declares no 'Silver'"),
        ("-type Material=Plain", "'Plain' is chosen for 'Material', but does not conform"),
        ("-type Material=Layered<Gold>", "needs an argument for 'Base'"),
        ("-type Material=Layered<Gold,Plain>", "'Plain' does not conform to 'IMaterial'"),
        ("-type Material=Layered<Material,Gold>", "'Material' depends on itself"),
        ("-conformance Plain:IMaterial", "'Plain' does not conform to 'IMaterial'"),
    ],
)
def test_faulty_choice_is_named(renderer, flags, message):
    result = renderer.attempt("main.slang", *flags.split(), "-target", "spirv", "-o", "out.spv")
    assert result.returncode == 1
    assert message in result.stderr


def precompiled(shc, name, text):
    shc(shc.write(f"{name}.slang", text), "-o", f"{name}.slang-module")
    return f"{name}.slang-module"


SETTINGS = """
import materials;
export struct Material : IMaterial = Layered<clear.Glass, Gold>;
export static const int kLights = 3;
export static const bool kShadows = true;
"""


def test_exports_replace_defaults_and_options_replace_exports(renderer):
    settings = precompiled(renderer, "settings", SETTINGS)
    assert renderer.results("main.slang", settings, count=4) == [21, 6, 2, 101]
    assert renderer.results("main.slang", settings, "-const", "kLights=1", count=2) == [21, 2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("export static const int kLights = 4;", "'kLights' is exported more than once"),
        ("export static const int kQuality = 1;", "declared as 'Quality', but defined as 'int'"),
    ],
)
def test_faulty_export_is_named(renderer, text, message):
    modules = [precompiled(renderer, "settings", SETTINGS), precompiled(renderer, "more", text)]
    result = renderer.attempt("main.slang", *modules, "-target", "spirv", "-o", "out.spv")
    assert result.returncode == 1
    assert message in result.stderr


def test_functions_and_structs_link_by_name(shc):
    shc.write(
        "main.slang",
        """
        import counters;
        extern int scale(int x);
        extern int scale(float x) { return -1; }
        extern int offset() { return 5; }
        extern struct Counter : ICounter { int count() { return 0; } };
        struct Seven : ICounter { int count() { return 7; } };
        extern struct Other : ICounter = Seven;
        RWStructuredBuffer<int> results;
        [shader("compute"), numthreads(1, 1, 1)]
        void main()
        {
            results[0] = scale(2);
            results[1] = scale(2.0);
            results[2] = offset();
            results[3] = Counter().count();
            results[4] = Other().count();
        }
        """,
    )
    shc.write("counters.slang", "interface ICounter { int count(); }")
    library = precompiled(
        shc,
        "library",
        """
        import counters;
        export int scale(float x) { return 30; }
        export int scale(int x) { return 10 * x; }
        export struct Counter : ICounter { int start = 4; int count() { return start; } };
        """,
    )
    assert shc.results("main.slang", library, count=5) == [20, 30, 5, 4, 7]


GENERIC_ENTRY = """
import materials;
RWStructuredBuffer<int> results;
[shader("compute"), numthreads(N, 1, 1)]
void shade<M : IMaterial, let N : int>(int id : SV_DispatchThreadID) { results[id] = M().shade(); }
"""


def test_generic_entry_point(renderer):
    renderer.write("entry.slang", GENERIC_ENTRY)
    flags = ["entry.slang", "-entry", "shade", "-specialize", "Layered<Gold, Gold>"]
    assert renderer.results(*flags, "-specialize", "2", count=3) == [11, 11, 0]
    result = renderer.attempt(*flags, "-target", "spirv", "-o", "out.spv")
    assert "needs an argument for 'N'" in result.stderr


def test_siblings_that_conform_a_type_differently_are_refused(shc):
    shc.write("base.slang", "interface IId { int id(); } int idOf<T : IId>(T x) { return x.id(); }")
    for name, number in (("left", 1), ("right", 2)):
        shc.write(
            f"{name}.slang",
            f"""
            import base;
            extension float : IId {{ int id() {{ return {number}; }} }}
            int {name}Id() {{ return idOf(1.0); }}
            """,
        )
    shc.write(
        "main.slang",
        """
        import left;
        import right;
        RWStructuredBuffer<int> results;
        [shader("compute"), numthreads(1, 1, 1)]
        void main() { results[0] = leftId() + rightId(); }
        """,
    )
    result = shc.attempt("main.slang", "-target", "spirv", "-o", "out.spv")
    assert result.returncode == 1
    assert "'float' conforms to 'IId' in two ways" in result.stderr


def test_export_may_take_code_to_compute(shc):
    shc.write(
        "main.slang",
        """
        extern static const int kSum = 0;
        RWStructuredBuffer<int> results;
        [shader("compute"), numthreads(1, 1, 1)]
        void main() { results[0] = 2 * kSum + 1; }
        """,
    )
    settings = precompiled(
        shc,
        "settings",
        """
        int sumTo(int n) { int sum = 0; while (n > 0) sum += n--; return sum; }
        export static const int kSum = sumTo(4);
        """,
    )
    assert shc.results("main.slang", settings) == [21]


def test_choices_shape_loops_and_layouts(shc):
    shc.write(
        "main.slang",
        """
        struct Narrow { float a; };
        struct Wide { float4 a[2]; };
        extern struct Extra;
        extern static const int kCount;
        struct Settings { Extra extra; float4 weights[kCount]; float last; };
        ConstantBuffer<Settings> settings;
        Texture2D maps[kCount];
        RWStructuredBuffer<float> result;
        [shader("compute")] [numthreads(kCount, 2, 1)] void main() {
            [ForceUnroll] for (int i = 0; i < kCount; i++)
                result[i] = settings.weights[i].x + maps[i].Load(0).x + settings.last;
        }
        """,
    )
    for extra, count, last in (("Narrow", 3, 64), ("Wide", 5, 112)):
        flags = ("main.slang", "-type", f"Extra={extra}", "-const", f"kCount={count}")
        text = shc.execute("spirv-dis", shc.spirv(*flags)).stdout
        assert "OpLoopMerge" not in text and text.count("OpImageFetch") == count
        assert f"LocalSize {count} 2 1" in text and f"Offset {last}\n" in text
        reflection = json.loads(shc(*flags, "-o", "a.spv", "-reflection-json", "-").stdout)
        settings, maps, _ = reflection["parameters"]
        assert settings["type"]["elementType"]["fields"][2]["binding"]["offset"] == last
        assert maps["type"]["elementCount"] == count


@pytest.mark.parametrize(
    ("threads", "size", "message"),
    [
        (0, 2, "'numthreads' cannot be 0"),
        (-1, 2, "'numthreads' cannot be -1"),
        (1, 0, "impossible size"),
        (1, -5, "impossible size"),
    ],
)
def test_impossible_choices_are_refused(shc, threads, size, message):
    shc.write(
        "a.slang",
        """extern static const int kThreads; extern static const int kSize;
        RWStructuredBuffer<int> result; groupshared int others[kSize - 1];
        [shader("compute")] [numthreads(kThreads, 1, 1)] void main() { others[result[0]] = 1; }""",
    )
    choices = ["-const", f"kThreads={threads}", "-const", f"kSize={size}"]
    assert message in shc.attempt("a.slang", *choices, "-o", "a.spv").stderr


@pytest.mark.parametrize(
    ("declaration", "call", "message"),
    [
        ("extern int fail();", "fail()", "another 'throws'"),
        ("extern struct Job { static int fail(); }", "Job.fail()", "lacks this 'fail'"),
    ],
)
def test_a_definition_throws_what_its_declaration_does(shc, declaration, call, message):
    function = "int fail() throws int { throw 1; }"
    source = f"export {function} export struct Job {{ static {function} }}"
    shc(shc.write("b.slang", source), "-o", "b.slang-module")
    shc.write(
        "a.slang",
        f"""{declaration} RWStructuredBuffer<int> result;
        [shader("compute")] [numthreads(1, 1, 1)] void main() {{ result[0] = {call}; }}""",
    )
    assert message in shc.attempt("a.slang", "b.slang-module", "-o", "a.spv").stderr
