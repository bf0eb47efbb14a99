"""Runs functions of a few floats in both modes, and makes random ones."""

import random

from conftest import Buffer

COUNT = 4
STEP = 1 / 512

HARNESS = """
RWStructuredBuffer<float> results;
StructuredBuffer<float> inputs;

// For each input: the forward derivative, the backward one, and three values around the point.
#define CHECK(f, at) \\
    { \\
        float x[4] = {inputs[0], inputs[1], inputs[2], inputs[3]}; \\
        int one = int(inputs[0] > 0); /* so that the driver does not unroll */ \\
        var pair = diffPair(x); \\
        bwd_diff(f)(pair, 1.0); \\
        for (int i = 0; i < 4 * one; i++) \\
        { \\
            float d[4] = {}; \\
            d[i] = 1; \\
            results[at + 5 * i] = fwd_diff(f)(diffPair(x, d)).d; \\
            results[at + 5 * i + 1] = pair.d[i]; \\
            for (int side = 0; side < 3 * one; side++) \\
            { \\
                float moved[4] = x; \\
                moved[i] += (side - 1) * STEP; \\
                results[at + 5 * i + 2 + side] = f(moved); \\
            } \\
        } \\
    }
"""


def check_gradients(shc, text, names, point, *flags):
    """Each named function takes `float[4]`. Returns how many slopes had a finite difference."""
    checks = "\n".join(f"CHECK({name}, {20 * index})" for index, name in enumerate(names))
    source = shc.write(
        "gradients.slang",
        f"#define STEP {STEP}\n{HARNESS}\n{text}\n"
        f'[shader("compute")] [numthreads(1, 1, 1)] void main() {{\n{checks}\n}}',
    )
    buffers = [Buffer("float", [0] * 20 * len(names)), Buffer("float", point, binding=1)]
    values = shc.dispatch(shc.spirv(source, *flags), buffers)[0]
    compared = 0
    for index in range(COUNT * len(names)):
        forward, backward, low, middle, high = values[5 * index : 5 * index + 5]
        where = (names[index // COUNT], index % COUNT, values[5 * index : 5 * index + 5])
        scale = 1 + abs(forward) + abs(middle) / 10
        assert abs(forward - backward) < 1e-3 * scale, where
        # The two sides disagree where a branch changes within the step.
        if abs((high - middle) - (middle - low)) / STEP < 0.03 * scale:
            assert abs(forward - (high - low) / (2 * STEP)) < 0.03 * scale, where
            compared += 1
    return compared


class Generator:
    """Functions with branches, loops, early exits, calls, arrays and structs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.callees = []
        self.counters = []
        self.call_count = 0

    def index(self):
        if self.counters and self.random.random() < 0.6:
            return f"({self.random.choice(self.counters)} + {self.random.randrange(3)}) % 3"
        return str(self.random.randrange(3))

    def place(self):
        return self.random.choice(
            ["a", "b", "s.weight", f"s.v[{self.index()}]", f"t[{self.index()}]"]
        )

    def value(self, depth):
        if depth == 0:
            return (
                self.place()
                if self.random.random() < 0.85
                else f"{self.random.uniform(0.2, 1):.2f}"
            )
        x, y = self.value(depth - 1), self.value(depth - 1)
        forms = [
            f"({x} + {y}) * 0.6",
            f"sin({x} * {y})",
            f"({x} - {y})",
            f"{x} / (1 + pow(1.5 + cos({y}), 2))",
            f"max({x}, {y} + 0.013)",
            f"({self.condition()} ? {x} : {y})",
            f"sin(dot(s.v, float3({x}, {y}, 0.5).zxy))",
        ]
        return f"({self.random.choice(forms)})"

    def condition(self):
        if self.counters and self.random.random() < 0.4:
            return f"{self.random.choice(self.counters)} == {self.random.randrange(3)}"
        return f"{self.place()} < {self.random.uniform(-0.3, 0.9):.4f}"

    def block(self, depth):
        return (
            "{ " + " ".join(self.statement(depth) for _ in range(self.random.randint(1, 2))) + " }"
        )

    def loop(self, depth):
        counter = f"i{len(self.counters)}"
        self.counters.append(counter)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.random.choice(
            [
                f"for (int {counter} = 0; {counter} < 3; {counter}++) {body}",
                f"[ForceUnroll] for (int {counter} = 0; {counter} < 2; {counter}++) {body}",
                f"[MaxIters(3)] for (int {counter} = s.count; {counter} > 0; {counter}--) {body}",
                f"{{ int {counter} = 0; [MaxIters(3)] do {body} while (++{counter} < s.count); }}",
            ]
        )

    def statement(self, depth):
        kind = self.random.randrange(10 if depth else 5)
        if kind == 3 and self.callees and self.call_count < 2:
            self.call_count += 1
            call = f"{self.random.choice(self.callees)}(s, {self.value(0)}, made)"
            return f"{{ float made; b = {call}; a += sin(made); }}"
        if kind == 4:
            exits = [f"return {self.value(1)};"] + ["break;", "continue;"] * 2 * bool(self.counters)
            return f"if ({self.condition()}) {self.random.choice(exits)}"
        if kind in (5, 6):
            return f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind in (7, 8):
            return self.loop(depth)
        if kind == 9:
            first, second, third = (self.block(depth - 1) for _ in range(3))
            cases = f"case 0: {first} case 1: {second} break; default: {third}"
            return f"switch ({self.index()} + s.count - 2) {{ {cases} }}"
        value = self.value(self.random.choice([1, 1, 2]))
        return f"{self.place()} {self.random.choice(['=', '+='])} sin({value});"

    def function(self, name):
        body = " ".join(self.statement(depth) for depth in (1, 2, 0))
        hint = self.random.choice(["", "", "[PreferCheckpoint]"])
        self.callees.append(name)
        return f"""[Differentiable] {hint} float {name}(inout State s, float a, out float first) {{
            float b = a * s.weight; float t[3] = {{a, b, s.v.y}}; first = b * a;
            {body}
            return a * b + t[0] * t[1] + t[2]; }}"""


def generate(seed):
    """The text of a function `f`, and a point."""
    generator = Generator(seed)
    functions = "\n".join(generator.function(f"g{index}") for index in range(2))
    text = f"""struct State : IDifferentiable {{ float3 v; int count; float weight; }}
        {functions}
        [Differentiable] float f(float x[4]) {{
            State s = {{float3(x[0], x[1], x[0] * x[2]), 2 + int(inputs[0] > 0.5), x[2]}};
            float first;
            float result = g1(s, x[3], first);
            return result + first + dot(s.v, float3(1, 2, 3)) + s.weight; }}"""
    return text, [generator.random.uniform(0.1, 0.9) for _ in range(COUNT)]
