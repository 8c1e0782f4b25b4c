"""Whole programs round the shaders that ltcfit writes, which shade one row of cases.py each."""
import json
import re
import struct
import subprocess

import numpy as np

from cases import CASE, MAX_CORNERS, picture

VECTORS = CASE.itemsize // 16

# The same statements in all three languages. They read the row `c` and set `color`.
BODY = f"""
    surface = ltc_surface(SOURCES, c[0].xyz, POINT, c[7].xyz, c[7].www);
    surface = ltc_with_horizon(surface, INT(c[2].w), c[3].z > 0.0);
    if (c[5].w == 1.0) {{ surface = ltc_lambert(c[0].xyz, c[7].xyz); }}
    if (c[5].w == 2.0) {{ surface = ltc_multiscatter(surface, c[7].xyz); }}
    if (c[5].w >= 4.0) {{ surface = ltc_with_correction(surface, INT(c[5].w) - 4); }}
    for (i = 0; i < LTC_MAX_VERTICES; i++) {{ corners[i] = c[8 + min(i, {MAX_CORNERS - 1})].xyz; }}
    if (c[5].w == 3.0) {{
        color = ltc_rect_vector(ltc_lambert_space(c[0].xyz), c[4].xyz, c[5].xyz, c[6].xyz, c[1].w > 0.0);
    }} else if (c[0].w == 0.0) {{
        color = ltc_rect(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[1].w > 0.0);
    }}
"""
OTHER_SHAPES = """
    else if (c[0].w == 1.0) {
        color = ltc_disk(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[1].w > 0.0);
    } else if (c[0].w == 2.0) {
        color = ltc_sphere(surface, c[4].xyz, c[4].w);
    } else if (c[0].w == 3.0) {
        color = ltc_tube(surface, c[4].xyz, c[5].xyz, c[4].w, c[1].w > 0.0);
    } else if (c[0].w == 4.0) {
        color = ltc_polygon(surface, corners, INT(c[3].w), c[1].w > 0.0);
    } else if (c[0].w == 6.0) {
        color = ltc_barn_rect(surface, c[4].xyz, c[5].xyz, c[6].xyz, c[3].w, c[4].w);
    } else {
        color = ltc_textured_rect(surface, PICTURE, c[4].xyz, c[5].xyz, c[6].xyz, c[1].w > 0.0);
    }
"""

MAINS = {
    "glsl": f"""
precision highp float;
precision highp int;
uniform highp sampler2D cases;
out vec4 result;
void main() {{
    vec4 c[{VECTORS}]; vec3 corners[LTC_MAX_VERTICES]; LtcSurface surface; vec3 color; int i;
    for (i = 0; i < {VECTORS}; i++)
        c[i] = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2({VECTORS}, 1) + ivec2(i, 0), 0);
    BODY
    result = vec4(color, 0.0);
}}""",
    "hlsl": f"""
Texture2D cases;
SamplerState filtering;
float4 main(float4 pixel : SV_Position) : SV_Target {{
    float4 c[{VECTORS}]; float3 corners[LTC_MAX_VERTICES]; LtcSurface surface; float3 color; int i;
    for (i = 0; i < {VECTORS}; i++)
        c[i] = cases.Load(int3(int(pixel.x) * {VECTORS} + i, int(pixel.y), 0));
    BODY
    return float4(color, 0.0);
}}""",
    "wgsl": f"""
@group(0) @binding(0) var<storage, read> cases: array<array<vec4f, {VECTORS}>>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
@group(0) @binding(2) var filtering: sampler;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
    if (id.x >= arrayLength(&results)) {{ return; }}
    var c = cases[id.x]; var corners: array<vec3f, LTC_MAX_VERTICES>;
    var surface: LtcSurface; var color: vec3f; var i: i32;
    BODY
    results[id.x] = vec4f(color, 0.0);
}}""",
}

RESOURCES = {
    "glsl": ("uniform highp {type} {name};", {"2d": "sampler2D", "array": "sampler2DArray", "3d": "sampler3D"}),
    "hlsl": ("{type} {name};", {"2d": "Texture2D", "array": "Texture2DArray", "3d": "Texture3D"}),
    "wgsl": ("@group(0) @binding({binding}) var {name}: {type}<f32>;",
             {"2d": "texture_2d", "array": "texture_2d_array", "3d": "texture_3d"}),
}

# By FourCC, and by DXGI format.
FOURCC = {111: ("f2", 1), 112: ("f2", 2), 113: ("f2", 4), 114: ("f4", 1), 115: ("f4", 2), 116: ("f4", 4),
          36: ("u2", 4)}
