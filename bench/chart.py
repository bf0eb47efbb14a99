#!/usr/bin/env python3
"""Draws the results of `run.py --json` as an SVG chart, or writes them as a Markdown table."""

import argparse
import json
import math
from pathlib import Path

from measure import PROCESS
from run import INNER, Result

LEFT, WIDTH, ROW, TOP = 150, 540, 18, 50
HIGHEST_RATIO = 10_000
COLORS = {"x1": "#1f6fb4", "x10": "#e07b00"}


def by_axis(results: list[Result]) -> dict[str, dict[str, Result]]:
    """A real source counts as of the usual size."""
    axes: dict[str, dict[str, Result]] = {}
    for result in results:
        name, _, scale = result.name.rpartition("-")
        is_generated = scale in COLORS
        axes.setdefault(name if is_generated else result.name, {})[
            scale if is_generated else "x1"
        ] = result
    return axes


def place(ratio: float) -> str:
    share = math.log(min(max(ratio, 1), HIGHEST_RATIO)) / math.log(HIGHEST_RATIO)
    return f"{LEFT + WIDTH * share:.0f}"


def chart(results: list[Result]) -> str:
    axes = sorted(by_axis(results).items(), key=lambda axis: -axis[1]["x1"].work_ratio)
    bottom = TOP + ROW * len(axes)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 30}"'
        f' height="{bottom + 24}" font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="10" y="18">slangc\'s compileInner over shc\'s whole process:'
        f' <tspan fill="{COLORS["x1"]}">usual size</tspan>,'
        f' <tspan fill="{COLORS["x10"]}">ten times that</tspan></text>',
    ]
    for ratio in (1, 10, 50, 100, 1000, 10_000):
        x = place(ratio)
        parts.append(f'<path d="M{x} {TOP - 14}V{bottom - 6}" stroke="#ccc"/>')
        parts.append(f'<text x="{x}" y="{bottom + 10}" text-anchor="middle">{ratio}x</text>')
    for row, (name, sizes) in enumerate(axes):
        y = TOP + ROW * row
        parts.append(f'<text x="{LEFT - 12}" y="{y}" text-anchor="end">{name}</text>')
        parts += [
            f'<circle cx="{place(result.work_ratio)}" cy="{y - 4}" r="5" fill="{COLORS[size]}"/>'
            for size, result in sizes.items()
        ]
    return "\n".join([*parts, "</svg>"])


def cells(result: Result | None) -> list[str]:
    if not result:
        return [""] * 5
    library = "{empty:.1f} / {warm:.1f}".format(**result.library) if result.library else "-"
    return [
        f"{result.slangc[INNER]:.0f}",
        f"{result.empty[PROCESS]:.1f} / {result.warm[PROCESS]:.1f}",
        library,
        f"{result.shc_megabytes:.0f}",
        f"**{result.work_ratio:.0f}x**",
    ]


def table(results: list[Result]) -> str:
    columns = ["slangc", "Command", "C API", "MB", "Work"]
    rows = [["Input", *columns, *(f"10x: {column}" for column in columns)]]
    rows.append(["---"] * len(rows[0]))
    for name, sizes in by_axis(results).items():
        rows.append([name, *cells(sizes["x1"]), *cells(sizes.get("x10"))])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--table", action="store_true", help="write Markdown")
    options = parser.parse_args()
    results = [Result(**fields) for fields in json.loads(options.results.read_text())]
    print((table if options.table else chart)(results))


if __name__ == "__main__":
    main()
