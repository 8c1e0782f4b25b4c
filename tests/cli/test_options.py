"""Each option of each subcommand changes the result or is refused.

A case is (subcommands, the option with its value, other words). It runs with and without the option. A result is the
exit status, the output and the files; the manifest and the recorded command do not count, since they can repeat an
option that did nothing. A word in capitals stands for a path of the `paths` fixture.
"""
import re
import shlex
import subprocess

import pytest

WRITE, READ, LIGHT = "fit convert", "check convert shade render report", "check shade render report"
RECT = "--rect '-1,0,1 0.5,0,0 0,-0.5,0'"

# Each subcommand's quickest call. A case's own words replace any option here that they name.
USUAL = {
    "fit": "--size 6 -o out",
    "check": "TABLE --points 64 --samples 64",
    "cases": "--count 256 -o out.csv",
    "convert": "TABLE -o out",
    "shade": f"TABLE --roughness 0.8 --cos-theta 0.3 {RECT}",
    "render": "TABLE --size 128x128 --samples 4 -o out.png",
    "report": "TABLE -o out.html",
    "pyramid": "PICTURE -o out.ktx2",
    "directions": "--size 4x4x4x4 -o out.npy",
}
SHAPES = ["--polygon", "--rect", "--disk", "--sphere", "--tube"]

OBEYED = [
    (WRITE, "--output other", ""),
    (WRITE, "--target blender", "--format dds"),
    (WRITE, "--format ktx2", ""),
    (WRITE, "--size 9x7", ""),
    (WRITE, "--encoding float", ""),
    (WRITE, "--binding atlas", ""),
    (WRITE, "--second rg", ""),
    (WRITE, "--axes alpha,theta", ""),
    (WRITE, "--matrix M", ""),
    (WRITE, "--unit xx", ""),
    (WRITE, "--channels xx,xz,zx,zz", ""),
    (WRITE, "--horizon ratio", ""),
    (WRITE, "--shapes disk", ""),
    (WRITE, "--shared-lights", ""),
    (f"{WRITE} {LIGHT}", "--brdf-samples 1", ""),
    (WRITE, "--zstd", "--format ktx2"),
    (WRITE, "--prefix my", ""),
    (WRITE, "--preview", ""),
    (WRITE, "--force", "--output TAKEN"),
    ("fit", "--brdf ward", ""),
    ("fit", "--param visibility=schlick", ""),
    ("fit", "--plugin PLUGIN", ""),
    ("fit", "--plugin PLUGIN", "--brdf ward"),
    ("fit", "--vary ior=1.3:1.5:3", "--brdf ggx-transmit"),
    ("fit", "--preset gltf", ""),
    ("fit", "--anisotropic-size 3", "--brdf ggx,ggx-aniso"),
    ("fit", "--f0 0.5", ""),
    ("fit", "--lobes 2", ""),
    ("fit", "--objective paper", ""),
    ("fit", "--unrefined", ""),
    ("fit", "--unchecked", "--brdf ggx-transmit --vary ior=0.4:0.95:2"),
    ("convert", "--unchecked", "BARE --transposed"),
    (READ, "--from godot", "BARE"),
    (READ, "--brdf beckmann", "SET"),
    ("check shade render report", "--brdf beckmann", ""),
    ("check shade render report", "--param visibility=schlick", ""),
    ("check shade render report", "--plugin PLUGIN", ""),
    (LIGHT, "--shader stock", ""),
    (LIGHT, "--horizon ratio", ""),
    (LIGHT, "--ignore-surface", "--rect '-1,0,0.1 0,0,0.5 0,0.5,0'"),
    (LIGHT, "--f0 0.3", ""),
    ("check shade", "--json", ""),
    ("check render", "--light disk", ""),
    ("check render", "--samples 128", ""),
    ("check", "--max light=0", ""),
    ("check", "--seed 1", ""),
    ("check", "--points 128", ""),
    ("check", "--lights 2", ""),
    ("check", "--cases CASES", "--cases OTHER_CASES --results RESULTS"),
    ("check", "--results RESULTS", "--cases CASES --results OTHER_RESULTS"),
    ("cases", "--output other.npy", ""),
    ("cases", "--light disk", ""),
    ("cases", "--two-sided", ""),
    ("cases", "--count 300", ""),
    ("cases", "--seed 1", ""),
    ("cases", "--force", "--output taken/ltc.h"),
    ("render", "--force", "--output taken/mine.png"),
    ("report", "--force", "--output taken/ltc.h"),
    ("pyramid", "--force", "--output taken/mine.dds"),
    ("directions", "--force", "--output taken/mine.npy"),
    ("cases", "--brdf ward", ""),
    ("cases", "--param visibility=schlick", ""),
    ("cases", "--plugin PLUGIN", ""),
    ("shade render", "--roughness 0.6", ""),
    ("shade", "--barn-length 0.5", "--barn-angle 10"),
    ("shade", "--barn-angle 60", "--barn-angle 10 --barn-length 0.5"),
    ("shade", "--cos-theta 0.6", ""),
    ("shade", "--roughness-y 0.3", "ANISOTROPIC"),
    ("shade", "--azimuth 30", "ANISOTROPIC"),
    ("shade", "--polygon '-1,-1,1 0,-1,1 0,1,1'", ""),
    ("shade", "--rect '-1,0,2 0.5,0,0 0,-0.5,0'", ""),
    ("shade", "--disk '-1,0,1 0.5,0,0 0,-0.5,0'", ""),
    ("shade", "--sphere -1,0,1 --radius 0.2", ""),
    ("shade", "--tube '-1,-1,1 -1,1,1' --radius 0.2", ""),
    ("shade", "--radius 0.3", "--sphere -1,0,1 --radius 0.2"),
    ("shade", "--one-sided", "--rect '-1,0,1 0.5,0,0 0,0.5,0'"),
    ("shade", "--no-caps", "--tube '-1,0,1 -2,0,2' --radius 0.2"),
    ("render", "--output other.hdr", ""),
    ("render", "--scene strip", ""),
    ("render", "--shadows 4", ""),
    ("render", "--size 160x128", ""),
    ("report", "--output other.html", ""),
    ("report", "--against SET", ""),
    ("shade render", "--picture PICTURE", ""),
    ("pyramid", "--output other.dds", ""),
    ("pyramid", "--encoding float", ""),
    ("directions", "--output other.npy", ""),
    ("directions", "--size 4x4x5x4", ""),
    ("report", "--csv cells.csv", ""),
    ("report", "--json cells.json", ""),
]