DXGI = {2: ("f4", 4), 6: ("f4", 3), 10: ("f2", 4), 11: ("u2", 4), 16: ("f4", 2), 28: ("u1", 4), 34: ("f2", 2),
        35: ("u2", 2), 41: ("f4", 1), 49: ("u1", 2), 54: ("f2", 1)}


def read_dds(path):
    """The texels, indexed [depth or layer, row, column, channel]."""
    data = path.read_bytes()
    height, width = struct.unpack_from("<II", data, 12)
    extended = data[84:88] == b"DX10"
    code = struct.unpack_from("<I", data, 128 if extended else 84)[0]
    value_type, channels = (DXGI if extended else FOURCC)[code]
    return np.frombuffer(data, value_type, offset=148 if extended else 128).reshape(-1, height, width, channels)


class Shaders:
    """A folder's shaders, whose samplers take its DDS files in the manifest's order. `stem` picks a set's part."""

    def __init__(self, folder, stem="ltc"):
        self.folder, self.stem = folder, stem
        self.signature = re.search(rf"^LtcSurface {stem}_surface\((.*?)\)", self.source("glsl"), re.M | re.S)[1]
        kinds = {sampler: kind for kind, sampler in RESOURCES["glsl"][1].items()}
        files = [name for name in json.loads((folder / "ltc.json").read_text())["files"]
                 if name.endswith(".dds") and name.startswith(stem)]
        samplers = re.findall(r"(sampler\w+) (\w+)", self.signature)
        self.textures = {name: (kinds[sampler], [read_dds(folder / file)])
                         for (sampler, name), file in zip(samplers, files)}

    def source(self, language):
        return (self.folder / f"ltc.{language}").read_text()

    def program(self, language, rects_only):
        """Leaving out the other shapes saves seconds of compiling."""
        sampler = [] if language == "glsl" else ["filtering"]
        sources = [*self.textures, *(sampler if self.textures else [])]
        sources += ["INT(c[6].w)"] * ("int table" in self.signature)
        sources += ["c[4].w"] * ("float parameter" in self.signature)
        point = "c[2].xyz, c[1].xyz, c[3].xy" if "tangent" in self.signature else "c[1].xyz, c[3].x"
        size = {"glsl": "vec2", "hlsl": "float2", "wgsl": "vec2f"}[language] + str(picture().shape[1::-1])
        body = BODY if rects_only else BODY + OTHER_SHAPES
        body = (body.replace("SOURCES, ", "".join(source + ", " for source in sources)).replace("POINT", point)
                .replace("PICTURE", ", ".join(["picture", *sampler, size]))
                .replace("INT", "i32" if language == "wgsl" else "int"))
        body = re.sub(r"ltc(_surface|_rect)\(", self.stem + r"\1(", body)
        kinds = {**{name: kind for name, (kind, _) in self.textures.items()}, "picture": "2d"}
        return whole_program(language, self.source(language), kinds, body)


def whole_program(language, source, kinds, body):
    """`kinds` gives that of each texture, by its name."""
    form, types = RESOURCES[language]
    resources = [form.format(type=types[kind], name=name, binding=3 + index)
                 for index, (name, kind) in enumerate(kinds.items())]
    return source + "\n".join(resources) + MAINS[language].replace("BODY", body)


def spirv(program, language, scratch):
    """The file of SPIR-V that glslang makes of a fragment shader in HLSL, or in Vulkan's GLSL."""
    source, binary = scratch / f"program.{language}", scratch / "program.spv"
    source.write_text(program if language == "hlsl" else "#version 450\n" + program)
    tool("glslangValidator", *["-D", "-e", "main"] * (language == "hlsl"), "-V", "-S", "frag", "--auto-map-bindings",
         "--auto-map-locations", source, "-o", binary)
    return binary


def compiled_hlsl(program, scratch):
    return desktop_glsl(spirv(program, "hlsl", scratch))


def desktop_glsl(binary):
    """SPIR-V turned back into desktop GLSL, so that Mesa can run it."""
    text = tool("spirv-cross", "--version", "330", "--no-es", "--no-420pack-extension", binary)
    combined = r"SPIRV_Cross_Combined(\w+?)(filtering|SceneSrg_LtcSampler|SPIRV_Cross_DummySampler)"
    return re.sub(combined, r"\1", text.split("\n", 1)[1])


def tool(*words):
    done = subprocess.run(words, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
