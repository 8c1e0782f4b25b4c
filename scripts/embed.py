#!/usr/bin/env python3
"""embed.py SOURCE.c HEADER.h FILE... gives C each file as a string named ltc_data_<file name>.

This file is not executable, so that meson runs it with its own Python and not through a slow shim on the PATH.
"""
import re
import sys
from pathlib import Path


def literal(data: bytes) -> str:
    """A question mark is escaped as well, since it could start a trigraph."""
    return re.sub(rb'[^ -~]|["\\?]', lambda found: b"\\%03o" % found[0][0], data).decode()


def main(source: Path, header: Path, *files: Path) -> None:
    named = [("ltc_data_" + re.sub(r"\W", "_", file.name), file) for file in files]
    source.write_text("".join(f'const char {name}[] = "{literal(file.read_bytes())}";\n' for name, file in named))
    header.write_text("".join(f"extern const char {name}[];\n" for name, _ in named))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