# Here the option may have no meaning, and is then refused with a message.
OBEYED_OR_REFUSED = [
    ("convert", "--brdf beckmann", ""),
    ("convert", "--param visibility=schlick", ""),
    ("convert", "--plugin PLUGIN", ""),
    (READ, "--plugin PLUGIN", "--brdf ggx"),
    (READ, "--param ior=1.2", ""),
    *((READ, option, "BARE") for option in [
        "--from-arrays ltc_1.dds", "--from-size 24x6", "--from-encoding float", "--from-binding atlas",
        "--from-axes alpha,theta", "--from-matrix M", "--from-unit zz", "--from-channels xx,xz,zx,zz",
        "--from-second none", "--from-fresnel split", "--exchange-axes", "--reverse width", "--bottom-up",
        "--transposed", "--mirrored", "--planar", "--texel-centres", "--magnitude-scale 2"]),
    (WRITE, "--zstd", ""),
    ("fit", "--f0 0.5", "--brdf charlie"),
    ("fit", "--f0 0.5", "--objective paper"),
    ("fit", "--second rg", "--brdf ggx-aniso --size 3"),
    ("shade", "--azimuth 30", ""),
    ("shade", "--roughness-y 0.3", ""),
    ("shade", "--radius 0.3", ""),
    ("shade", "--no-caps", ""),
    ("shade", "--one-sided", "--sphere -1,0,1 --radius 0.2"),
]

# These choose how a job runs, and promise the same result.
HARMLESS = [
    ("fit check cases convert render report", "--threads 3", ""),
    ("fit check cases convert render report", "--isa baseline", ""),
]


def each(cases):
    return [(command, option, others) for commands, option, others in cases for command in commands.split()]


def each_test(cases):
    return [pytest.param(*case, marks=[pytest.mark.slow] * (case[0] == "report")) for case in each(cases)]


