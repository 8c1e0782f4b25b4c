"""Whole programs of a host in hosts/, the function that a source-built engine's target writes, and its instruction.

A host is ours, but has the names, spaces and winding of the engine's source. The written file goes where it says
INCLUDE, and the blocks of code in that file's first lines go where it says PASTE_1, PASTE_2 and so on.
"""
import re
from collections import namedtuple
from pathlib import Path

Engine = namedtuple("Engine", "language horizon two_sided", defaults=[False])
ENGINES = {"bevy": Engine("wgsl", "clip"), "godot": Engine("glsl", "clip"), "o3de": Engine("hlsl", "clip", True),
           "unity-hdrp": Engine("hlsl", "ratio"), "unity-hdrp14": Engine("hlsl", "ratio"),
           "unity-hdrp11": Engine("hlsl", "ratio"), "blender": Engine("glsl", "sphere"),
           "unreal": Engine("hlsl", "sphere"), "ogre": Engine("glsl", "sphere"),
           "learnopengl": Engine("glsl", "sphere", True)}

# The light is center +- u +- v from the point at `position`, and shines along cross(u, v).
CASES = {
    "glsl": "precision highp float; precision highp sampler2D; "
            "struct Case { vec3 normal, view, reflectance, center, u, v, position; float roughness; bool two_sided; };",
    "hlsl": "struct Case { float3 normal, view, reflectance, center, u, v, position; float roughness; "
            "bool two_sided; };",
    "wgsl": "struct Case { normal: vec3f, view: vec3f, reflectance: vec3f, center: vec3f, u: vec3f, v: vec3f, "
            "position: vec3f, roughness: f32, two_sided: bool }",
}
FIELDS = "c[0].xyz, c[1].xyz, c[2].xyz, c[3].xyz, c[4].xyz, c[5].xyz, 2.0 * c[0].zxy, c[0].w, c[1].w > 0.0"
MAINS = {
    "glsl": f"""
uniform sampler2D cases;
out vec4 result;
void main() {{
    vec4 c[6];
    for (int i = 0; i < 6; i++) c[i] = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2(6, 1) + ivec2(i, 0), 0);
    result = vec4(host(Case({FIELDS})), 0.0);
}}""",
    "hlsl": f"""
Texture2D cases;
float4 main(float4 pixel : SV_Position) : SV_Target {{
    float4 c[6];
    for (int i = 0; i < 6; i++) c[i] = cases.Load(int3(int(pixel.x) * 6 + i, int(pixel.y), 0));
    Case it = {{{FIELDS}}};
    return float4(host(it), 0.0);
}}""",
    "wgsl": f"""
@group(0) @binding(0) var<storage, read> cases: array<array<vec4f, 6>>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
@group(0) @binding(2) var filtering: sampler;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
    if (id.x >= arrayLength(&results)) {{ return; }}
    let c = cases[id.x];
    results[id.x] = vec4f(host(Case({FIELDS})), 0.0);
}}""",
}


def instruction(function):
    """The indented blocks in the comment that opens the file."""
    blocks = re.findall(r"(?:^//     .*\n)+", function.split("\n\n")[0], re.M)
    return [re.sub(r"^// ", "", block, flags=re.M) for block in blocks]


def methods_as_functions(code):
    """As Blender's build has them."""
    return re.sub(r"(\w+)\.(\w+)\((\)?)", lambda call: f"{call[2]}({call[1]}{call[3] or ', '}", code)


def engine_program(target, folder):
    language = ENGINES[target].language
    function = (folder / f"ltcfit_rect_specular.{language}").read_text()
    host = (Path(__file__).parent / "hosts" / f"{target.split('-')[0]}.{language}").read_text()
    for number, block in enumerate(instruction(function), 1):
        assert f"PASTE_{number}" in host
        host = host.replace(f"PASTE_{number}", methods_as_functions(block) if target == "blender" else block)
    version = f"#define {target.upper().replace('-', '_')}\n" if "unity" in target else ""
    return version + host.replace("INCLUDE", function + CASES[language]) + MAINS[language]
