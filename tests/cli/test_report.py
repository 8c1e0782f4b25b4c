"""The figures in ltcfit report. tests/browser opens the page itself."""
import csv
import json
import re
import shutil
import subprocess

import numpy as np
import pytest

PARTS = ("fit", "filtering", "rounding")


def studies_of(page):
    return json.loads(re.search(r'<script id="data"[^>]*>(.*?)</script>', page.read_text("utf-8"), re.S)[1])


@pytest.fixture
def report(ltcfit, tmp_path):
    def write(*words, **options):
        ltcfit("report", *words, "-o", tmp_path / "report.html", **options)
        assert (tmp_path / "report.html").stat().st_size <= 3e6
        return studies_of(tmp_path / "report.html")[0]

    return write


@pytest.mark.slow
def test_agrees_with_check_and_blames_a_small_table_on_filtering(ltcfit, fitted, report):
    data = report(fitted(), "--against", fitted("--size", "6"))
    full, small = data["tables"]
    metrics = ltcfit.metrics(fitted())
    for name in ("lobe", "light", "dielectric", "clipless", "leak"):
        assert full["metrics"][name] == pytest.approx(metrics[name], rel=1e-3)
    for metric in ("light", "dielectric"):
        fine, coarse = (table["split"][metric] for table in (full, small))
        assert sum(coarse[part] for part in PARTS) == pytest.approx(small["metrics"][metric], rel=1e-4)
        assert abs(fine["filtering"]) < 0.001 and abs(fine["rounding"]) < 0.0005
        assert abs(fine["avoidable"]) < 0.0005 and abs(coarse["avoidable"]) < 0.0005
        assert coarse["filtering"] > 0.005
    assert all(shape["metrics"][0]["representative"] > 2 * shape["metrics"][0]["light"] for shape in data["shapes"])

    # The pictures of the lobes hold most of the stated error; the tails hold the rest.
    for lobe in data["lobes"][:3]:
        area = np.cos(np.radians(np.linspace(lobe["y"]["from"], lobe["y"]["to"], lobe["y"]["count"])))[:, None]
        brdf, fit = (np.reshape(values, (len(area), -1)) * area for values in (lobe["brdf"], lobe["fits"][0]))
        assert 0.5 < np.abs(fit - brdf).sum() / brdf.sum() / lobe["errors"][0] < 1.2


@pytest.mark.slow
def test_blames_a_coarse_encoding_on_rounding(fitted, report):
    coarse, fine = (fitted("--size", "16", "--format", "ktx2", "--encoding", name) for name in ("unorm8", "float"))
    rounded, exact = report(coarse, "--against", fine)["tables"]
    added = rounded["metrics"]["light"] - exact["metrics"]["light"]
    assert exact["split"]["light"]["rounding"] == 0
    assert added > 0.0005 and rounded["split"]["light"]["rounding"] == pytest.approx(added, rel=0.3)


@pytest.mark.slow
def test_blames_a_dielectrics_error_on_a_fit_for_metal(ltcfit, fitted, report):
    stock = ("--shader", "stock")
    table = report(fitted("--size", "16", "--f0", "1"), *stock)["tables"][0]
    lost = table["metrics"]["dielectric"] - ltcfit.metrics(fitted("--size", "16"), *stock)["dielectric"]
    assert lost > 0.02 and table["split"]["dielectric"]["avoidable"] == pytest.approx(lost, rel=0.2)


@pytest.mark.slow
def test_each_table_meets_its_own_shader(fitted, peers, report):
    tables = report(fitted(), "--against", peers / "bevy")["tables"]
    assert [table["shader"]["stock"] for table in tables] == [False, True]


@pytest.mark.slow
def test_scores_under_the_shader_asked_for(ltcfit, fitted, report):
    table = fitted("--size", "16")
    ours, stock = (report(table, *words)["tables"][0] for words in ((), ("--shader", "stock")))
    assert not ours["shader"]["stock"] and stock["shader"]["stock"]
    checked = ltcfit.metrics(table, "--shader", "stock")
    assert stock["metrics"]["dielectric"] == pytest.approx(checked["dielectric"], rel=1e-3)
    assert ours["metrics"]["dielectric"] < 0.7 * stock["metrics"]["dielectric"]


@pytest.mark.slow
def test_picks_one_of_several_brdfs(fitted, report):
    data = report(fitted("--brdf", "ggx,disney-diffuse", "--size", "16"), "--brdf", "disney-diffuse")
    assert data["brdf"]["name"] == "disney-diffuse" and data["shapes"] == []
    assert data["tables"][0]["metrics"]["lobe"] < 0.15


@pytest.mark.slow
def test_two_sets_are_compared_table_by_table(ltcfit, fitted, tmp_path):
    a = fitted("--brdf", "ggx,ggx-transmit", "--vary", "ior=1.4:1.6:2", "--size", "8")
    b = fitted("--brdf", "ggx,ggx-transmit", "--param", "ior=1.4", "--size", "8")
    ltcfit("report", a, "--against", b, "-o", tmp_path / "a.html", "--json", tmp_path / "a.json")
    names = [[table["name"] for table in study["tables"]] for study in studies_of(tmp_path / "a.html")]
    assert names == [[f"{a}: ggx", f"{b}: ggx"], [f"{a}: ggx-transmit at ior = 1.4", f"{b}: ggx-transmit"],
                     [f"{a}: ggx-transmit at ior = 1.6"]]
    assert [table["table"] for table in json.loads((tmp_path / "a.json").read_text())["tables"]] == sum(names, [])


@pytest.mark.slow
def test_no_table_beats_the_limit_of_its_lobes(fitted, report):
    table = report(fitted("--brdf", "ggx-aniso", "--size", "8"))["tables"][0]
    assert 0.6 < table["limit"]["mean"] / table["metrics"]["lobe"] < 1