@pytest.fixture(scope="module")
def paths(ltcfit, fitted, run, root, tmp_path_factory):
    plugin = tmp_path_factory.mktemp("plugin") / "my_brdf.so"
    run("cc", "-O2", "-shared", "-fPIC", "-I", root / "src", root / "docs/examples/my_brdf.c", "-o", plugin, "-lm")
    table = fitted("--size", 12)
    own = {}
    for seed, name in enumerate(("", "OTHER_")):
        cases, results = plugin.with_name(f"{name}cases.csv"), plugin.with_name(f"{name}results.txt")
        ltcfit("cases", "--count", 256, "--seed", seed, "-o", cases)
        results.write_text(f"0.{seed + 1}\n" * 256)
        own.update({f"{name}CASES": [cases], f"{name}RESULTS": [results]})
    return {**own, "TABLE": [table], "SET": [fitted("--size", 12, "--brdf", "ggx,beckmann")],
            "PLUGIN": [plugin],
            "ANISOTROPIC": [fitted("--size", 4, "--brdf", "ggx-aniso")], "TAKEN": ["taken"],
            "PICTURE": [root / "docs/images/render.png"],
            "BARE": [table / "ltc_1.dds", table / "ltc_2.dds"]}


def words_of(command, *texts):
    """The usual call, changed by each text: its leading word replaces the table, and its shape the light."""
    operands, options = [], {}
    for text in (USUAL[command], *texts):
        for part in re.split(r"(?:^| )(?=--|-o )", text):
            words = shlex.split(part)
            if words and words[0].startswith("-"):
                name = "--output" if words[0] == "-o" else words[0]
                if name not in SHAPES or command == "shade":
                    options[SHAPES[0] if name in SHAPES else name] = words
            elif words:
                operands = words
    return operands + [word for words in options.values() for word in words]


@pytest.fixture(scope="module")
def result(ltcfit, paths, tmp_path_factory):
    results = {}

    def of(command, *texts):
        words = tuple(str(path) for word in words_of(command, *texts) for path in paths.get(word, [word]))
        if (command, words) not in results:
            folder = tmp_path_factory.mktemp("call")
            (folder / "taken").mkdir()
            for name in ("ltc.h", "mine.png", "mine.dds", "mine.npy"):
                (folder / "taken" / name).write_text("mine")
            done = subprocess.run([ltcfit.path, command, *words], cwd=folder, capture_output=True, text=True)
            files = {path.relative_to(folder): re.sub(rb"ltcfit (fit|convert) .*? -o DIR", b"", path.read_bytes())
                     for path in folder.rglob("*") if path.is_file() and path.name != "ltc.json"}
            results[command, words] = done.returncode, done.stderr, (done.returncode, done.stdout, files)
        return results[command, words]

    return of


@pytest.mark.parametrize("command, option, others", each_test(OBEYED))
def test_an_option_changes_the_result(result, command, option, others):
    status, message, changed = result(command, others, option)
    assert status in (0, 1), message
    assert (changed == result(command, others)[2]) is False


@pytest.mark.parametrize("command, option, others", each_test(OBEYED_OR_REFUSED))
def test_an_option_out_of_place_is_obeyed_or_refused(result, command, option, others):
    usual_status, message, usual = result(command, others)
    assert usual_status == 0, message
    status, message, changed = result(command, others, option)
    assert (changed == usual) is False
    assert status in (0, 1) or message.startswith("ltcfit: ")


@pytest.mark.parametrize("command, option, others", each_test(HARMLESS))
def test_how_a_job_runs_changes_nothing(result, command, option, others):
    assert (result(command, others, option)[2] == result(command, others)[2]) is True


def test_every_option_has_a_case(ltcfit):
    commands = re.findall(r"^  (\w+)  ", ltcfit("--help").stdout, re.M)
    offered = {(command, option) for command in commands
               for option in re.findall(r"^  (?:-\w, |    )(--\S+)", ltcfit(command, "--help").stdout, re.M)}
    listed = {(command, option.split()[0]) for command, option, _ in each(OBEYED + OBEYED_OR_REFUSED + HARMLESS)}
    assert offered == listed
