"""Seeded random shaders, each with a Python interpretation of itself.

Every piece of a program is its text and a function that runs it on a dict of variables. Aggregates
are lists, and a buffer is the index of one in INPUTS. Floats stay between 1 and 2 and decide
nothing, so that their errors stay small.
"""

import math
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

MASK = 0xFFFFFFFF
RUN_COUNT = 4
INPUTS = [[(buffer + 1) * 2654435761 * (i + 3) % 1009 for i in range(8)] for buffer in range(3)]
HEADER = """RWStructuredBuffer<uint> result;
StructuredBuffer<uint> first;
struct Block { StructuredBuffer<uint> second; StructuredBuffer<uint> third; }
Block block;
typealias Source = StructuredBuffer<uint>;
typealias Four = uint[4];
struct Data { uint a; uint2 v; Four list; float2 f; }
struct View { Source source; uint at; }
struct Views { View one; Data data; View other; }
static uint total;
static float level;
Four four(uint a, uint b, uint c, uint d) { return { a, b, c, d }; }
"""
BUFFERS = ["first", "block.second", "block.third"]
PARTS = {
    "uint2": [(".x", "uint"), (".y", "uint")],
    "float2": [(".x", "float"), (".y", "float")],
    "Four": [(f"[{i}]", "uint") for i in range(4)],
    "Data": [(".a", "uint"), (".v", "uint2"), (".list", "Four"), (".f", "float2")],
    "View": [(".source", "Source"), (".at", "uint")],
    "Views": [(".one", "View"), (".data", "Data"), (".other", "View")],
}
TYPES = ["uint", "uint", "uint", "float", "Source", *PARTS]


def signed(number):
    return number - (number >> 31 << 32)


OPERATORS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} ^ {})": lambda a, b: a ^ b,
    "({} & {})": lambda a, b: a & b,
    "({} | {})": lambda a, b: a | b,
}
RARE_OPERATORS = {
    "({} << ({} & 31))": lambda a, b: a << (b & 31),
    "({} >> ({} & 31))": lambda a, b: a >> (b & 31),
    "uint(int({}) >> ({} & 31))": lambda a, b: signed(a) >> (b & 31),
    "uint(int({}) * -int({}))": lambda a, b: a * -b,
    "({} / ({} | 1))": lambda a, b: a // (b | 1),
    "({} % ({} | 1))": lambda a, b: a % (b | 1),
    "uint(int({}) / (-2 - int({} & 15)))": lambda a, b: int(signed(a) / (-2 - (b & 15))),
    "uint(min(int({}), int({})))": lambda a, b: min(signed(a), signed(b)),
    "max({}, ~{})": lambda a, b: max(a, b ^ MASK),
    "uint(int({}) < int({}))": lambda a, b: int(signed(a) < signed(b)),
    "(countbits({}) - {})": lambda a, b: a.bit_count() - b,
    "dot(uint2({}, {}).yx + 1u, uint2(3, 5))": lambda a, b: (b + 1) * 3 + (a + 1) * 5,
}
FLOAT_OPERATORS = {
    "(({} + {}) * 0.5)": lambda a, b: (a + b) / 2,
    "(1.5 + ({} - {}) / 2)": lambda a, b: 1.5 + (a - b) / 2,
    "sqrt({} * {})": lambda a, b: math.sqrt(a * b),
    "(1 + {} / ({} + 1))": lambda a, b: 1 + a / (b + 1),
    "min({}, {})": min,
    "lerp({}, {}, 0.25)": lambda a, b: a * 0.75 + b * 0.25,
    "(1.5 + 0.25 * sin({} - {}))": lambda a, b: 1.5 + 0.25 * math.sin(a - b),
    "sqrt(dot(float2({}, {}), float2(1.25, 0.5)))": lambda a, b: math.sqrt(a * 1.25 + b * 0.5),
    "mul(float2({}, {}), float2x2(0.5, 0.25, 0.5, 0.75)).y": lambda a, b: a * 0.25 + b * 0.75,
}
COMPARISONS = {
    "<": lambda a, b: a < b,
    ">=": lambda a, b: a >= b,
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
}


def copied(value):
    return [copied(part) for part in value] if isinstance(value, list) else value


@dataclass
class Piece:
    text: str
    run: Callable


@dataclass
class Place:
    text: str
    type: str
    variable: str
    locate: Callable  # gives a container and a key

    def read(self, values):
        container, key = self.locate(values)
        return copied(container[key])

    def write(self, values, value):
        container, key = self.locate(values)
        container[key] = value


@dataclass
class Function:
    name: str
    result: str
    parameters: list
    body: Piece


