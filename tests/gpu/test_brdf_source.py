"""Each built-in model's shader function gives what the C model gives, in every language."""
import numpy as np
import pytest

from programs import compiled_hlsl, tool

COUNT = 12000
INDICES = [0.25, 0.75, 1.01, 1.5, 4]  # those of brdf_cases.c
MAINS = {
    "glsl": """precision highp float; uniform highp sampler2D cases; out vec4 result;
void main() {
    vec4 v = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2(3, 1), 0);
    vec4 l = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2(3, 1) + ivec2(1, 0), 0);
    vec4 c = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2(3, 1) + ivec2(2, 0), 0);
    vec4 found = vec4(0.0); BODY result = found;
}""",
    "hlsl": """Texture2D cases;
float4 main(float4 pixel : SV_Position) : SV_Target {
    int3 at = int3(int(pixel.x) * 3, int(pixel.y), 0);
    float4 v = cases.Load(at), l = cases.Load(at + int3(1, 0, 0)), c = cases.Load(at + int3(2, 0, 0));
    float4 found = 0; BODY return found;
}""",
    "wgsl": """@group(0) @binding(0) var<storage, read> cases: array<array<vec4f, 3>>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {
    if (id.x >= arrayLength(&results)) { return; }
    let v = cases[id.x][0]; let l = cases[id.x][1]; let c = cases[id.x][2];
    var found = vec4f(0.0); BODY results[id.x] = found;
}""",
}


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def make_cases(anisotropic):
    """Views and alphas down to their limits; lights that facets reflect or refract, and lights anywhere."""
    random = np.random.default_rng(1)

    def down_to(least):
        spread = np.where(random.random(COUNT) < 0.5, random.random(COUNT), least ** random.uniform(-0.1, 1.1, COUNT))
        return np.clip(spread, least, 1)

    z, azimuth = down_to(1e-4), random.uniform(0, 7, COUNT) * anisotropic
    view = np.stack([np.sqrt(1 - z * z) * np.cos(azimuth), np.sqrt(1 - z * z) * np.sin(azimuth), z], 1)
    alpha = np.stack([down_to(3e-5), down_to(3e-5)], 1)[:, [0, int(anisotropic)]]
    facet = unit(np.c_[alpha * random.normal(size=(COUNT, 2)), np.ones(COUNT)])
    cosine = np.sum(view * facet, 1, keepdims=True)
    ior = random.choice(INDICES, (COUNT, 1))
    refracted = (cosine / ior - np.sqrt(np.abs(1 - (1 - cosine ** 2) / ior ** 2))) * facet - view / ior
    edges = np.array([[0, 0, 1], [0, 0, -1], [-1, 0, 0], [0, 1, 0]])[random.integers(4, size=COUNT)]
    kinds = [2 * cosine * facet - view, refracted, random.normal(size=(COUNT, 3)), edges, view, -view]
    light = unit(np.choose(random.choice(6, (COUNT, 1), p=[0.35, 0.35, 0.24, 0.04, 0.01, 0.01]), kinds))
    return np.c_[view, alpha[:, 0], light, alpha[:, 1]].astype(np.float32)


@pytest.fixture(scope="module")
def models(build, tmp_path_factory):
    """The folder of sources, and each model's name, cases and values in C."""
    folder = tmp_path_factory.mktemp("brdfs")
    found = {}
    for anisotropic in (False, True):
        cases = make_cases(anisotropic)
        cases.tofile(folder / "cases")
        names = tool(build / "tests/unit/codegen/brdf_cases",
                     *(folder / name for name in ("cases", "values", *MAINS))).splitlines()
        values = np.fromfile(folder / "values", np.float32).reshape(len(names), COUNT, 2)
        found.update({i: (name, cases, values[i]) for i, name in enumerate(names) if ("aniso" in name) >= anisotropic})
    return folder, list(found.values())


@pytest.mark.parametrize("runner", ["gl", "gles", "hlsl", "wgsl"])
def test_each_model_agrees_with_c(models, shade, runner):
    folder, listed = models
    assert len(listed) == 27
    language = runner if runner in MAINS else "glsl"
    pair = {"glsl": "vec2", "hlsl": "float2", "wgsl": "vec2f"}[language]
    quad = pair.replace("2", "4")
    body = "".join(f"if (c.x == {i}.0) {{ found = {quad}(brdf_{i}(v.xyz, l.xyz, {pair}(v.w, l.w)), 0.0); }}\n"
                   for i in range(len(listed)))
    program = (folder / language).read_text() + MAINS[language].replace("BODY", body)
    rows = np.concatenate([np.c_[cases, np.full((COUNT, 4), i, np.float32)] for i, (_, cases, _) in enumerate(listed)])
    if runner == "wgsl":
        results = shade.on_dawn(program, {}, rows.reshape(-1, 3, 4))
    else:
        program = compiled_hlsl(program, folder) if runner == "hlsl" else program
        results = shade.context(runner == "gles").run(program, {}, rows.reshape(-1, 3, 4))
    for (name, cases, expected), found in zip(listed, results.reshape(len(listed), COUNT, 4)):
        transmits = "transmit" in name
        assert np.all(np.isfinite(found)) and np.all(found[:, :2] >= 0), name
        if transmits:  # its value goes on past the step that the third number places
            found[found[:, 2] <= 0, 0] = 0
        assert np.all(found[cases[:, 6] * (-1 if transmits else 1) <= 0, 0] == 0), name
        # Float directions are good to 1e-7, which moves the value in proportion to the lobe's sharpness.
        across = abs(float(name.split()[1]) - 1) + 0.01 if transmits else cases[:, 2] + np.abs(cases[:, 6])
        width = np.minimum(cases[:, 3], cases[:, 7]) * across
        resolved = width > 1e-5
        allowed = (2e-4 + 6e-7 / width) * expected[:, 0] + 1e-6 / np.maximum(width, 1e-2)
        assert np.count_nonzero(expected[resolved, 0] > 0.01) > 100, name
        assert np.max((np.abs(found[:, 0] - expected[:, 0]) / allowed)[resolved]) <= 1, name
        assert not transmits or np.max(np.abs(found[:, 1] - expected[:, 1])) < 2e-4, name
