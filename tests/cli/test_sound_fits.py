"""`fit` writes no table that `check` fails."""
import subprocess

import pytest
from random_fits import ISOTROPIC, TARGETS, outcome, random_words

UNSOUND = ["--brdf", "ggx-transmit", "--vary", "ior=0.4:0.95:2", "--size", 16]
# These include all that is_known_sound in tools/fit.c lets through with no check.
KNOWN_SOUND = [*(["--brdf", model, "--size", str(size)] for model in ISOTROPIC for size in (32, 64, 128, 256)
                 if model != "sheen-volume"),
               ["--lobes", "2"], ["--brdf", "sheen-volume"], ["--brdf", "ggx-aniso"], ["--brdf", "ggx,ggx-aniso"],
               *(["--target", target] for target in [*TARGETS, "openpbr-fuzz"]),
               *(["--brdf", "ggx-aniso", "--target", target] for target in ("aniso", "aniso2022")),
               ["--preset", "openpbr"], ["--preset", "gltf"]]
# A mirror lobe and a retro-reflective one, between which the best single lobe flips.
EQUAL_PEAKS = """#include "ltcfit.h"
static float peak(float cosine, float alpha) {
    const float spread = 0.02f + 0.05f * alpha, falloff = spread / (spread + 1 - cosine);
    return 0.1f / spread * falloff * falloff * falloff;
}
static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        const float across = surface->view[0] * batch->x[i], up = surface->view[2] * batch->z[i];
        batch->value[i] = up > 0 ? peak(up + across, surface->alpha_x) + peak(up - across, surface->alpha_x) : 0;
    }
}
const ltcfit_model ltcfit_plugin_model = {.version = LTCFIT_MODEL_VERSION, .name = "peaks", .evaluate = evaluate};
"""


def test_an_unsound_table_is_written_only_on_request(ltcfit, tmp_path):
    refusal = ltcfit("fit", *UNSOUND, "-o", tmp_path / "table", status=1).stderr
    assert "nothing was written" in refusal and "--unchecked" in refusal and list(tmp_path.iterdir()) == []
    ltcfit("fit", *UNSOUND, "--unchecked", "-o", tmp_path / "table")
    ltcfit("check", tmp_path / "table", "--points", 16, status=1)


def test_a_refusal_keeps_the_table_that_was_there(ltcfit, tmp_path):
    ltcfit("fit", "--size", 16, "-o", tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    ltcfit("fit", *UNSOUND, "-o", tmp_path, status=1)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_every_member_of_a_set_decides_whether_it_is_judged(ltcfit, tmp_path):
    ltcfit("fit", "--brdf", "ggx,sheen-volume", "--size", 32, "-o", tmp_path)
    ltcfit("check", tmp_path, "--points", 16)


@pytest.mark.parametrize("words", [
    pytest.param("--target threejs --param visibility=karis", id="wrong magnitudes"),
    pytest.param("--target threejs --param visibility=implicit --f0 0.01", id="singular blends"),
    pytest.param("--target babylon --param visibility=implicit --f0 0.01", id="singular blends in the add-on alone"),
])
def test_a_mended_closed_form_is_written_as_texels(ltcfit, tmp_path, words):
    assert "Mended" in ltcfit("fit", *words.split(), "-o", tmp_path).stdout
    assert not (tmp_path / "area-lights.js").exists()
    ltcfit("check", tmp_path, "--points", 16)


@pytest.mark.parametrize("f0", [0.01, 0.04, 0.759])
def test_an_addon_for_any_f0_has_no_singular_blend(ltcfit, tmp_path, f0):
    ltcfit("fit", "--target", "threejs", "--f0", f0, "-o", tmp_path)
    assert (tmp_path / "area-lights.js").exists()
    ltcfit("check", tmp_path, "--points", 16)


@pytest.mark.parametrize("model", ["ggx-multiscatter", pytest.param("sheen-volume", marks=pytest.mark.slow)])
def test_a_step_in_how_two_lobes_share_their_light_is_mended(ltcfit, tmp_path, model):
    ltcfit("fit", "--brdf", model, "--lobes", 2, "-o", tmp_path)
    ltcfit("check", tmp_path, "--points", 16)


def test_singular_blends_are_refused_by_the_check_and_written_on_request(ltcfit, root, tmp_path):
    (tmp_path / "peaks.c").write_text(EQUAL_PEAKS)
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-I", root / "src", "peaks.c", "-o", "peaks.so"],
                   cwd=tmp_path, check=True)
    words = ["fit", "--plugin", tmp_path / "peaks.so", "--size", 16, "-o", tmp_path / "table"]
    assert "nothing was written" in ltcfit(*words, status=1).stderr
    assert "singular" in ltcfit(*words, "--unchecked").stderr
    assert (tmp_path / "table" / "ltc.json").exists()


@pytest.mark.slow
@pytest.mark.parametrize("words", KNOWN_SOUND, ids=" ".join)
def test_the_fits_that_skip_the_check_pass_it(ltcfit, tmp_path, words):
    ltcfit("fit", *words, "-o", tmp_path)
    ltcfit("check", tmp_path, "--points", 16)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(36))
def test_random_options_give_a_sound_table_or_none(ltcfit, seed):
    result, why = outcome(ltcfit.path, random_words(seed))
    assert result != "unsound", why
