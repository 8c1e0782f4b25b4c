"""`fit` writes no table that `check` fails."""
import pytest
from random_fits import ISOTROPIC, TARGETS, outcome, random_words

UNSOUND = ["--brdf", "ggx-transmit", "--vary", "ior=0.4:0.95:2", "--size", 16]
# What is_known_sound in tools/fit.c lets through with no check.
KNOWN_SOUND = [*(["--brdf", model, "--size", str(size)] for model in ISOTROPIC for size in (32, 64, 128, 256)
                 if model != "sheen-volume"),
               ["--lobes", "2"], ["--brdf", "sheen-volume"], ["--brdf", "ggx-aniso"],
               *(["--target", target] for target in [*TARGETS, "openpbr-fuzz"]),
               ["--preset", "openpbr"], ["--preset", "gltf"]]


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
