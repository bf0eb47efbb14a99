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


def run_gradients(shc, text, names, point, *flags):
    """Each named function takes `float[4]`."""
    checks = "\n".join(f"CHECK({name}, {20 * index})" for index, name in enumerate(names))
    source = shc.write(
        "gradients.slang",
        f"#define STEP {STEP}\n{HARNESS}\n{text}\n"
        f'[shader("compute")] [numthreads(1, 1, 1)] void main() {{\n{checks}\n}}',
    )
    buffers = [Buffer("float", [0] * 20 * len(names)), Buffer("float", point, binding=1)]
    return shc.dispatch(shc.spirv(source, *flags), buffers)[0]


def check_gradients(shc, text, names, point, *flags):
    """Returns how many slopes had a finite difference."""
    values = run_gradients(shc, text, names, point, *flags)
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


# What the random programs share. They keep to arithmetic, which lavapipe compiles fastest.
COMMON = """
struct State : IDifferentiable
{
    float2 v;
    int count;
    float weight;
    [Differentiable] [mutating] void blend(float x) { weight = squash(weight * x + v.y); }
}

[Differentiable] float squash(float x) { return x / (1 + x * x); }

// A second call gives another result, so a backward derivative must not make one.
static int draws;
float draw() { return 1 + 0.125 * (draws++ & 3); }

[ForwardDerivative(halfForward)] [BackwardDerivative(halfBackward)]
float halved(float x) { return x / 2; }
DifferentialPair<float> halfForward(DifferentialPair<float> x) { return {x.p / 2, x.d / 2}; }
void halfBackward(inout DifferentialPair<float> x, float d) { x = {x.p, d / 2}; }

interface ICurve : IDifferentiable { [Differentiable] float at(float x); }
struct Line : ICurve { float k; [Differentiable] float at(float x) { return k * x; } }
struct Bowl : ICurve { float2 k; [Differentiable] float at(float x) { return k.x * x * x + k.y; } }
[Differentiable] ICurve curve(bool is_line, float k)
{
    if (is_line)
        return Line(k);
    return Bowl(float2(0.5, k));
}
"""


class Generator:
    """Functions with branches, loops, early exits, calls, arrays and structs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.callees = []
        self.counters = []
        self.call_count = 0

    def index(self):
        if self.counters and self.random.random() < 0.6:
            return f"({self.random.choice(self.counters)} + {self.random.randrange(2)}) & 1"
        return str(self.random.randrange(2))

    def place(self):
        return self.random.choice(
            ["a", "a", "b", "b", "s.weight", f"s.v[{self.index()}]", f"t[{self.index()}]"]
        )

    def value(self, depth):
        if depth == 0:
            leaves = [self.place(), f"{self.random.uniform(0.2, 1):.2f}", "draw()", "table[1]"]
            return self.random.choices(leaves, [16, 2, 1, 1])[0]
        x, y = self.value(depth - 1), self.value(depth - 1)
        forms = {
            f"({x} + {y}) * 0.6": 3,
            f"{x} * {y}": 5,
            f"halved({x}) - {y}": 2,
            f"max({x}, {y} + 0.013)": 2,
            f"{self.condition()} ? {x} : {y}": 2,
            f"dot(s.v, float2({x}, {y}).yx)": 2,
            f"curve({self.condition()}, {x}).at({y})": 1,
        }
        return f"({self.random.choices(list(forms), list(forms.values()))[0]})"

    def condition(self):
        if self.counters and self.random.random() < 0.4:
            return f"{self.random.choice(self.counters)} == {self.random.randrange(3)}"
        return f"{self.place()} < {self.random.uniform(-0.3, 0.9):.4f}"

    def block(self, depth):
        count = self.random.choice([1, 1, 2])
        return "{ " + " ".join(self.statement(depth) for _ in range(count)) + " }"

    def loop(self, depth):
        i = f"i{len(self.counters)}"
        start = self.counters[-1] if self.counters else "s.count - 3"
        self.counters.append(i)
        body = self.block(depth - 1)
        self.counters.pop()
        return self.random.choice(
            [
                f"for (int {i} = 0; {i} < 3; {i}++) {body}",
                f"for (int {i} = 4; {i} >= 0; {i} -= 2) {body}",
                f"[ForceUnroll] for (int {i} = 0; {i} < 2; {i}++) {body}",
                f"[MaxIters(3)] for (int {i} = s.count; {i} > 0; {i}--) {body}",
                f"[MaxIters(4)] for (int {i} = {start}; {i} < 3; {i} += s.count - 1) {body}",
                f"[MaxIters(3)] for (int {i} = 1; {i} < 8 && {self.condition()}; {i} *= 2) {body}",
                f"{{ int {i} = 0; [MaxIters(3)] do {body} while (++{i} < s.count); }}",
                f"{{ int {i} = 0; [MaxIters(3)] while ({i}++ < s.count) {body} }}",
            ]
        )

    def call(self):
        self.call_count += 1
        call = f"{self.random.choice(self.callees)}(s, {self.value(0)}, made, table)"
        return f"{{ float made; b = squash({call}); a += squash(made); }}"

    def statement(self, depth):
        kind = self.random.randrange(11 if depth else 6)
        if kind in (2, 3) and self.callees and not self.call_count:
            return self.call()
        if kind == 4:
            exits = [f"return {self.value(1)};"] + ["break;", "continue;"] * 2 * bool(self.counters)
            return f"if ({self.condition()}) {self.random.choice(exits)}"
        if kind == 5:
            return f"s.blend({self.value(0)});"
        if kind == 6:
            return f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1)}"
        if kind in (7, 8, 9):
            return self.loop(depth)
        if kind == 10:
            first, second, third = (self.statement(depth - 1) for _ in range(3))
            cases = f"case 0: {first} case 1: {second} break; default: {third}"
            return f"switch (({self.index()}) + s.count - 2) {{ {cases} }}"
        return f"{self.place()} {self.random.choice(['=', '+='])} squash({self.value(1)});"

    def function(self, name, depths):
        statements = [self.statement(depth) for depth in depths]
        if self.callees and not self.call_count:
            statements.insert(self.random.randrange(2), self.call())
        hint = self.random.choice(["", "", "[PreferCheckpoint]"])
        self.callees.append(name)
        return f"""[Differentiable] {hint}
            float {name}(inout State s, float a, out float first, StructuredBuffer<float> table) {{
            float b = a * s.weight; float t[2] = {{a, s.v.y}}; first = b * a;
            {" ".join(statements)}
            return a * b + t[0] * t[1]; }}"""


def generate(seed):
    """The text of a function `seedN::f`, which needs COMMON."""
    generator = Generator(seed)
    inner, outer = generator.random.choice([((2,), (1,)), ((1,), (2,)), ((1, 0), (1, 0))])
    functions = generator.function("inner", inner) + generator.function("outer", outer)
    return f"""namespace seed{seed} {{
        {functions}
        [Differentiable] float f(float x[4]) {{
            draws = 0;
            State s = {{float2(x[0], x[1]), 2 + int(inputs[{seed % COUNT}] > 0.5), x[2]}};
            float first;
            float result = outer(s, x[3], first, inputs);
            return result + first + dot(s.v, float2(1, 2)) + s.weight; }} }}
    """
