"""`ltcfit cases`, and how `check` reads them back with a shader's results."""
import subprocess

import numpy as np
import pytest

pytestmark = pytest.mark.sanitized

FEW = ("--count", 256)


def columns(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def vector(rows, name):
    return np.stack([rows[f"{name}_{axis}"] for axis in "xyz"], -1)


@pytest.fixture(scope="module")
def cases(ltcfit, tmp_path_factory):
    path = tmp_path_factory.mktemp("cases") / "cases.csv"
    ltcfit("cases", *FEW, "-o", path)
    return path


@pytest.fixture
def check(ltcfit, fitted, cases, tmp_path):
    def call(results, *words, name="results.txt", status=0, cases=cases, table=fitted("--size", 16)):
        (tmp_path / name).write_bytes(results.encode())
        return ltcfit("check", table, "--points", 16, "--cases", cases, "--results", tmp_path / name, *words,
                      status=status)

    return call


def lines(values, form="{:.9g}\n"):
    return "".join(form.format(value) for value in values)


def test_the_truth_matches_quadrature(cases):
    rows = columns(cases)
    assert rows.dtype.names[-1] == "truth" and set(rows["kind"]) == set(range(15))
    rough = rows[(rows["roughness"] > 0.4) & (rows["kind"] == 0)][:48]
    assert set(rough["f0"].round(4)) == {0.04, 1} and 0 in rough["truth"]
    steps = (np.arange(200) + 0.5) / 100 - 1
    square = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    for row in rough:
        view, center, u, v = (vector(row, name) for name in ("view", "center", "u", "v"))
        points = center + square @ [u, v]
        distance = np.linalg.norm(points, axis=1)
        light = points / distance[:, None]
        half = (light + view) / np.linalg.norm(light + view, axis=1)[:, None]
        a2, up = row["roughness"] ** 4, np.maximum(light[:, 2], 0)
        masking = up * np.sqrt(a2 + (1 - a2) * view[2] ** 2) + view[2] * np.sqrt(a2 + (1 - a2) * up ** 2)
        f = a2 / np.pi / (1 + (a2 - 1) * half[:, 2] ** 2) ** 2 * up / (2 * masking)
        fresnel = row["f0"] + (1 - row["f0"]) * (1 - half @ view) ** 5
        solid_angle = max(-center @ np.cross(u, v), 0) / distance ** 3 / 100 ** 2
        assert row["truth"] == pytest.approx(np.sum(f * fresnel * solid_angle), rel=0.01, abs=1e-6)


def test_cases_depend_on_the_seed_alone(ltcfit, cases, tmp_path):
    for words, same in [(("--threads", 3, "--isa", "baseline"), True), (("--seed", 1), False)]:
        ltcfit("cases", *FEW, *words, "-o", tmp_path / "again.csv")
        assert ((tmp_path / "again.csv").read_bytes() == cases.read_bytes()) == same


@pytest.mark.parametrize("extension", ["json", "npy", "h", "c", "cs", "js", "rs"])
def test_every_format_holds_the_same_cases(ltcfit, check, cases, tmp_path, extension):
    ltcfit("cases", *FEW, "-o", tmp_path / f"cases.{extension}")
    results = lines(columns(cases)["truth"])
    assert check(results, cases=tmp_path / f"cases.{extension}").stdout == check(results).stdout


@pytest.mark.parametrize("brdf, light", [
    *(("ggx", light) for light in ("polygon", "disk", "ellipse", "sphere", "tube")),
    ("ggx-transmit", "rect"), ("charlie", "polygon"), ("ggx-aniso", "disk")])
@pytest.mark.slow
def test_a_correct_shader_is_near_the_truth_of_any_shape_and_model(ltcfit, fitted, check, tmp_path, brdf, light):
    path, table = tmp_path / "cases.csv", fitted("--brdf", brdf, "--size", 8 if "aniso" in brdf else 32)
    ltcfit("cases", *FEW, "--brdf", brdf, "--light", light, "-o", path)
    truth = columns(path)["truth"]
    figures = check(lines(truth), cases=path, table=table).stdout.splitlines()[-3:-1]
    correct = [float(line.split()[-1]) for line in figures if not line.endswith("-")]
    assert correct and all(0.001 < error < 0.15 for error in correct)
    if brdf == "ggx":
        assert "by 2 pi" in check(lines(2 * np.pi * truth), cases=path, table=table, status=1).stdout


@pytest.mark.parametrize("name, before, form", [
    ("r.txt", "\ufeff", "{:.9g}\r\n"), ("r.txt", "result\n", " {:+.8E} \n"), ("r.csv", "result\n", "{:.9g}\n"),
    ("results", "", "{:.9g}\n\n"), ("r.txt", "", "{:.9g},\n"), ("R.CSV", "", "{:.9g}\r")])
def test_results_may_be_saved_in_other_ways(check, cases, name, before, form):
    values = 1.01 * columns(cases)["truth"]
    assert check(before + lines(values, form), name=name).stdout == check(lines(values)).stdout


@pytest.mark.parametrize("name", ["r.txt", "r.csv"])
@pytest.mark.parametrize("word", ["nan", "-nan", "NaN", "-nan(ind)", "inf", "Infinity", "-1"])
@pytest.mark.parametrize("row", [0, 7])
def test_a_bad_result_is_traced_to_its_case(check, cases, word, name, row):
    results = lines(columns(cases)["truth"]).splitlines()
    results[row] = word
    assert f"case {row + 1} gives" in check("\n".join(results), name=name, status=1).stdout


@pytest.mark.parametrize("count", [255, 257, 768])
def test_results_of_the_wrong_length_are_refused(check, count):
    assert f"{count} numbers, and there are 256 cases" in check("0.5\n" * count, status=3).stderr


@pytest.mark.parametrize("kind", range(1, 15))
def test_every_kind_of_case_counts(check, cases, kind):
    rows = columns(cases)
    chosen = rows["kind"] == kind
    any_light = kind in (3, 12)
    wrong = 2 if any_light else 0 if rows["truth"][chosen].any() else 0.05
    output = check(lines(np.where(chosen, wrong, rows["truth"])), status=1).stdout
    assert output.count("FAIL") == 1 and ("too much light" if wrong else "too little light") in output


def test_views_lie_outside_the_range_that_a_shader_must_clamp_to(cases):
    view = columns(cases)["view_z"]
    assert view.min() < 0 and view.astype("f4").max() > 1


def test_limits_apply_to_the_results(check, cases):
    results = lines(1.015 * columns(cases)["truth"])
    assert "your shader's light is 0.015" in check(results, "--max", "light=0.001", status=1).stdout


def test_cases_of_another_brdf_or_with_other_columns_are_refused(check, cases, fitted, tmp_path):
    results = lines(columns(cases)["truth"])
    assert "write cases with its --brdf" in check(results, table=fitted("--brdf", "ward", "--size", 8), status=3).stderr
    (tmp_path / "moved.csv").write_text(cases.read_text().replace("view_x,view_y", "view_y,view_x"))
    assert "columns" in check(results, cases=tmp_path / "moved.csv", status=3).stderr


@pytest.mark.slow
def test_any_number_in_a_case_is_read_or_refused(ltcfit, fitted, tmp_path):
    ltcfit("cases", *FEW, "--light", "polygon", "-o", tmp_path / "good.npy")
    good, random = np.load(tmp_path / "good.npy")[:64], np.random.default_rng(1)
    (tmp_path / "results.txt").write_text(lines(good[:, -1]))
    statuses = set()
    for column in range(good.shape[1]):
        rows = good.copy()
        rows[random.choice([3, 30]), column] = random.choice([np.nan, np.inf, -1, 0, 1e30, 7])
        np.save(tmp_path / "bad.npy", rows)
        done = subprocess.run([ltcfit.path, "check", fitted("--size", 4), "--points", "1", "--cases",
                               tmp_path / "bad.npy", "--results", tmp_path / "results.txt"], capture_output=True)
        statuses.add(done.returncode)
    assert {0, 3} <= statuses <= {0, 1, 3}


def test_only_cases_are_replaced(ltcfit, tmp_path):
    (tmp_path / "mine.csv").write_text("1,2\n")
    assert "--force" in ltcfit("cases", *FEW, "-o", tmp_path / "mine.csv", status=3).stderr
    assert (tmp_path / "mine.csv").read_text() == "1,2\n"


@pytest.mark.parametrize("extension", ["csv", "json", "npy", "h", "c", "cs", "js", "rs"])
def test_cases_are_replaced_until_they_are_edited(ltcfit, tmp_path, extension):
    path = tmp_path / f"cases.{extension}"
    ltcfit("cases", *FEW, "-o", path)
    ltcfit("cases", *FEW, "--light", "polygon", "-o", path)
    ltcfit("cases", *FEW, "-o", path)
    edited = path.read_bytes() + (b"\n" if extension in ("csv", "json", "npy") else b"// my harness\n")
    path.write_bytes(edited)
    assert "--force" in ltcfit("cases", *FEW, "-o", path, status=3).stderr
    assert path.read_bytes() == edited


@pytest.mark.parametrize("factor, cause", [(0, "gives 0 for every"), (2, "about 2 times"), (np.pi, "about 3.14 times")])
def test_a_black_or_scaled_shader_gets_one_true_cause(check, cases, factor, cause):
    output = check(lines(factor * columns(cases)["truth"]), status=1).stdout
    assert output.count("FAIL") == 1 and cause in output


@pytest.mark.parametrize("light", ["textured", "barn-doors"])
def test_a_shader_is_not_run_on_lights_that_no_case_can_hold(ltcfit, fitted, tmp_path, light):
    (tmp_path / "mine.glsl").write_text("float shade(vec4 row[5]) { return 0.0; }")
    done = ltcfit("check", fitted(), "--points", 16, "--light", light, "--results", tmp_path / "mine.glsl", status=2)
    assert f"--light {light} has no cases" in done.stderr
