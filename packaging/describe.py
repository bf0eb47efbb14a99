"""Writes the man page or a shell's completion from `shc -help`, which the option table prints.

describe.py SHC OUTPUT      The output is named shc.1, shc (bash), _shc (zsh) or shc.fish.
"""

import re
import shlex
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

SUMMARY = "a fast compiler for the Slang shading language"
DESCRIPTION = """\
shc takes slangc's source files and options. It compiles each module once, keeps it in a store,
and links only what an entry point reaches. The exit status is 0 on success, and otherwise 1."""
EXAMPLES = [
    "shc lighting.slang -entry shade -stage compute -o shade.spv",
    "shc precompile shaders -o engine.shcpack",
    "shc engine.shcpack -entry shade -type Material=Gold -o gold.spv",
    "shc build permutations.json",
]


@dataclass
class Option:
    name: str
    values: list[str]
    group: str
    help: str = ""
    is_alias: bool = False

    @property
    def choices(self) -> list[str]:
        """The words of a list such as `a, b or c` that opens the help, or follows its colon."""
        word = r"[\w+-]+"
        found = re.search(rf"(?:^|: )((?:{word}, )*{word},? or {word})[.:;]", self.help)
        return re.split(r",? or |, ", found[1]) if found and self.values else []


@dataclass
class Help:
    version: str
    usages: list[str] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)

    @property
    def commands(self) -> dict[str, list[str]]:
        """Each command, with the words that may follow it."""
        found = (re.match(r"shc ([a-z]+)(?: ([a-z|]+)$)?", usage) for usage in self.usages)
        return {each[1]: each[2].split("|") if each[2] else [] for each in found if each}


def read_help(program: str) -> Help:
    def ask(option: str) -> str:
        return subprocess.check_output([Path(program).absolute(), option], text=True)

    usages, *groups = ask("-help").split("\n\n")
    result = Help(ask("-version").strip())
    result.usages = [line.removeprefix("Usage:").strip() for line in usages.splitlines()]
    for group in groups:
        title, *lines = group.splitlines()
        for heading, text in zip(lines[::2], lines[1::2], strict=True):
            name, *values = heading.split()
            is_alias = text.strip() == "The same."
            meaning = result.options[-1].help if is_alias else text.strip()
            result.options.append(Option(name, values, title.rstrip(":"), meaning, is_alias))
    return result


def roff(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def man_page(described: Help) -> list[str]:
    lines = [f'.TH SHC 1 "" "{described.version}"', ".SH NAME", f"shc \\- {SUMMARY}"]
    lines += [".SH SYNOPSIS", ".nf", *map(roff, described.usages), ".fi"]
    lines += [".SH DESCRIPTION", *map(roff, DESCRIPTION.splitlines()), ".SH OPTIONS"]
    options = described.options
    for before, option, after in zip([None, *options], options, [*options[1:], None], strict=False):
        if not before or before.group != option.group:
            lines.append(f".SS {option.group}")
        values = "".join(f" \\fI{roff(value)}\\fR" for value in option.values)
        lines += [".TQ" if option.is_alias else ".TP", f"\\fB{roff(option.name)}\\fR{values}"]
        if not (after and after.is_alias):
            lines.append(roff(option.help))
    lines += [".SH EXAMPLES", ".nf", *map(roff, EXAMPLES), ".fi"]
    return [*lines, ".SH SEE ALSO", "The manual is in", ".I share/doc/shc", "of the installation."]


def bash(described: Help) -> list[str]:
    def offer(words: list[str]) -> str:
        return f'COMPREPLY=($(compgen -W {shlex.quote(" ".join(words))} -- "$2"))'

    lines = ["_shc() {", "    local IFS=$' \\t\\n'", "    COMPREPLY=()", '    case "$3" in']
    for option in described.options:
        if option.values == ["FOLDER"]:
            action = "compopt +o default -o dirnames 2>/dev/null"
        elif option.values in ([], ["FILE"]):
            continue
        else:
            action = f"compopt +o default 2>/dev/null; {offer(option.choices)}"
        lines.append(f"    {option.name}) {action}; return ;;")
    for command, words in described.commands.items():
        if words:
            lines.append(f"    {command}) ((COMP_CWORD == 2)) && {offer(words)} && return ;;")
    return [
        *lines,
        "    esac",
        "    if [[ $2 == -* ]]; then",
        "        " + offer([option.name for option in described.options]),
        "    elif ((COMP_CWORD == 1)); then",
        "        " + offer(list(described.commands)),
        "        compopt -o filenames 2>/dev/null",
        '        mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$2")',
        "    fi",
        "}",
        "complete -o default -F _shc shc",
    ]


def zsh(described: Help) -> list[str]:
    def quote(text: str) -> str:
        return re.sub(r"([\\\[\]:])", r"\\\1", text)

    def value(option: Option, name: str) -> str:
        choices = f"({' '.join(option.choices)})" if option.choices else " "
        return f":{quote(name)}:" + {"FILE": "_files", "FOLDER": "_files -/"}.get(name, choices)

    lines = ["#compdef shc"]
    for command, words in described.commands.items():
        if words:
            test = f"$CURRENT == 3 && $words[2] == {command}"
            lines.append(f"[[ {test} ]] && {{ compadd {' '.join(words)}; return }}")
    lines.append(f"(( CURRENT == 2 )) && compadd {' '.join(described.commands)}")
    lines.append("_arguments \\")
    for option in described.options:
        values = "".join(value(option, name) for name in option.values)
        lines.append(f"  {shlex.quote(f'*{option.name}[{quote(option.help)}]{values}')} \\")
    return [*lines, "  '*:file:_files'"]


def fish(described: Help) -> list[str]:
    def quote(text: str) -> str:
        return "'" + re.sub(r"([\\'])", r"\\\1", text) + "'"

    lines = [f"complete -c shc -n __fish_is_first_arg -a '{' '.join(described.commands)}'"]
    for command, words in described.commands.items():
        if words:
            test = f"__fish_seen_subcommand_from {command}"
            lines.append(f"complete -c shc -n '{test}' -f -a '{' '.join(words)}'")
    for option in described.options:
        line = f"complete -c shc -{'l' if option.name[1] == '-' else 'o'} {option.name.lstrip('-')}"
        if option.values == ["FOLDER"]:
            line += " -x -a '(__fish_complete_directories)'"
        elif option.values == ["FILE"]:
            line += " -r"
        elif option.values:
            line += f" -x -a {quote(' '.join(option.choices))}"
        lines.append(f"{line} -d {quote(option.help)}")
    return lines


WRITERS: dict[str, Callable[[Help], list[str]]] = {
    "shc.1": man_page,
    "shc": bash,
    "_shc": zsh,
    "shc.fish": fish,
}


def main(program: str, output: str) -> None:
    lines = WRITERS[Path(output).name](read_help(program))
    Path(output).write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