@dataclass
class Scope:
    result: str
    variables: dict = field(default_factory=dict)
    counters: tuple = ()
    breakable: tuple = ()  # labels, innermost last
    loop: str = ""
    depth: int = 0

    def inner(self, **changes):
        return replace(self, variables=dict(self.variables), depth=self.depth + 1, **changes)


class Jump(Exception):
    def __init__(self, kind, target):
        self.kind, self.target = kind, target


def run_until(kind, target, piece, values):
    """Returns whether the piece ended in that jump."""
    try:
        piece.run(values)
    except Jump as jump:
        if (jump.kind, jump.target) != (kind, target):
            raise
        return True
    return False


def jump(text, kind, target):
    def run(_):
        raise Jump(kind, target)

    return Piece(text, run)


def sequence(pieces):
    return Piece("\n".join(p.text for p in pieces), lambda v: [p.run(v) for p in pieces])


def whole(name, type):
    return Place(name, type, name, lambda v: (v, name))


def part_of(place, text, type, index):
    def locate(values):
        container, key = place.locate(values)
        return container[key], index(values)

    return Place(place.text + text, type, place.variable, locate)


@cache
def paths_to(wanted, type):
    """Each way from a type to a part of the wanted one, as steps of text, type and index."""
    return [()] * (type == wanted) + [
        ((text, part, index), *rest)
        for index, (text, part) in enumerate(PARTS.get(type, []))
        for rest in paths_to(wanted, part)
    ]


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = []
        self.name_count = 0
        self.seed = seed
        self.total, self.level = 1, 0.0

    def name(self):
        self.name_count += 1
        return f"n{self.seed}_{self.name_count}"

    def chance(self, probability):
        return self.random.random() < probability

    def place(self, scope, type, taken=()):
        wanted = "Four" if type == "uint" and self.chance(0.15) else type
        choices = [
            (name, path)
            for name, declared in scope.variables.items()
            if name not in taken
            for path in paths_to(wanted, declared)
        ]
        if not choices:
            return None
        name, path = self.random.choice(choices)
        place = whole(name, scope.variables[name])
        for text, part, position in path:
            place = part_of(place, text, part, lambda _, position=position: position)
        if wanted == type:
            return place
        index = self.number(scope, 0)
        return part_of(place, f"[{index.text} & 3]", "uint", lambda v: index.run(v) & 3)

    def number(self, scope, depth):
        if depth and self.chance(0.6):
            operators = RARE_OPERATORS if self.chance(0.3) else OPERATORS
            form, apply = self.random.choice(list(operators.items()))
            a, b = self.value(scope, "uint", depth - 1), self.value(scope, "uint", depth - 1)
            return Piece(form.format(a.text, b.text), lambda v: apply(a.run(v), b.run(v)) & MASK)
        if depth and self.chance(0.6):
            source, at = self.value(scope, "Source", depth - 1), self.number(scope, depth - 1)
            return Piece(
                f"{source.text}[{at.text} & 7]", lambda v: INPUTS[source.run(v)][at.run(v) & 7]
            )
        names = [*scope.counters, *(n for n, t in scope.variables.items() if t == "uint")]
        if names and self.chance(0.65):
            name = self.random.choice(names)
            return Piece(name, lambda v: v[name])
        number = self.random.choice([0, 1, 2, 3, 7, 1000003])
        return Piece(f"{number}u", lambda _: number)

    def real(self, scope, depth):
        if depth and self.chance(0.7):
            form, apply = self.random.choice(list(FLOAT_OPERATORS.items()))
            a, b = self.value(scope, "float", depth - 1), self.value(scope, "float", depth - 1)
            return Piece(form.format(a.text, b.text), lambda v: apply(a.run(v), b.run(v)))
        if self.chance(0.5):
            a = self.number(scope, 0)
            return Piece(f"(1 + float({a.text} & 63) / 64)", lambda v: 1 + (a.run(v) & 63) / 64)
        number = self.random.choice([1.0, 1.1, 1.5, 2.0])
        return Piece(str(number), lambda _: number)

    def condition(self, scope, depth=1):
        if depth and self.chance(0.3):
            a, b = self.condition(scope, 0), self.condition(scope, 0)
            if self.chance(0.5):
                return Piece(f"({a.text} && !{b.text})", lambda v: a.run(v) and not b.run(v))
            return Piece(f"({a.text} || {b.text})", lambda v: a.run(v) or b.run(v))
        sign, apply = self.random.choice(list(COMPARISONS.items()))
        a, b = self.number(scope, depth + 1), self.random.randrange(3)
        return Piece(f"({a.text} % 3 {sign} {b})", lambda v: apply(a.run(v) % 3, b))

    def value(self, scope, type, depth=2):
        if depth and self.chance(0.12):
            test = self.condition(scope, 0)
            a, b = self.value(scope, type, depth - 1), self.value(scope, type, depth - 1)
            return Piece(
                f"({test.text} ? {a.text} : {b.text})", lambda v: (a if test.run(v) else b).run(v)
            )
        place = self.place(scope, type) if self.chance(0.4 if type == "uint" else 0.75) else None
        if place:
            return Piece(place.text, place.read)
        if type == "uint":
            return self.number(scope, depth)
        if type == "float":
            return self.real(scope, depth)
        if type == "Source":
            index = self.random.randrange(len(BUFFERS))
            return Piece(BUFFERS[index], lambda _: index)
        parts = [self.value(scope, part, max(depth - 1, 0)) for _, part in PARTS[type]]
        maker = "four" if type == "Four" else type
        return Piece(
            f"{maker}({', '.join(p.text for p in parts)})", lambda v: [p.run(v) for p in parts]
        )

    def declare(self, scope, type, value):
        name = self.name()
        scope.variables[name] = type
        return Piece(f"{type} {name} = {value.text};", lambda v: v.update({name: value.run(v)}))

    def declaration(self, scope):
        type = self.random.choice(TYPES)
        return self.declare(scope, type, self.value(scope, type))

    def assignment(self, scope):
        place = self.place(scope, self.random.choice(TYPES))
        if not place:
            return self.declaration(scope)
        value = self.value(scope, place.type)
        return Piece(f"{place.text} = {value.text};", lambda v: place.write(v, value.run(v)))

    def observation(self, scope):
        value = self.value(scope, "uint")

        def run(values):
            self.total = (self.total * 31 + value.run(values)) & MASK

        return Piece(f"total = total * 31 + {value.text};", run)

    def measurement(self, scope):
        value = self.value(scope, "float")

        def run(values):
            self.level += value.run(values)

        return Piece(f"level += {value.text};", run)

    def call(self, scope):
        if not self.functions:
            return self.observation(scope)
        function = self.random.choice(self.functions)
        arguments, outputs = {}, {}
        for name, type, is_inout in function.parameters:
            taken = [place.variable for place in outputs.values()]
            place = self.place(scope, type, taken) if is_inout else None
            if is_inout and (not place or "&" in place.text):
                return self.declare(scope, type, self.value(scope, type))
            if place:
                outputs[name] = place
            arguments[name] = Piece(place.text, place.read) if place else self.value(scope, type)

        def run(values):
            inner = {name: argument.run(values) for name, argument in arguments.items()}
            run_until("return", None, function.body, inner)
            for name, place in outputs.items():
                place.write(values, inner[name])
            return inner["result"]

        text = f"{function.name}({', '.join(a.text for a in arguments.values())})"
        return self.declare(scope, function.result, Piece(text, run))

    def returning(self, scope):
        value = self.value(scope, scope.result)

        def run(values):
            values["result"] = value.run(values)
            raise Jump("return", None)

        return Piece(f"return {value.text};", run)

    def exit(self, scope):
        if scope.loop and self.chance(0.3):
            return jump("continue;", "continue", scope.loop)
        if not scope.breakable or self.chance(0.25):
            return self.returning(scope)
        label = self.random.choice(scope.breakable)
        return jump("break;" if label == scope.breakable[-1] else f"break {label};", "break", label)

    def block(self, scope, may_exit=0.0):
        pieces = [self.statement(scope) for _ in range(self.random.randint(1, 3))]
        return sequence(pieces + ([self.exit(scope)] if self.chance(may_exit) else []))

    def branch(self, scope):
        test, yes = self.condition(scope), self.block(scope.inner(), 0.4)
        no = self.block(scope.inner(), 0.2) if self.chance(0.5) else sequence([])
        return Piece(
            f"if {test.text} {{\n{yes.text}\n}} else {{\n{no.text}\n}}",
            lambda v: (yes if test.run(v) else no).run(v),
        )

    def loop(self, scope):
        label, i = self.name(), self.name()
        form = self.random.choice(["for", "unrolled", "while", "do"])
        count = self.random.randrange(4)
        limit = Piece(f"{count}u", lambda _: count) if form == "unrolled" else self.number(scope, 1)
        inner = scope.inner(
            counters=(*scope.counters, i), breakable=(*scope.breakable, label), loop=label
        )
        body = self.block(inner, 0.05)
        test = f"{i} < ({limit.text} & 3)"
        counted = f"for (uint {i} = 0; {test}; {i}++) {{\n{body.text}\n}}"
        text = {
            "for": f"{label}: {counted}",
            "unrolled": f"{label}: [ForceUnroll] {counted}",
            "while": f"uint {i} = 0; {label}: while ({test}) {{ {i}++;\n{body.text}\n}}",
            "do": f"uint {i} = 0; {label}: do {{ {i}++;\n{body.text}\n}} while ({test});",
        }[form]
        counts_first = form in ("while", "do")

        def run(values):
            values[i] = 0
            while (form == "do" and not values[i]) or values[i] < limit.run(values) & 3:
                values[i] += counts_first
                run_until("continue", label, body, values)
                values[i] += not counts_first

        return Piece(text, lambda v: run_until("break", label, Piece("", run), v))

    def switch(self, scope):
        label, selector = self.name(), self.number(scope, 1)
        keys = self.random.sample([0, 1, 2, 3, None], self.random.randint(1, 4))
        cases = [self.block(scope.inner(breakable=(*scope.breakable, label)), 0.7) for _ in keys]
        text = "".join(
            f"{'default' if key is None else f'case {key}'}: {{\n{case.text}\n}}\n"
            for key, case in zip(keys, cases, strict=True)
        )

        def run(values):
            key = selector.run(values) & 3
            start = [*keys, None].index(key if key in keys else None)
            run_until("break", label, sequence(cases[start:]), values)

        return Piece(f"{label}: switch ({selector.text} & 3) {{\n{text}}}", run)

    def statement(self, scope):
        simple = [self.declaration, self.assignment, self.assignment, self.observation, self.call]
        simple += [self.measurement] * self.chance(0.5)
        nested = [self.branch, self.branch, self.loop, self.switch] if scope.depth < 2 else []
        return self.random.choice(simple + nested)(scope)

    def function(self, result, parameters):
        scope = Scope(result, {name: type for name, type, _ in parameters})
        pieces = [self.declaration(scope), self.block(scope), self.statement(scope)]
        pieces += [self.call(scope), self.observation(scope), self.measurement(scope)]
        pieces += [self.returning(scope)]
        function = Function(self.name(), result, parameters, sequence(pieces))
        self.functions.append(function)
        listed = ", ".join(f"{'inout ' * inout}{type} {name}" for name, type, inout in parameters)
        attribute = "[ForceInline] " * self.chance(0.15)
        return f"{attribute}{result} {function.name}({listed}) {{\n{function.body.text}\n}}\n"


