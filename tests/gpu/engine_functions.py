"""Whole programs round the function that a source-built engine's target writes."""

# Each target's language and horizon formula.
ENGINES = {"bevy": ("wgsl", "clip"), "godot": ("glsl", "clip"), "o3de": ("hlsl", "clip"),
           "unity-hdrp": ("hlsl", "ratio"), "unity-hdrp11": ("hlsl", "ratio"), "blender": ("glsl", "sphere"),
           "unreal": ("hlsl", "sphere"), "ogre": ("glsl", "sphere"), "learnopengl": ("glsl", "sphere")}

# A row holds t1, t2, the normal and the table's u, the view and two_sided, F0 and F90, the centre, u and v.
CALL = ("ltcfit_rect_specular(c[0], c[1], c[2].xyz, c[3].xyz, c[2].w, c[4].xyz, c[4].www, c[5].xyz, c[6].xyz, "
        "c[7].xyz, c[3].w > 0.0)")
MAINS = {
    "glsl": f"""
precision highp float;
uniform highp sampler2D cases;
out vec4 result;
void main() {{
    vec4 c[8];
    for (int i = 0; i < 8; i++) c[i] = texelFetch(cases, ivec2(gl_FragCoord.xy) * ivec2(8, 1) + ivec2(i, 0), 0);
    result = vec4({CALL}, 0.0);
}}""",
    "hlsl": f"""
Texture2D cases;
float4 main(float4 pixel : SV_Position) : SV_Target {{
    float4 c[8];
    for (int i = 0; i < 8; i++) c[i] = cases.Load(int3(int(pixel.x) * 8 + i, int(pixel.y), 0));
    return float4({CALL}, 0.0);
}}""",
    "wgsl": f"""
@group(0) @binding(0) var<storage, read> cases: array<array<vec4f, 8>>;
@group(0) @binding(1) var<storage, read_write> results: array<vec4f>;
@group(0) @binding(2) var filtering: sampler;
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) {{
    if (id.x >= arrayLength(&results)) {{ return; }}
    let c = cases[id.x];
    results[id.x] = vec4f({CALL}, 0.0);
}}""",
}


def engine_program(target, folder):
    language = ENGINES[target][0]
    vectors = "".join(f"#define float{n} vec{n}\n" for n in (2, 3, 4)) if target == "blender" else ""
    return vectors + (folder / f"ltcfit_rect_specular.{language}").read_text() + MAINS[language]
