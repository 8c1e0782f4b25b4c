"""Fits with seeded random options, each followed by `check` and `convert`.

`random_fits.py LTCFIT FIRST COUNT` tries those seeds on every core, and `random_fits.py LTCFIT sizes` tries each
isotropic model at each size from 16 to 128. Both print every fit that was refused or unsound.
"""
import collections
import os
import random
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

ISOTROPIC = ["ggx", "ggx-separable", "ggx-multiscatter", "ggx-transmit", "beckmann", "cook-torrance", "ward",
             "blinn-phong", "disney-diffuse", "oren-nayar", "charlie", "sheen-volume"]
WITHOUT_F0 = {"ggx-transmit", "disney-diffuse", "oren-nayar", "charlie", "sheen-volume"}
CHOICES = {"ggx": ("visibility", ["linear", "schlick", "karis", "kelemen", "implicit"]), "ward": ("form", ["classic"]),
           "blinn-phong": ("visibility", ["v-cavity"]), "disney-diffuse": ("form", ["frostbite"]),
           "oren-nayar": ("form", ["classic"]), "charlie": ("visibility", ["ashikhmin"])}
TARGETS = ["reference", "threejs", "babylon", "playcanvas", "bevy", "godot", "o3de", "unity-hdrp", "unity-hdrp14",
           "unity-hdrp11", "blender", "unreal", "ogre", "learnopengl", "paper2016", "reference-webgl"]
STORAGE = [["--encoding", "float"], ["--encoding", "unorm16", "--format", "h"], ["--format", "png"],
           ["--encoding", "unorm8", "--format", "png"], ["--format", "ktx2"], ["--format", "npy"]]
LAYOUTS = [["--second", "none"], ["--second", "rg"], ["--matrix", "M"], ["--unit", "zz"], ["--unit", "none"],
           ["--axes", "alpha,cos-theta"], ["--axes", "roughness,theta"], ["--horizon", "ratio"], ["--binding", "atlas"]]


def parameter_words(model, draw):
    if model == "ggx-transmit" and draw.random() < 0.8:
        ends = draw.choice([(0.4, 0.95), (1.05, 3)])
        low, high = sorted(round(draw.uniform(*ends), 3) for _ in range(2))
        if draw.random() < 0.5:
            return ["--param", f"ior={low}"]
        return ["--vary", f"ior={low}:{high + 0.01:.3f}:{draw.randint(2, 8)}"]
    if model in CHOICES and draw.random() < 0.5:
        name, values = CHOICES[model]
        return ["--param", f"{name}={draw.choice(values)}"]
    return []


def random_words(seed):
    draw = random.Random(seed)
    model = draw.choice(ISOTROPIC + ["ggx", "ggx", "ggx-transmit", "ggx-aniso"])
    words = ["--brdf", model, *parameter_words(model, draw)]
    if model not in WITHOUT_F0 and draw.random() < 0.4:
        words += ["--f0", f"{10 ** draw.uniform(-2, 0):.3f}"]
    kind = draw.random()
    if model == "ggx-aniso":
        words += ["--size", str(draw.randint(4, 10)), *draw.choice([[], [], ["--target", "aniso2022"]])]
    elif kind < 0.05 and "--vary" not in words:
        return [*words, "--format", "analytic"]
    elif kind < 0.3:
        words += ["--target", draw.choice(TARGETS)]
        return words if model == "ggx" else [*words, "--format", "dds10"]
    else:
        sides = [str(round(2 ** draw.uniform(3, 7))) for _ in range(draw.choice([1, 1, 1, 2]))]
        words += ["--size", "x".join(sides), *(draw.choice(LAYOUTS) if draw.random() < 0.3 else [])]
    if draw.random() < 0.3:
        words += draw.choice(STORAGE)
    return words + draw.choice([[]] * 7 + [["--lobes", "2"], ["--lobes", "2"], ["--unrefined"]])


def outcome(ltcfit, words):
    """Returns "sound", "refused" by the check, "impossible" for options that conflict, or "unsound"; and why."""
    with tempfile.TemporaryDirectory() as scratch:
        def call(*more):
            return subprocess.run([ltcfit, *more, "--threads", "1"], capture_output=True, text=True, cwd=scratch)

        fit = call("fit", *words, "-o", "table")
        if fit.returncode != 0:
            kind = {1: "refused", 2: "impossible"}.get(fit.returncode, "unsound")
            return "unsound" if os.listdir(scratch) else kind, fit.stderr
        copy = ["convert", "table", "-o", "copy", "--format", "dds10"]
        for done in call("check", "table", "--points", "16"), call(*copy):
            if done.returncode != 0:
                return "unsound", done.stderr + "".join(done.stdout.partition("FAIL")[1:])
        return "sound", ""


if __name__ == "__main__":
    if sys.argv[2] == "sizes":
        fits = [["--brdf", model, "--size", str(size)] for size in range(16, 129) for model in ISOTROPIC]
    else:
        fits = [random_words(int(sys.argv[2]) + i) for i in range(int(sys.argv[3]))]
    counts = collections.Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for fit, (result, why) in zip(fits, pool.map(lambda fit: outcome(os.path.abspath(sys.argv[1]), fit), fits)):
            counts[result] += 1
            if result != "sound":
                print(result, *fit, "|", " ".join(why.split()), flush=True)
    print(dict(counts))
    sys.exit(counts["unsound"] > 0 or (sys.argv[2] == "sizes" and counts["sound"] < len(fits)))
