"""The presets' examples, against ground truth that is written from OpenPBR 1.1.1 and glTF 2.0."""
from types import SimpleNamespace

import numpy as np
import pytest

import cases as lights
from programs import VECTORS, read_dds, whole_program
from quadrature import Eon, Ggx, albedo, dielectric, dot, f82, reflected, schlick

WHITE, NONE = (1, 1, 1), (0, 0, 0)
DEFAULTS = {
    "openpbr": dict(base_weight=1, base_color=(0.8, 0.8, 0.8), base_metalness=0, base_diffuse_roughness=0,
                    specular_weight=1, specular_color=WHITE, specular_roughness=0.3, specular_roughness_anisotropy=0,
                    specular_ior=1.5, transmission_weight=0, transmission_color=WHITE, coat_weight=0, coat_color=WHITE,
                    coat_roughness=0, coat_ior=1.6, coat_darkening=1, fuzz_weight=0, fuzz_color=WHITE,
                    fuzz_roughness=0.5, geometry_coat_normal=NONE),
    "gltf": dict(base_color=WHITE, metallic=1, roughness=1, ior=1.5, specular=1, specular_color=WHITE,
                 anisotropy_strength=0, transmission=0, sheen_color=NONE, sheen_roughness=0, clearcoat=0,
                 clearcoat_roughness=0, clearcoat_normal=NONE)}

# The specification's own examples.
SAMPLES = {
    "car paint": dict(base_color=(0.1, 0.6, 0.9), specular_ior=1.6, coat_weight=1, coat_roughness=0.02),
    "gold": dict(base_color=(0.929, 0.788, 0.374), base_metalness=1, specular_color=(0.987, 1.013, 0.997),
                 specular_roughness=0.02),
    "brushed aluminium": dict(base_color=(0.918, 0.922, 0.923), base_metalness=1, specular_color=(0.921, 0.934, 0.955),
                              specular_roughness=0.2, specular_roughness_anisotropy=0.9),
    "velvet": dict(base_color=(0.062, 0.01, 0.269), base_diffuse_roughness=1, specular_roughness=1, fuzz_weight=0.5,
                   fuzz_color=(0.315, 0.237, 0.465)),
    "glass": dict(specular_roughness=0, specular_ior=1.52, transmission_weight=1)}

# Materials in which every parameter counts.
LAYERED = {
    "openpbr": dict(base_weight=0.8, base_color=(0.7, 0.4, 0.2), base_metalness=0.25, base_diffuse_roughness=0.6,
                    specular_weight=0.7, specular_color=(0.9, 0.6, 0.5), specular_roughness=0.35, specular_ior=1.8,
                    specular_roughness_anisotropy=0.05, transmission_weight=0.5, transmission_color=(0.5, 0.7, 0.9),
                    coat_weight=0.6, coat_color=(0.8, 0.9, 0.6), coat_roughness=0.25, coat_ior=1.4, coat_darkening=0.7,
                    fuzz_weight=0.5, fuzz_color=(0.6, 0.3, 0.8), fuzz_roughness=0.6),
    "gltf": dict(base_color=(0.7, 0.4, 0.2), metallic=0.25, roughness=0.4, ior=1.8, specular=0.7,
                 specular_color=(1.5, 0.6, 3), anisotropy_strength=0.4, transmission=0.5, sheen_color=(0.6, 0.3, 0.5),
                 sheen_roughness=0.6, clearcoat=0.75, clearcoat_roughness=0.25)}
LAYERS = {"sheen": ["sheen"], "coat": ["coat"], "specular": ["specular", "brushed"], "diffuse": ["diffuse"],
          "glass": ["glass"]}


