#!/usr/bin/env python3
"""Writes the man page and the bash completion from what the built program's --help prints."""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

COMPLETION = """\
# Made from 'backburn --help' by tools/make_manual.py.
_backburn() {{
    local cur prev words cword split
    _init_completion -s || return
    local flags= first=
    if ((cword == 1)) || [[ ${{words[1]}} == help ]]; then
        mapfile -t COMPREPLY < <(compgen -W {commands} -- "$cur")
        return
    fi
    case "${{words[1]}} $prev" in
{choices}
    esac
    case "${{words[1]}}" in
{flags}
    esac
    if [[ $cur == -* && $split == false ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$cur")
    elif ((cword == 2)) && [[ $first && $split == false ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$first" -- "$cur")
    else
        _filedir
    fi
}}
complete -F _backburn backburn
"""

PAGE_END = """\
.SH EXIT STATUS
0 when done, 1 for bad input or a failure, and 2 for wrong usage.
.SH FILES
Under the prefix that the program is installed in:
.TP
.I share/doc/backburn
The manual.
.TP
.I share/backburn
The example, and the QGIS plugin.
"""


@dataclass
class Option:
    spelling: str  # such as "-h, --help" or "--backend=auto|cpu|cuda"
    meaning: str

    @property
    def flag(self) -> str:
        return self.spelling.partition("=")[0].split()[-1]


@dataclass
class Command:
    name: str
    arguments: str
    paragraphs: list[str]
    options: list[Option]
    example: str


def printed(program: str, *words: str) -> str:
    return subprocess.run([program, *words], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def read_command(program: str, name: str) -> Command:
    about, rest = printed(program, name, "--help").split("\n\nOptions:\n")
    table, example = rest.split("\n\nExample:\n")
    usage, *paragraphs = about.split("\n\n")
    rows = [row.strip() for row in table.splitlines() if row.startswith("  ")]  # the others are headings
    options = [Option(*re.split(r"\s{2,}", row, maxsplit=1)) for row in rows]
    return Command(name, usage.split(maxsplit=3)[3], paragraphs, options, example.rstrip())


def roff(text: str) -> str:
    """Text that stays as it is, and can be pasted into a shell."""
    escapes = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", '"': r"\(dq"}
    return re.sub(r"(?m)^\.", r"\\&.", "".join(escapes.get(letter, letter) for letter in text))


def man_page(version: str, purpose: str, commands: list[Command]) -> str:
    lines = [f'.TH BACKBURN 1 "" "{version}"', ".nh", ".ad l", ".SH NAME", rf"backburn \- {roff(purpose)}"]
    lines.append(".SH SYNOPSIS")
    for command in commands:
        lines += [f".B backburn {command.name}", roff(command.arguments), ".br"]
    for command in commands:
        lines.append(f".SH BACKBURN {command.name.upper()}")
        lines.append("\n.PP\n".join(map(roff, command.paragraphs)))
        for option in command.options:
            lines += [".TP", rf"\fB{roff(option.spelling)}\fR", roff(option.meaning)]
        lines += [".PP", "Example:", ".PP", ".EX", roff(command.example), ".EE"]
    return "\n".join([*lines, PAGE_END])


def choices_in(placeholder: str) -> str:
    """As one quoted word, or empty. A placeholder in capitals stands for any text."""
    is_choice = re.fullmatch(r"[a-z0-9/-]+(\|[a-z0-9/-]+)+", placeholder)
    return shlex.quote(placeholder.replace("|", " ")) if is_choice else ""


def completion(commands: list[Command]) -> str:
    choices, flags = [], []
    for command in commands:
        names = shlex.quote(" ".join(option.flag for option in command.options))
        flags.append(f"    {command.name}) flags={names} first={choices_in(command.arguments.split()[0])} ;;")
        for option in command.options:
            if words := choices_in(option.spelling.partition("=")[2]):
                reply = f'mapfile -t COMPREPLY < <(compgen -W {words} -- "$cur")'
                choices.append(f"    '{command.name} {option.flag}') {reply}; return ;;")
    names = shlex.quote(" ".join([*(command.name for command in commands), "help", "--help", "--version"]))
    return COMPLETION.format(commands=names, choices="\n".join(choices), flags="\n".join(flags))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("man_page", type=Path)
    parser.add_argument("completion", type=Path)
    parser.add_argument("--without", help="a command that was not built")
    given = parser.parse_args()
    _, purpose, table, *_ = printed(given.program, "--help").split("\n\n")
    names = [row.split()[0] for row in table.splitlines()[1:]]
    commands = [read_command(given.program, name) for name in names if name != given.without]
    version = printed(given.program, "--version").strip()
    given.man_page.write_text(man_page(version, purpose, commands), encoding="utf-8")
    given.completion.write_text(completion(commands), encoding="utf-8")


if __name__ == "__main__":
    main()