def test_tables_with_different_numbers_of_axes_are_refused(ltcfit, fitted, tmp_path):
    other = fitted("--brdf", "ggx-aniso", "--size", "4")
    message = ltcfit("report", fitted(), "--against", other, "-o", tmp_path / "a.html", status=2).stderr
    assert f"{other} is anisotropic, and ggx is not" in message


@pytest.mark.slow
def test_cells_and_names_that_stay_text(ltcfit, report, tmp_path, root):
    name, brdf = '=1+1,"x"', "</script><b>'y'"
    (tmp_path / "matte.c").write_text(f"""#include "ltcfit.h"
        static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {{
            for (size_t i = 0; i < batch->count; i++)
                batch->value[i] = batch->z[i] > 0 ? 0.5f * batch->z[i] / 3.14159265f : 0;
        }}
        const ltcfit_model ltcfit_plugin_model = {{
            .version = LTCFIT_MODEL_VERSION, .name = "{brdf}", .evaluate = evaluate}};""")
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I", root / "src", "matte.c", "-o", "matte.so"],
                   cwd=tmp_path, check=True)
    plugin = ("--plugin", tmp_path / "matte.so")
    ltcfit("fit", *plugin, "--size", "5x3", "-o", tmp_path / name)
    data = report(name, *plugin, "--csv", "cells.csv", "--json", "cells.json", cwd=tmp_path)
    assert (data["tables"][0]["name"], data["brdf"]["name"]) == (name, brdf)

    rows = list(csv.DictReader((tmp_path / "cells.csv").read_text().splitlines()))
    table, = json.loads((tmp_path / "cells.json").read_text())["tables"]
    assert (table["table"], table["brdf"]) == (name, brdf)
    assert [(cell["roughness"], cell["cos_theta"]) for cell in table["cells"]] == [
        (i / 4, mu) for mu in (1, 0.75, 0) for i in range(5)]
    assert len(rows) == 15
    for row, cell in zip(rows, table["cells"]):
        assert (row.pop("table"), row.pop("brdf")) == ("'" + name, brdf)
        assert {key: float(value) for key, value in row.items()} == cell
        assert cell["magnitude"] == pytest.approx(0.5, abs=0.01) and cell["lobe"] < 0.05


@pytest.mark.slow
def test_a_broken_table_gets_its_page_and_fails(fitted, report, tmp_path):
    texels = bytearray((fitted() / "ltc_1.dds").read_bytes())
    texels[128 + 8 * 2080:128 + 8 * 2081] = np.full(4, np.nan, "<f2").tobytes()
    (tmp_path / "ltc_1.dds").write_bytes(texels)
    data = report(tmp_path / "ltc_1.dds", fitted() / "ltc_2.dds", "--from", "reference", status=1)
    assert data["tables"][0]["verdict"]["grade"] == "broken"


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["transposed", "magnitude", "checksum"])
def test_fails_what_check_fails_for_the_same_reasons(ltcfit, fitted, report, tmp_path, damage):
    table = shutil.copytree(fitted("--size", "16", "--format", "npy", "--encoding", "float"), tmp_path / "table")
    matrices, terms = (np.load(table / f"ltc_{index}.npy") for index in (1, 2))
    np.save(table / "ltc_1.npy", matrices[..., [0, 2, 1, 3]] if damage == "transposed" else matrices)
    np.save(table / "ltc_2.npy", terms * np.float32({"magnitude": np.pi, "checksum": 1.0001}.get(damage, 1)))
    words = [table] if damage == "checksum" else [table / "ltc_1.npy", table / "ltc_2.npy", "--from", "reference"]
    said = ltcfit("check", *words, "--json", status=1)
    verdict = report(*words, status=1)["tables"][0]["verdict"]
    assert verdict["grade"] == "broken" and verdict["failures"]
    assert all(failure in said.stderr for failure in verdict["failures"])
    assert verdict["headline"] in said.stdout


@pytest.mark.slow
def test_no_part_of_the_split_exceeds_its_whole(fitted, report):
    table, = report(fitted("--brdf", "ggx-transmit", "--size", "16"))["tables"]
    for metric, split in table["split"].items():
        assert all(0 <= split[part] <= table["metrics"][metric] for part in PARTS)
        assert 0 <= split["avoidable"] <= split["fit"]


@pytest.mark.slow
def test_never_writes_over_the_table(ltcfit, fitted, tmp_path):
    table = shutil.copytree(fitted("--size", "16"), tmp_path / "table")
    before = {path: path.read_bytes() for path in table.iterdir()}
    ltcfit("report", table, "-o", table / "ltc_1.dds", status=2)
    ltcfit("report", table, "-o", tmp_path / "a.html", "--json", table / "ltc.json", status=2)
    ltcfit("report", table, "-o", tmp_path / "a.html", "--csv", tmp_path / "a.html", status=2)
    assert {path: path.read_bytes() for path in table.iterdir()} == before


@pytest.mark.slow
def test_an_edited_output_is_the_users(ltcfit, fitted, tmp_path):
    paths = [tmp_path / name for name in ("a.html", "a.csv", "a.json")]
    call = ("report", fitted("--size", "6"), "-o", paths[0], "--csv", paths[1], "--json", paths[2])
    ltcfit(*call)
    for path in paths:
        own = path.read_bytes()
        for edited in (own.replace(b"0.2", b"0.3", 1), own + b"mine\n"):
            path.write_bytes(edited)
            assert f"{path} has been edited" in ltcfit(*call, status=3).stderr
            assert path.read_bytes() == edited
        path.write_bytes(own)
    ltcfit(*call[:4])
    ltcfit(*call)