@pytest.fixture(scope="module")
def example(shade, table):
    """`example(preset, cases, material)` gives colours. A parameter may have a value for each case."""

    def run(preset, cases, material, layer=None, runner="gl"):
        folder, language = table("--preset", preset), "glsl" if runner in ("gl", "gles") else runner
        declare = ("var {1}: {0};" if language == "wgsl" else "{0} {1};").format
        black = {"glsl": "vec3", "hlsl": "float3", "wgsl": "vec3f"}[language] + "(0.0, 0.0, 0.0)"
        rows, lines = cases.copy(), [declare("LtcMaterial", "material"), declare("LtcLayers", "layers"),
                                     f"material = ltc_{preset}_defaults();"]
        # Colours take the corners' x, y and z in turn, and numbers what is left.
        colors = [name for name, value in DEFAULTS[preset].items() if np.ndim(value)]
        places = [(i, slice(3)) for i in range(len(colors))] + [(i, 3) for i in range(len(colors))]
        places += [(i, axis) for i in range(len(colors), lights.MAX_CORNERS) for axis in range(4)]
        for name, (i, part) in zip([*colors, *(name for name in DEFAULTS[preset] if name not in colors)], places):
            rows["corners"][:, i, part] = material.get(name, -1)
            place = f"c[{8 + i}].{'xyzw'[part]}"
            lines.append(f"if (c[{8 + i}].{'xyzw'[part][0]} != -1.0) {{ material.{name} = {place}; }}")
        sampler = "" if language == "glsl" else "filtering, "
        lines.append(f"layers = ltc_{preset}(tiles, aniso_tiles, {sampler}material, c[0].xyz, c[2].xyz, c[1].xyz);")
        rows["table"] = list(LAYERS).index(layer) if layer else -1
        lines += [f"if (c[6].w >= 0.0 && c[6].w != {k}.0) {{ layers.{name} = ltc_weighted(layers.{name}, {black}); }}"
                  for k, names in enumerate(LAYERS.values()) for name in names]
        lines.append("color = ltc_layers_rect(layers, c[4].xyz, c[5].xyz, c[6].xyz, true);")
        textures = {"tiles": ("array", [read_dds(folder / "ltc.dds")]),
                    "aniso_tiles": ("3d", [read_dds(folder / "ltc_aniso.dds")])}
        source = "".join((folder / f"{name}.{language}").read_text() for name in ("ltc", f"ltc_{preset}"))
        program = whole_program(language, source, {name: kind for name, (kind, _) in textures.items()},
                                "\n".join(lines))
        return shade.run(runner, program, textures, rows.view(np.float32).reshape(-1, VECTORS, 4))

    return run


def under_sky(cases):
    sky = cases.copy()
    sky["center"], sky["u"] = cases["normal"], 1e4 * cases["tangent"]
    sky["v"] = 1e4 * np.cross(cases["normal"], cases["tangent"])
    return sky


def sheen_truth(shade, folder, name, cases, roughness):
    """What a white sheen reflects of the lights and of the sky, by the library's ground truth."""
    exact = cases.copy()
    exact["material"], exact["f0"], exact["f90"], exact["roughness"] = lights.TRUTH, 1, 1, roughness
    return (shade("c", folder, lit, brdf=name) for lit in (exact, under_sky(exact)))


def lerp(a, b, t):
    return a + (b - a) * t


def f0_of(index):
    return ((index - 1) / (index + 1)) ** 2


def modulated(index, weight):
    amplitude = np.sign(index - 1) * np.sqrt(weight * f0_of(index))
    return (1 + amplitude) / (1 - amplitude)


def microfacets(cases, alphas, fresnel, f0):
    """What a lobe reflects of the lights and of the sky, with Turquin's gain for multiple scattering."""
    gain = 1 + f0 * (1 / albedo(cases, Ggx(*alphas)) - 1)
    return gain * reflected(cases, Ggx(*alphas, fresnel)), gain * albedo(cases, Ggx(*alphas, fresnel))


