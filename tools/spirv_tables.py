"""Writes the tables of src/ir/spirv/grammar.h from SPIRV-Headers' grammar.

spirv_tables.py HEADERS ADDITIONS OUTPUT

ADDITIONS has the grammar's format, and holds what older headers lack.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

Json = dict[str, Any]

OPERAND_KINDS = {
    "IdResultType": "%type",
    "IdResult": "%result",
    "IdRef": "%",
    "IdScope": "%Scope",
    "IdMemorySemantics": "%MemorySemantics",
}
CLASSES_WITHOUT_EFFECT = {
    "Annotation",
    "Arithmetic",
    "Bit",
    "Composite",
    "Constant-Creation",
    "Conversion",
    "Debug",
    "Derivative",
    "Group",
    "Image",
    "Mode-Setting",
    "Non-Uniform",
    "Relational_and_Logical",
    "Type-Declaration",
}
READERS = re.compile(
    r"Op(Load|Undef|Extension|ArrayLength|.*AccessChain|(RayQuery|HitObject)Get.*)"
)


class Tables:
    def __init__(self, capabilities: dict[str, int]) -> None:
        self.capability_numbers = capabilities
        self.offsets = {"": 0}
        self.text_size = 1
        self.capabilities = [0]
        self.capability_lists: dict[tuple[int, ...], int] = {(): 0}
        self.entries: dict[str, str] = {}

    def string(self, text: str) -> int:
        if text not in self.offsets:
            self.offsets[text] = self.text_size
            self.text_size += len(text) + 1
        return self.offsets[text]

    def needs(self, item: Json) -> int:
        """The capabilities of which one is needed, those of a single vendor last."""
        names = [name for name in item.get("capabilities", []) if name != "Kernel"]
        if {"Shader", "Matrix"} & set(names):
            return 0
        names.sort(key=lambda name: name.endswith(("NV", "AMD", "INTEL")))
        numbers = tuple(dict.fromkeys(self.capability_numbers[name] for name in names))
        if numbers not in self.capability_lists:
            self.capability_lists[numbers] = len(self.capabilities)
            self.capabilities += [*numbers, 0]
        return self.capability_lists[numbers]

    def add(self, name: str, value: int, needs: int, operands: str = "", flags: str = "0") -> None:
        row = f"{{{self.string(name)}, {self.string(operands)}, {value}u, {needs}, {flags}}}"
        self.entries.setdefault(name, row)

    def add_instruction(self, item: Json) -> None:
        name = item["opname"]
        operands = " ".join(
            OPERAND_KINDS.get(operand["kind"], operand["kind"]) + operand.get("quantifier", "")
            for operand in item.get("operands", [])
        )
        is_reader = item.get("class") in CLASSES_WITHOUT_EFFECT or READERS.fullmatch(name)
        flags = "0" if is_reader and name != "OpImageWrite" else "SPIRV_HAS_EFFECT"
        if re.match("Op(Type|Constant|SpecConstant)", name):
            flags = "SPIRV_DECLARES"
        for alias in [name, *item.get("aliases", [])]:
            self.add(alias, item["opcode"], self.needs(item), operands, flags)


def spellings(item: Json) -> list[str]:
    return [item["enumerant"], *item.get("aliases", [])]


def extension_rows(tables: Tables, capabilities: list[Json]) -> list[str]:
    rows: dict[int, str] = {}
    for item in capabilities:
        if item.get("extensions"):
            version = item.get("version", "None")
            minor = 255 if version == "None" else int(version[2:])
            name = tables.string(item["extensions"][0])
            rows.setdefault(item["value"], f"{{{item['value']}, {minor}, {name}}}")
    return [rows[value] for value in sorted(rows)]


def array(declaration: str, rows: list[str]) -> str:
    return f"const {declaration}[] = {{\n    " + ",\n    ".join(rows) + "};\n"


def main(headers: str, additions: str, output: str) -> None:
    core, glsl, extra = (
        json.loads(path.read_text(encoding="utf-8"))
        for path in (
            Path(headers, "spirv.core.grammar.json"),
            Path(headers, "extinst.glsl.std.450.grammar.json"),
            Path(additions),
        )
    )
    enumerants = [
        (kind["kind"], item)
        for kind in core["operand_kinds"] + extra["operand_kinds"]
        for item in kind.get("enumerants", [])
    ]
    capabilities = [item for kind, item in enumerants if kind == "Capability"]
    tables = Tables({name: item["value"] for item in capabilities for name in spellings(item)})
    for item in core["instructions"] + extra["instructions"]:
        tables.add_instruction(item)
    for item in glsl["instructions"]:
        tables.add("GLSLstd450" + item["opname"], item["opcode"], tables.needs(item))
    for kind, item in enumerants:
        needs = 0 if kind in ("Capability", "RayFlags") else tables.needs(item)
        for name in spellings(item):
            tables.add(kind + name, int(str(item["value"]), 0), needs)
    extensions = extension_rows(tables, capabilities)
    Path(output).write_text(
        '#include "ir/spirv/grammar.h"\n'
        + array("SpirvEntry spirv_entries", [row for _, row in sorted(tables.entries.items())])
        + array("SpirvExtension spirv_extensions", extensions)
        + array("uint16_t spirv_capability_lists", [str(n) for n in tables.capabilities])
        + f"const uint32_t spirv_entry_count = {len(tables.entries)};\n"
        + f"const uint32_t spirv_extension_count = {len(extensions)};\n"
        + "const char spirv_text[] =\n"
        + "\n".join(f'    "{text}\\0"' for text in tables.offsets)
        + ";\n"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
