"""Copies a compilation database, keeping the first command for each file and set of macros.

clang-tidy analyses a file once for each of its commands, and many files are in several targets.
"""

import json
import shlex
import sys


def main() -> None:
    unique: dict[tuple[str, frozenset[str]], dict[str, str]] = {}
    for entry in json.load(sys.stdin):
        macros = frozenset(flag for flag in shlex.split(entry["command"]) if flag.startswith("-D"))
        unique.setdefault((entry["file"], macros), entry)
    json.dump(list(unique.values()), sys.stdout)


if __name__ == "__main__":
    main()
