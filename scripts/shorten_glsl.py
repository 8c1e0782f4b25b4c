#!/usr/bin/python3
"""Copies an add-on's module of GLSL from standard input, with short names for each function's own numbers and vectors.

Bundlers do not minify strings, and the npm package would be 1.4 kB larger, gzipped, without this.
"""
import itertools
import re
import string
import sys

WORD = re.compile(r"(?<![\w.])[A-Za-z_]\w*\b(?!\()")  # but the name of a member or a function


def shortened(declaration: re.Match[str]) -> str:
    code = declaration[0]
    if "){" not in code:  # a struct or a constant
        return code
    own = dict.fromkeys(re.findall(r"highp (?:float|vec\d|mat\d) (\w+)(?=[=,;)[])", code))
    taken = set(WORD.findall(code)) - own.keys()
    names = (letter + digit for digit, letter in itertools.product(["", *string.digits], string.ascii_lowercase))
    short = dict(zip(own, (name for name in names if name not in taken)))
    return WORD.sub(lambda word: short.get(word[0], word[0]), code)


sys.stdout.write(re.sub(r'(?<=\[")[^"]*', shortened, sys.stdin.read()))
