#!/usr/bin/python3
"""Time a written shader on the first EGL device, beside other people's, and print a Markdown table.

Each pixel of a bumpy floor takes diffuse and specular light from every light, in a compute shader. A peer is a GLSL
file that defines
    void begin(vec3 normal, vec3 view, float roughness, vec3 f0, vec3 albedo);
    vec3 lit(vec3 center, vec3 u, vec3 v);
where a light is relative to the shaded point and shines along cross(u, v). It may declare the samplers ltc_1 and ltc_2.
"""
import argparse
import ctypes
import statistics
import sys
import time
import uuid
from ctypes import byref, c_char_p, c_int, c_uint64, c_void_p
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "gpu"))
import shadow_scenes  # noqa: E402
from opengl import LINEAR, NEAREST, Context  # noqa: E402
from programs import Shaders  # noqa: E402

CALLS = {
    "rect": "ltc_rect(S, center, u, v, false)",
    "barn doors": "ltc_barn_rect(S, center, u, v, 0.6, 0.5)",
    "disk": "ltc_disk(S, center, u, v, false)",
    "sphere": "ltc_sphere(S, center, 0.5 * bench_size)",
    "tube": "ltc_tube(S, center, u, 0.05 * bench_size, true)",
    "polygon": "ltc_polygon(S, corners, 4, false)",
    "textured": "ltc_textured_rect(S, picture, vec2(256.0), center, u, v, false)",
    "shadowed": "ltc_rect(S, center, u, v, false) * ltc_unshadowed(shadow, shadow_maps, S, 5)",
}
# Each row is a shape, then what changes the specular surface.
ROWS = {
    "rect": ("rect", "glossy"),
    "rect, Fresnel alone": ("rect", "ltc_with_correction(glossy, LTC_FRESNEL)"),
    "rect, uncorrected": ("rect", "ltc_with_correction(glossy, LTC_STOCK)"),
    **{shape: (shape, "glossy") for shape in list(CALLS)[1:]},
}
OURS = """
uniform sampler2D {samplers};
uniform sampler2DArray shadow_maps;
uniform float bench_size;
int layer = 0;
LtcSurface glossy, matte;
void begin(vec3 normal, vec3 view, float roughness, vec3 f0, vec3 albedo) {{
    glossy = ltc_surface({arguments}normal, view, roughness, f0, vec3(1.0));
    glossy = {change};
    matte = ltc_lambert(normal, albedo);
}}
vec3 lit(vec3 center, vec3 u, vec3 v) {{
    vec3 corners[LTC_MAX_VERTICES];
    corners[0] = center - u - v, corners[1] = center + u - v, corners[2] = center + u + v, corners[3] = center - u + v;
    vec3 right = -normalize(u), up = normalize(v);
    LtcShadow shadow = ltc_shadow(shadow_maps, layer++ + (center.z < 1.0 ? 16 : 0), 512.0, right * {zoom}, up * {zoom},
                                  cross(up, right), vec3(0.0, 0.0, 1.0), center, u, v);
    return {specular} + {diffuse};
}}
"""
FLOOR = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f, binding = 0) writeonly uniform image2D frame;
uniform vec4 bench_lights[4 * 16];
uniform int bench_count;
void main() {
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(frame));
    vec3 position = vec3(16.0 * pixel.x - 8.0, 12.0 * pixel.y - 6.0, 0.0);
    vec2 wave = sin(position.xy * vec2(7.0, 9.0) + position.yx);
    begin(normalize(vec3(0.2 * wave, 1.0)), normalize(vec3(0.0, -8.0, 3.0) - position),
          0.1 + 0.8 * fract(3.0 * pixel.x), 0.04 + 0.1 * pixel.xyx, 0.5 + 0.2 * wave.xyx);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < bench_count; i++)
        sum += bench_lights[4 * i + 3].xyz
            * lit(bench_lights[4 * i].xyz - position, bench_lights[4 * i + 1].xyz, bench_lights[4 * i + 2].xyz);
    imageStore(frame, ivec2(gl_GlobalInvocationID.xy), vec4(sum, 1.0));
}
"""
HALVING = """
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f, binding = 1) writeonly uniform image2D level;
layout(binding = 15) uniform sampler2D finer;
void main() {
    float pitch = 0.5 / float(imageSize(level).x);
    imageStore(level, ivec2(gl_GlobalInvocationID.xy),
               ltc_shadow_texel(finer, (2.0 * vec2(gl_GlobalInvocationID.xy) + 1.0) * pitch, pitch, 0.3));
}
"""


def ring_of_lights(height, size=1):
    """Sixteen lights round the floor, which face its middle, so that none is culled for facing away."""
    rows = []
    for angle in np.linspace(0, 2 * np.pi, 16, endpoint=False):
        center = np.array([11 * np.cos(angle), 11 * np.sin(angle), height])
        u = np.array([np.sin(angle), -np.cos(angle), 0])
        v = np.cross(-center, u)
        rows += [center, size * u, size * 0.7 * v / np.linalg.norm(v), (10, 9, 8)]
    return np.pad(np.array(rows), ((0, 0), (0, 1))).astype(np.float32)


def shadow_maps(context, library):
    """A layer for each high light, and then for each low one. Every light has the same twelve balls before it."""
    balls = tuple((x, 0.7, z, 0.7) for x in (-6, -2, 2, 6) for z in (-4, 0, 4))
    rooms = [shadow_scenes.Room((-3.16, height, -10.54), (1, 1), balls, floor_casts=False) for height in (5, 0.7)]
    maps = [shadow_scenes.shadow_map(context, library, room) for room in rooms]
    return [np.concatenate(pair).repeat(16, 0) for pair in zip(*maps)]


class Device:
    def __init__(self, size, shaders, shadowed):
        self.gl, self.size, textures = Context(es=False), size, dict(shaders.textures)
        if shadowed:
            textures["shadow_maps"] = "array", shadow_maps(self.gl, shaders.source("glsl"))
        self.frame = self.gl.upload(0, "2d", [np.zeros((1, *size[::-1], 4), np.float16)], NEAREST)
        self.gl.call("glBindImageTexture", 0, self.frame, 0, 0, 0, 0x88B9, 0x881A)
        random = np.random.default_rng(0)
        picture = [random.random((1, 256 >> i, 256 >> i, 4)).astype(np.float16) for i in range(9)]
        self.units = {}
        for unit, (name, (kind, levels)) in enumerate({**textures, "picture": ("2d", picture)}.items(), 1):
            self.gl.upload(unit, kind, levels, LINEAR)
            self.units[name] = self.units[name.replace("table", "ltc")] = unit

    def compile(self, source, main=FLOOR):
        """Returns the program and the seconds that it took. An unused constant defeats the driver's cache."""
        text = f"#version 430\nconst int bench_{uuid.uuid4().hex} = 0;\n{source}{main}".encode()
        start, log, linked = time.perf_counter(), ctypes.create_string_buffer(8192), c_int()
        program = self.gl.call("glCreateShaderProgramv", 0x91B9, 1, byref(c_char_p(text)))
        self.gl.call("glGetProgramiv", program, 0x8B82, byref(linked))
        seconds = time.perf_counter() - start
        self.gl.call("glGetProgramInfoLog", program, len(log), None, log)
        assert linked.value, log.value.decode()
        return program, seconds

    def time(self, draw, frames):
        call = self.gl.call
        query, nanoseconds, times = self.gl.new("Queries"), c_uint64(), []
        for _ in range(5):
            call("glBeginQuery", 0x88BF, query)
            for _ in range(frames):
                draw()
            call("glEndQuery", 0x88BF)
            call("glGetQueryObjectui64v", query, 0x8866, byref(nanoseconds))
            times.append(nanoseconds.value / frames / 1e6)
        return statistics.median(times)

    def prefilter_time(self, library, frames):
        """Milliseconds to make the levels of one shadow map from 1024 x 1024 depths."""
        call, sides = self.gl.call, [1024 >> level for level in range(11)]
        levels = [self.gl.upload(15, "2d", [np.ones((1, side, side, 4), np.float16)], LINEAR) for side in sides]
        call("glUseProgram", self.compile(library, HALVING)[0])

        def draw():
            for finer, level, side in zip(levels, levels[1:], sides[1:]):
                call("glBindTexture", 0x0DE1, finer)
                call("glBindImageTexture", 1, level, 0, 0, 0, 0x88B9, 0x881A)
                call("glDispatchCompute", -(-side // 8), -(-side // 8), 1)
                call("glMemoryBarrier", 0x8)

        return self.time(draw, frames)

    def frame_time(self, program, height, size, count, frames):
        """Milliseconds a frame, and the frame's mean, which shows whether two shaders drew the same."""
        call, lights = self.gl.call, ring_of_lights(height, size)
        call("glUseProgram", program)
        call("glUniform1f", call("glGetUniformLocation", program, b"bench_size"), ctypes.c_float(size))
        for name, value in {**self.units, "bench_count": count}.items():
            call("glUniform1i", call("glGetUniformLocation", program, name.encode()), value)
        call("glUniform4fv", call("glGetUniformLocation", program, b"bench_lights"), 64, c_void_p(lights.ctypes.data))
        milliseconds = self.time(lambda: call("glDispatchCompute", self.size[0] // 8, self.size[1] // 8, 1), frames)
        pixels = np.zeros((*self.size[::-1], 4), np.float32)
        call("glMemoryBarrier", 0x100)
        call("glActiveTexture", 0x84C0)
        call("glGetTexImage", 0x0DE1, 0, 0x1908, 0x1406, c_void_p(pixels.ctypes.data))
        assert call("glGetError") == 0
        return milliseconds, pixels[..., 0].mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="an isotropic table in DDS files, with its ltc.glsl")
    parser.add_argument("--peer", type=Path, nargs="*", default=[])
    parser.add_argument("--rows", nargs="*", choices=ROWS, default=list(ROWS))
    parser.add_argument("--size", type=int, nargs=2, default=(1920, 1080))
    parser.add_argument("--frames", type=int, default=50)
    asked = parser.parse_args()
    shaders = Shaders(asked.folder)
    device = Device(tuple(asked.size), shaders, "shadowed" in asked.rows)
    sources = {path.stem: path.read_text() for path in asked.peer}
    for row in asked.rows:
        shape, change = ROWS[row]
        sources[f"ltcfit {row}"] = shaders.source("glsl") + OURS.format(
            samplers=", ".join([*shaders.textures, "picture"]), arguments="".join(f"{t}, " for t in shaders.textures),
            change=change, zoom=shadow_scenes.ZOOM,
            specular=CALLS[shape].replace("S", "glossy"), diffuse=CALLS[shape].replace("S", "matte"))
    scenes = {"16 small lights": (5, 0.35, 16), "16 high": (5, 1, 16), "16 on the floor": (0.7, 1, 16),
              "16 large": (5, 4, 16), "1 light": (5, 1, 1)}
    print(f"{device.gl.renderer()}, milliseconds a frame of {asked.size[0]}×{asked.size[1]}\n")
    print(f"| Shader | {' | '.join(scenes)} | Seconds to compile | Mean red |\n|---|{'--:|' * (len(scenes) + 2)}")
    for name, source in sources.items():
        programs, seconds = zip(*(device.compile(source) for _ in range(3)))
        warm = time.perf_counter() + 0.5  # while it compiled, the GPU's clocks fell
        while time.perf_counter() < warm:
            device.frame_time(programs[0], *scenes["16 large"], asked.frames)
        times, means = zip(*(device.frame_time(programs[0], *scene, asked.frames) for scene in scenes.values()))
        print(f"| {name} | {' | '.join(f'{t:.3f}' for t in times)} | {min(seconds):.3f} | {means[1]:.3f} |", flush=True)
    if "shadowed" in asked.rows:
        milliseconds = device.prefilter_time(shaders.source("glsl"), asked.frames)
        print(f"\nPrefiltering a shadow map takes {milliseconds:.3f} more, whenever it changes.")


if __name__ == "__main__":
    main()
