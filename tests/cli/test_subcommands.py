"""One quick pass through each subcommand, in the order that a user might take them."""
import re

import pytest

CALLS = [
    ("list targets", "bevy"),
    ("describe man", ".TH"),
    ("fit --size 12 --format dds,ktx2,h,hlsl,wgsl --preview -o table", "table/ltc.wgsl"),
    ("check table --points 64 --samples 64", "light"),
    ("convert table --axes roughness,theta --size 16 --format npy -o converted", "converted/ltc.json"),
    ("cases --count 256 -o cases.csv", "cases.csv"),
    ("directions --size 4x4x4x4 -o directions.npy", "directions.npy"),
    ("render table --size 128x128 --samples 4 -o picture.png", "picture.png"),
    ("pyramid picture.png -o picture.ktx2", "picture.ktx2"),
    ("shade table --roughness 0.5 --cos-theta 0.5 --sphere -1,0,1 --radius 0.2", "truth"),
    ("report table -o report.html", "report.html"),
]


@pytest.mark.sanitized
def test_each_subcommand_runs(ltcfit, tmp_path):
    """Each writes the file, or prints the word, that stands beside it."""
    assert {call.split()[0] for call, _ in CALLS} == set(re.findall(r"^  (\w+)  ", ltcfit("--help").stdout, re.M))
    for call, result in CALLS:
        printed = ltcfit(*call.split(), cwd=tmp_path).stdout
        assert (tmp_path / result).stat().st_size > 0 if " -o " in call else result in printed, call
