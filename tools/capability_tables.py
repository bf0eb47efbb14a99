"""Writes the tables of src/ir/capabilities/tables.h.

capability_tables.py NAMES OUTPUT
"""

import re
import sys
from collections import defaultdict
from pathlib import Path

# In the order of IrTarget and of IrStage.
TARGETS = ["spirv", "cpp", "c", "cuda", "glsl", "hlsl", "metal", "wgsl", "llvm", "slangvm"]
STAGES = (
    "vertex hull domain geometry fragment compute _raygen _intersection _anyhit _closesthit _miss "
    "_callable _mesh _amplification dispatch _node"
).split()
ATOM_WORDS = 5

# For each target and stage that is possible, a bit for each atom that is needed.
Requirement = dict[tuple[int, int], int]
ANYTHING: Requirement = {(t, s): 0 for t in range(len(TARGETS)) for s in range(len(STAGES))}


def either(parts: list[Requirement]) -> Requirement:
    result: Requirement = {}
    for part in parts:
        for place, atoms in part.items():
            result[place] = result.get(place, 0) | atoms
    return result


def evaluate(text: str, known: dict[str, Requirement]) -> Requirement:
    alternatives = []
    for alternative in text.split("|"):
        needs = ANYTHING
        for term in alternative.split("+"):
            more = either([known[name] for name in term.strip().split("/")])
            needs = {place: atoms | more[place] for place, atoms in needs.items() if place in more}
        alternatives.append(needs)
    return either(alternatives)


class Tables:
    def __init__(self) -> None:
        self.names: dict[str, Requirement] = {}
        self.builtins: dict[str, Requirement] = {}
        self.atoms: list[tuple[int, int, str]] = []
        for index, name in enumerate(TARGETS):
            self.names[name] = {place: 0 for place in ANYTHING if place[0] == index}
        for index, name in enumerate(STAGES):
            self.names[name] = {place: 0 for place in ANYTHING if place[1] == index}

    def add(self, section: str, name: str, text: str) -> None:
        needs = evaluate(text or section, self.names)
        if section == "builtins":
            stages = {stage for _, stage in needs}
            targets = {target for target, _ in needs}
            rest = {(t, s): 0 for t, s in ANYTHING if t not in targets and s in stages}
            self.builtins.update(dict.fromkeys(name.split(), needs | rest))
        elif section == "aliases":
            self.names[name] = needs
        else:
            target = TARGETS.index(section)
            bit = sum(atom[0] == target for atom in self.atoms)
            assert bit < 32 * ATOM_WORDS
            self.atoms.append((target, bit, name))
            self.names[name] = {place: atoms | 1 << bit for place, atoms in needs.items()}


def alternatives_of(needs: Requirement) -> tuple[str, ...]:
    stages: dict[tuple[int, int], int] = defaultdict(int)
    for (target, stage), atoms in sorted(needs.items()):
        stages[target, atoms] |= 2 << stage
    rows = []
    for (target, atoms), mask in stages.items():
        words = ", ".join(hex(atoms >> 32 * i & 0xFFFFFFFF) for i in range(ATOM_WORDS))
        rows.append(f"{{{target}, {mask:#x}, {{{words}}}}}")
    return tuple(rows)


def write(tables: Tables) -> str:
    text = bytearray()
    rows: list[str] = []
    starts: dict[tuple[str, ...], int] = {}
    offsets: dict[str, int] = {}
    lines = ['#include "ir/capabilities/tables.h"']

    def array(kind: str, name: str, items: list[str]) -> None:
        lines.append(f"const {kind} capability_{name}s[] = {{\n" + ",\n".join(items) + "};")
        lines.append(f"const uint32_t capability_{name}_count = {len(items)};")

    for kind, table in (("name", tables.names), ("builtin", tables.builtins)):
        entries = []
        for name in sorted(table):
            alternatives = alternatives_of(table[name])
            if alternatives not in starts:
                starts[alternatives] = len(rows)
                rows += alternatives
            offsets[name] = len(text)
            entries.append(f"{{{len(text)}, {starts[alternatives]}, {len(alternatives)}}}")
            text += name.encode() + b"\0"
        array("CapabilityName", kind, entries)
    array("CapabilityAtom", "atom", [f"{{{offsets[n]}, {t}, {b}}}" for t, b, n in tables.atoms])
    array("Alternative", "alternative", rows)
    lines.append("const char capability_text[] = {" + ",".join(map(str, text)) + "};\n")
    return "\n".join(lines)


def main() -> None:
    tables = Tables()
    section = ""
    for line in re.sub(r"\n +", " ", Path(sys.argv[1]).read_text()).splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif line and not line.startswith("#"):
            name, _, text = line.partition(" = ")
            tables.add(section, name, text)
    Path(sys.argv[2]).write_text(write(tables))


if __name__ == "__main__":
    main()
