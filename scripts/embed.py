#!/usr/bin/env python3
"""Write a file as a NUL-terminated C array named ltc_data_<file name>.

This file is not executable, so that meson runs it with its own Python and not through a slow shim on the PATH.
"""
import re
import sys
from pathlib import Path


def main(source: Path, output: Path) -> None:
    name = "ltc_data_" + re.sub(r"\W", "_", source.name)
    values = ",".join(f"'\\x{byte:x}'" for byte in source.read_bytes() + b"\0")
    output.write_text(f"const char {name}[] = {{{values}}};\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
