#!/usr/bin/python3
"""Copies an add-on's module of GLSL from standard input, with short names for constants, numbers and vectors.

Bundlers do not minify strings, and the npm package would be 2.5 kB larger, gzipped, without this.
"""
import itertools
import re
import string
import sys

WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*\b(?!\()")  # but the name of a member or a function
SOURCE = sys.stdin.read()
# patch.js relies on the names of LTCFIT_LOBES, and of variables of other types.
CONSTANTS = {name: f"LTCFIT_{i}" for i, name in enumerate(re.findall(r"const (LTCFIT_(?!LOBES)\w+) =", SOURCE))}


def shortened(declaration: re.Match[str]) -> str:
    code = WORD.sub(lambda word: CONSTANTS.get(word[0], word[0]), declaration[0])
    if "){" not in code:  # a struct or a constant
        return code
    own = dict.fromkeys(re.findall(r"highp (?:float|vec\d|mat\d) (\w+)(?=[=,;)[])", code))
    taken = set(WORD.findall(code)) - own.keys()
    names = (letter + digit for digit, letter in itertools.product(["", *string.digits], string.ascii_lowercase))
    short = dict(zip(own, (name for name in names if name not in taken)))
    return WORD.sub(lambda word: short.get(word[0], word[0]), code)


sys.stdout.write(re.sub(r'(?<=\[")[^"]*', shortened, SOURCE))