def generate_one(seed):
    """The functions of a program, the name of the last, and its results for each input."""
    generator = Generator(seed)
    choose = generator.random.choice
    text = ""
    for _ in range(2):
        count = generator.random.randint(1, 3)
        parameters = [
            (generator.name(), choose(TYPES), generator.chance(0.4)) for _ in range(count)
        ]
        text += generator.function(choose(TYPES), parameters)
    text += generator.function("uint", [("seed", "uint", False)])
    top = generator.functions[-1]
    expected = []
    for i in range(RUN_COUNT):
        values = {"seed": sum(buffer[i] for buffer in INPUTS)}
        generator.total, generator.level = 1, 0.0
        run_until("return", None, top.body, values)
        expected.append((values["result"], generator.total, generator.level))
    return text, top.name, expected


def generate(seeds):
    """One shader that runs the program of each seed, and what each gives for each input."""
    programs = [generate_one(seed) for seed in seeds]
    calls = "".join(
        f"""total = 1; level = 0;
at = ({index} * {RUN_COUNT} + i) * 3;
result[at] = {name}(seed); result[at + 1] = total; result[at + 2] = asuint(level);
"""
        for index, (_, name, _) in enumerate(programs)
    )
    main = f"""[shader("compute")] [numthreads({RUN_COUNT}, 1, 1)]
void run(uint i : SV_GroupIndex) {{
uint at, seed = first[i] + block.second[i] + block.third[i];
{calls}}}
"""
    expected = {seed: results for seed, (_, _, results) in zip(seeds, programs, strict=True)}
    return HEADER + "".join(text for text, _, _ in programs) + main, expected


def wrong_seeds(expected, words):
    """Compares the words of the first buffer: integers exactly, and floats to 1e-4."""
    given = struct.iter_unpack("<IIf", struct.pack(f"<{len(words)}I", *words))
    wanted = [(seed, result) for seed, results in expected.items() for result in results]
    return {
        seed
        for (seed, result), got in zip(wanted, given, strict=True)
        if result[:2] != got[:2] or not math.isclose(result[2], got[2], rel_tol=1e-4)
    }