def openpbr_layers(shade, folder, cases, given):
    """The section "Reduction to a mixture of lobes", with the coat's darkening, roughening and inverted index."""
    m = SimpleNamespace(**{name: np.float64(value) for name, value in {**DEFAULTS["openpbr"], **given}.items()})
    fuzz, fuzz_albedo = sheen_truth(shade, folder, "fuzz", cases, m.fuzz_roughness) if m.fuzz_weight else (0, 0)
    under_fuzz, coated, metalness = 1 - m.fuzz_weight * fuzz_albedo, m.coat_weight, m.base_metalness
    coat, coat_albedo = microfacets(cases, [m.coat_roughness ** 2] * 2, lambda c: dielectric(c, m.coat_ior),
                                    f0_of(m.coat_ior)) if coated else (0, 0)
    inverted = max(m.specular_ior, m.coat_ior) / min(m.specular_ior, m.coat_ior)
    index, f0 = modulated(lerp(m.specular_ior, inverted, coated), m.specular_weight), m.base_weight * m.base_color

    cosines = (np.arange(1000) + 0.5) / 1000
    k_rough = 1 - (1 - np.mean(2 * cosines * dielectric(cosines, m.coat_ior))) / m.coat_ior ** 2
    k = lerp(dielectric(dot(cases["normal"], cases["view"]), m.coat_ior), k_rough,
             lerp(lerp(1, m.specular_roughness, f0_of(index)), m.specular_roughness, metalness))
    base_albedo = lerp(lerp(lerp(f0, m.transmission_color, m.transmission_weight), m.specular_color, f0_of(index)),
                       m.specular_weight * f0, metalness)
    base = (under_fuzz * lerp(1, m.coat_color * (1 - coat_albedo), coated)
            * lerp(1, (1 - k) / (1 - base_albedo * k), coated * m.coat_darkening))

    r = lerp(m.specular_roughness, min(1, m.specular_roughness ** 4 + 2 * m.coat_roughness ** 4) ** 0.25, coated)
    ratio = 1 - m.specular_roughness_anisotropy
    alphas = r * r * np.sqrt(2 / (1 + ratio ** 2)) * np.array([1, ratio])
    metal = microfacets(cases, alphas, lambda c: m.specular_weight * f82(c, f0, m.specular_color),
                        m.specular_weight * f0)[0] if metalness else 0
    gloss, gloss_albedo = microfacets(cases, alphas, lambda c: dielectric(c, index), f0_of(index))
    under = base * (1 - metalness) * (1 - gloss_albedo)
    refraction = Ggx(r * r, r * r, index=modulated(m.specular_ior, m.specular_weight))
    glass = reflected(cases, refraction) / albedo(cases, refraction) if m.transmission_weight else 0
    return {"sheen": m.fuzz_weight * m.fuzz_color * fuzz, "coat": under_fuzz * coated * coat,
            "specular": base * lerp(m.specular_color * gloss, metal, metalness),
            "diffuse": under * (1 - m.transmission_weight) * m.base_weight
            * reflected(cases, Eon(m.base_color, m.base_diffuse_roughness)),
            "glass": under * m.transmission_weight * m.transmission_color * glass}


def gltf_layers(shade, folder, cases, given):
    """Appendix B and the extensions, with the dielectric's albedo for the Fresnel term over the diffuse lobe."""
    m = SimpleNamespace(**{name: np.float64(value) for name, value in given.items()})
    coat = m.clearcoat * schlick(dot(cases["normal"], cases["view"]), 0.04)
    sheen, sheen_albedo = sheen_truth(shade, folder, "sheen", cases, m.sheen_roughness)
    base, alpha = (1 - coat) * (1 - m.sheen_color.max() * sheen_albedo), m.roughness ** 2
    alphas, f0 = (lerp(alpha, 1, m.anisotropy_strength ** 2), alpha), np.minimum(f0_of(m.ior) * m.specular_color, 1)
    specular = Ggx(*alphas, lambda c: lerp(m.specular * schlick(c, f0), schlick(c, m.base_color), m.metallic))
    passed = 1 - albedo(cases, Ggx(*alphas, lambda c: m.specular * schlick(c, f0.max())))
    glass = Ggx(alpha, alpha, lambda c: 1 - m.specular * schlick(c, f0.max()), index=m.ior)
    under = base * (1 - m.metallic) * m.base_color
    return {"sheen": (1 - coat) * m.sheen_color * sheen, "specular": base * reflected(cases, specular),
            "coat": coat * reflected(cases, Ggx(*[m.clearcoat_roughness ** 2] * 2)),
            "diffuse": under * (1 - m.transmission) * passed * reflected(cases, Eon(1, 0)),
            "glass": under * m.transmission * reflected(cases, glass)}


def scenes(above, below=0):
    cases = np.concatenate([lights.seeded(above, lights.RECT, seed=3), lights.seeded(below, lights.RECT, 4, side=-1)])
    cases["flag"] = 1
    return cases


def error_of(found, expected):
    """In the worst colour."""
    return np.max(np.abs(found - expected).sum(0) / np.broadcast_to(expected, found.shape).sum(0))


