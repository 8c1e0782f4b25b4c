"""What the installed libraries export, hold and call."""
import re

import pytest


def symbols(run, library, *options):
    """The name, nm's letter and the section of each symbol."""
    rows = [line.split("|") for line in run("nm", "--format=sysv", *options, library).splitlines() if "|" in line]
    assert rows
    return [(row[0].strip().split("@")[0], row[2].strip(), row[6].strip()) for row in rows]


def test_the_shared_library_exports_the_header_and_no_more(run, installed):
    header = run("cc", "-E", "-P", installed.prefix / "include" / "ltcfit.h")
    declared = set(re.findall(r"\b(ltcfit_\w+)\(", header))
    assert {name for name, _, _ in symbols(run, installed.lib / "libltcfit.so", "-D", "--defined-only")} == declared


def test_the_archive_keeps_to_our_prefixes(run, installed):
    names = [name for name, _, _ in symbols(run, installed.lib / "libltcfit.a", "-g", "--defined-only")]
    assert [name for name in names if not re.match(r"ltcfit_|ltc_", name)] == []


def test_no_mutable_globals(run, installed):
    # We have two locks, and the sheen volume's simulated cells, which are written once with the same numbers by any
    # thread. stb's headers have tables that lack `const`; we call nothing that writes to them.
    allowed = r"(gsl_handler_lock|sheen_lock|sheen_cells)\.\d+|stb\w+|(hexu?|mapping|firstmap)\.\d+"
    writable = [name for name, _, section in symbols(run, installed.lib / "libltcfit.a")
                if re.match(r"\.t?bss|\.tdata|\.data(?!\.rel\.ro)|\*COM\*", section)]
    assert writable and [name for name in writable if not re.fullmatch(allowed, name)] == []


@pytest.mark.parametrize("calls", [
    pytest.param(r"stdout|stderr|v?printf|puts|putchar|perror", id="prints"),
    pytest.param(r"_?exit|_Exit|abort|assert_fail|raise|signal|sigaction", id="exits"),
    pytest.param(r"setlocale|strto(d|f|ld)|atof|\w*scanf|to(upper|lower)|ctype_\w+", id="locale"),
    pytest.param(r"s?rand|strtok|getenv|chdir|umask|(local|gm)?time", id="process state"),
    pytest.param(r"(sched|pthread|pthread_attr)_setaffinity\w*", id="forbidden in hardened services"),
])
def test_calls_that_the_library_must_not_make(run, installed, calls):
    used = [name for name, _, _ in symbols(run, installed.lib / "libltcfit.so", "-D", "--undefined-only")]
    assert [name for name in used if re.fullmatch(f"(__)?({calls})(_chk)?", name)] == []
