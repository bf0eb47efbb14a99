"""A small project of several modules, for the tests of the store, packs and builds."""

import json

FILES = {
    "shading.slang": """
        public interface IMaterial { static int shine(int light); }
        public struct Layered<A : IMaterial, B : IMaterial> : IMaterial {
            public static int shine(int light) { return A.shine(light) * 1000 + B.shine(light); }
        }
        public static const int kBase = 100;
        public int unused(int x) { return x + 7; }
    """,
    "gold.slang": """
        import shading;
        #include "tuning.h"
        public struct Gold : IMaterial {
            public static int shine(int light) { return light * GOLD_GAIN; }
        }
    """,
    "glass.slang": """
        import shading;
        public struct Glass : IMaterial { public static int shine(int light) { return light + 1; } }
    """,
    "tuning.h": "#define GOLD_GAIN 2\n",
    "forward.slang": """
        import shading;
        extern struct Material : IMaterial;
        extern static const int kLights = 1;
        RWStructuredBuffer<int> result;
        [shader("compute")] [numthreads(1, 1, 1)]
        void shade() {
            result[0] = Material.shine(kLights);
        #if defined(FOG) && FOG
            result[0] += kBase;
        #endif
        }
    """,
}

MANIFEST = {
    "flags": ["-target", "spirv"],
    "output": "out",
    "shaders": [
        {
            "file": "forward.slang",
            "entry": "shade",
            "defines": {"FOG": [0, 1]},
            "constants": {"kLights": [1, 4]},
            "types": {"Material": ["Gold", "Glass"]},
            "exclude": [{"FOG": 1, "Material": "Glass"}],
        }
    ],
}


def storing(value, prelude=""):
    return f"""{prelude}
        RWStructuredBuffer<int> result;
        [shader("compute")] [numthreads(1, 1, 1)] void main() {{ result[0] = {value}; }}
    """


def write_project(shc, folder="src"):
    for name, text in FILES.items():
        shc.write(f"{folder}/{name}", text)
    return shc.write(f"{folder}/build.json", json.dumps(MANIFEST))


def edit(shc, name, old, new):
    text = (shc.folder / name).read_text()
    assert old in text
    shc.write(name, text.replace(old, new))


def counts(shc, *arguments):
    return json.loads(shc(*arguments, "-stats-json", "-").stdout)


def work(shc, *arguments):
    """How many modules a command compiles, and how many links it makes."""
    found = counts(shc, *arguments)
    return found["modules_compiled"], found["links"]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