@pytest.mark.parametrize("name", SAMPLES)
def test_openpbrs_samples_are_within_4_percent(shade, table, example, name):
    cases = scenes(384, 256 * (name == "glass"))
    expected = sum(openpbr_layers(shade, table("--preset", "openpbr"), cases, SAMPLES[name]).values())
    error = error_of(example("openpbr", cases, SAMPLES[name]), expected)
    print(f"{name}: {error:.4f}")
    assert error <= 0.04


@pytest.mark.parametrize("preset, true_layers", [("openpbr", openpbr_layers), ("gltf", gltf_layers)])
def test_each_layer_is_within_5_percent(shade, table, example, preset, true_layers):
    folder, cases = table("--preset", preset), scenes(384, 192)
    assert sorted(path.name for path in folder.glob("*.dds")) == ["ltc.dds", "ltc_aniso.dds"]
    errors = {layer: round(error_of(example(preset, cases, LAYERED[preset], layer), expected), 4)
              for layer, expected in true_layers(shade, folder, cases, LAYERED[preset]).items()}
    print(errors)
    assert {layer: error for layer, error in errors.items() if not error <= 0.05} == {}


@pytest.mark.parametrize("material", [dict(specular_ior=1), dict(specular_weight=0), SAMPLES["car paint"],
                                      dict(specular_ior=1, specular_roughness_anisotropy=0.5)])
def test_index_1_reflects_nothing(example, material):
    assert np.abs(example("openpbr", scenes(512), material, "specular")).max() < 1e-6


@pytest.mark.parametrize("material", [
    dict(base_metalness=1, specular_roughness=0.8), dict(base_diffuse_roughness=1),
    dict(base_metalness=0.5, specular_roughness_anisotropy=0.5, coat_weight=1, coat_roughness=0.3, fuzz_weight=0.5)])
def test_a_white_material_passes_the_furnace(example, material):
    found = example("openpbr", under_sky(scenes(512)), dict(base_color=WHITE, **material))
    assert np.abs(found - 1).max() <= 0.02


@pytest.mark.parametrize("preset, normal", [("openpbr", "geometry_coat_normal"), ("gltf", "clearcoat_normal")])
def test_the_coat_has_its_own_normal(example, preset, normal):
    cases, bare = scenes(256), {**LAYERED[preset], "fuzz_weight": 0}
    tilted = cases.copy()
    tilted["normal"] = lights.unit(cases["normal"] + 0.3 * cases["view"])
    found = example(preset, cases, {**bare, normal: tilted["normal"]}, "coat")
    assert found == pytest.approx(example(preset, tilted, bare, "coat"), abs=1e-5)
    assert error_of(found, example(preset, cases, bare, "coat")) > 0.1


@pytest.mark.parametrize("preset", DEFAULTS)
def test_no_parameter_makes_a_jump(example, preset):
    """Along each number's range, no step is more than three times its neighbours and half a code of 8 bits. The
    views are not grazing, where Fresnel's own term leaves 0 too steeply for these steps."""
    steps, cases = 257, scenes(64, 16)
    cases = cases[dot(cases["normal"], cases["view"])[:, 0] > 0.1]
    for name in [name for name, value in DEFAULTS[preset].items() if not np.ndim(value)]:
        values = np.repeat(np.linspace(0, 1, steps), len(cases)) * (1 + ("ior" in name)) + ("ior" in name)
        for base in (LAYERED[preset], {}):
            found = example(preset, np.tile(cases, steps), {**base, name: values}).reshape(steps, -1)
            moves = np.pad(np.abs(np.diff(found, axis=0)), ((1, 1), (0, 0)))
            assert np.max(moves[1:-1] - 3 * np.maximum(moves[:-2], moves[2:])) <= 0.5 / 255, name


@pytest.mark.parametrize("runner, preset", [("hlsl", "openpbr"), ("wgsl", "openpbr"), ("wgsl", "gltf")])
def test_an_example_is_the_same_in_every_language(example, runner, preset):
    cases = scenes(192, 64)
    found = example(preset, cases, LAYERED[preset], runner=runner)
    assert found == pytest.approx(example(preset, cases, LAYERED[preset]), abs=1e-3)
