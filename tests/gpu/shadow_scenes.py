"""Balls and boxes on a floor, ray traced in a shader: their shadow map, the shadows from it, and the true ones."""
from dataclasses import dataclass

import numpy as np

ZOOM = 0.5 / np.tan(np.radians(60))  # of a map whose field of view is 120 degrees
VIEW = 0.75  # the width of the picture at a depth of 1


def unit(a):
    return np.array(a, float) / np.linalg.norm(a, axis=-1, keepdims=True)


@dataclass(frozen=True)
class Room:
    center: tuple  # of the light, which faces the origin, as the eye does
    half_sizes: tuple
    balls: tuple = ()  # centre and radius
    boxes: tuple = ()  # two corners
    roughness: float = 0.3
    metalness: float = 0
    eye: tuple = (0.8, 3.2, 3.6)
    floor_casts: bool = True
    shape: str = "rect"

    def axes(self):
        """The light's right, up and forward."""
        forward = -unit(self.center)
        right = unit(np.cross(forward, (0.3, 0.1, 1)))
        return right, np.cross(right, forward), forward


# Each light is a third of its distance wide.
TABLE = (((-0.7, 0.7, -0.5), (0.7, 0.76, 0.5)),
         *[((x, 0, z), (x + 0.08, 0.7, z + 0.08)) for x in (-0.66, 0.58) for z in (-0.46, 0.38)])
ROOMS = {
    "balls": Room((-2, 3.2, -1.4), (0.67, 0.67), floor_casts=False,
                  balls=((-0.6, 0.5, 0, 0.5), (0.8, 1.0, -0.5, 0.3), (0.5, 0.15, 0.8, 0.15))),
    "blocks": Room((-3, 2.4, -1), (0.66, 0.45),
                   boxes=(((-1, 0, -0.9), (-0.5, 1.2, -0.4)), ((-0.6, 0, 0.5), (0.2, 0.25, 1)),
                          ((0.6, 0, -0.9), (0.68, 1.3, -0.82)))),
    "table": Room((1.6, 3.6, -1), (0.68, 0.68), boxes=TABLE, balls=((0.1, 0.91, 0, 0.15), (-1.1, 0.12, 0.8, 0.12))),
    "metal": Room((-0.7, 2.6, -3), (0.67, 0.5), roughness=0.2, metalness=1, floor_casts=False,
                  balls=((0.35, 0.7, -0.4, 0.25),), boxes=(((-0.4, 0, -0.5), (-0.25, 1.3, -0.35)),)),
}


def random_room(seed):
    """Five solids, some floating, and in every third room a wall. The constants were tuned on seeds under 20."""
    random = np.random.default_rng(seed)
    azimuth, elevation, balls, boxes = random.uniform(0, 6.28), random.uniform(0.45, 1.3), [], []
    for _ in range(5):
        (x, z), lift = random.uniform(-1.3, 1.3, 2), random.choice([0, 0, random.uniform(0.2, 1)])
        if random.random() < 0.5:
            radius = random.uniform(0.1, 0.45)
            balls.append((x, radius + lift, z, radius))
        else:
            boxes.append(((x, lift, z), tuple((x, lift, z) + np.exp(random.uniform(np.log(0.07), np.log(1.1), 3)))))
    center = 4 * np.array([np.cos(azimuth) * np.cos(elevation), np.sin(elevation),
                           -abs(np.sin(azimuth)) * np.cos(elevation)])
    if seed % 3 == 0:
        x = -1.7 * np.sign(center[0])
        boxes.append(((x - 0.1, 0, -3), (x + 0.1, 2, 3)))
    half = random.uniform(0.4, 0.66)
    return Room(tuple(center), (half, half * random.choice([1, 1, 0.6, 0.15])), tuple(balls), tuple(boxes),
                random.uniform(0.15, 0.5), float(seed % 4 == 1), floor_casts=seed % 2 == 0)


# A room is a row of texels, so that each shader is compiled once. A solid is two: a ball's second is 0.
HOST = f"""
uniform sampler2D cases, room;
out vec4 result;
#define ROOM(i) texelFetch(room, ivec2(i, 0), 0)
// The normal and the distance of the first hit.
vec4 trace(vec3 from, vec3 way, bool floored) {{
    vec4 hit = vec4(0, 1, 0, floored && way.y < 0.0 ? -from.y / way.y : 1e9);
    for (int i = 6; i < textureSize(room, 0).x; i += 2) {{
        vec4 low = ROOM(i), high = ROOM(i + 1);
        if (low.w > 0.0) {{
            vec3 o = from - low.xyz;
            float b = dot(o, way), d = b * b - dot(o, o) + low.w * low.w, t = -b - sqrt(abs(d));
            if (d > 0.0 && t > 0.0 && t < hit.w) hit = vec4((o + way * t) / low.w, t);
        }} else {{
            vec3 a = (low.xyz - from) / way, b = (high.xyz - from) / way, n = min(a, b), f = max(a, b);
            float t = max(n.x, max(n.y, n.z));
            if (t > 0.0 && t < min(hit.w, min(f.x, min(f.y, f.z)))) hit = vec4(normalize(-sign(way) * step(t, n)), t);
        }}
    }}
    return hit;
}}
void main() {{
    vec4 given = texelFetch(cases, ivec2(gl_FragCoord.xy), 0);
    vec3 center = ROOM(0).xyz, right = ROOM(1).xyz, up = ROOM(2).xyz, forward = ROOM(3).xyz, eye = ROOM(4).xyz;
    vec3 u = -right * ROOM(1).w, v = up * ROOM(2).w;
    float roughness = ROOM(5).x, f0 = mix(0.04, 0.5, ROOM(5).y), albedo = 0.5 - 0.5 * ROOM(5).y, zoom = {ZOOM};
    vec2 at = given.xy - 0.5;
    BODY
}}"""
CASTERS = """vec3 way = normalize(forward + (right * at.x + up * at.y) / zoom);
    float reach = trace(center, way, ROOM(5).z > 0.0).w;
    result = reach < 100.0 ? vec4(1.0 / (reach * dot(way, forward)), 0.0, 1.0, 0.0) : vec4(0.0);"""
SEEN = f"""vec3 ahead = normalize(-eye), side = normalize(cross(ahead, vec3(0, 1, 0)));
    vec3 view = -normalize(ahead + {VIEW} * (side * at.x + cross(ahead, side) * at.y));
    vec4 hit = trace(eye, -view, true);
    vec3 n = hit.xyz, p = eye - view * hit.w, c = center - p;"""
# Lambert and GGX summed over the light: shadowed, unshadowed, and with the hard shadow of the light's centre.
TRUTH = SEEN + """result = vec4(0.0);
    float shape = ROOM(5).w, a2 = pow(roughness, 4.0), nv = dot(n, view);
    for (int i = 0; i < 233; i++) {
        vec2 s = fract((float(i) * vec2(1.0, 144.0) + 0.5) / 233.0);
        vec2 ring = vec2(cos(6.2831853 * s.y), sin(6.2831853 * s.y));
        float along = 2.0 * s.x - 1.0;
        vec3 around = up * ring.x + forward * ring.y, faces = forward, spot = u * along + v * (2.0 * s.y - 1.0);
        if (shape == 1.0) spot = (u * ring.x + v * ring.y) * sqrt(s.x);
        if (shape == 2.0) spot = (faces = right * along + around * sqrt(1.0 - along * along)) * length(v);
        if (shape == 3.0) spot = u * along + (faces = around) * length(v);
        float area = length(u) * length(v) * vec4(4.0, 3.1415927, 12.566371, 12.566371)[int(shape)];
        vec3 to = c + spot, l = normalize(to), h = normalize(view + l);
        float nl = max(dot(n, l), 0.0), d = 1.0 + (a2 - 1.0) * dot(n, h) * dot(n, h);
        float masking = 0.5 / (nl * sqrt(a2 + (1.0 - a2) * nv * nv) + nv * sqrt(a2 + (1.0 - a2) * nl * nl));
        float brdf = (albedo + a2 / (d * d) * masking * mix(f0, 1.0, pow(1.0 - dot(view, h), 5.0))) / 3.1415927;
        float value = brdf * nl * max(-dot(l, faces), 0.0) * area / (233.0 * dot(to, to));
        result.xy += value * vec2(trace(p + n * 1e-4, l, false).w > length(to), 1.0);
    }
    result.z = result.y * float(trace(p + n * 1e-4, normalize(c), false).w > length(c));"""
# Shadowed, unshadowed, with the diffuse layer's shadow on both layers, and the share that reaches that layer.
OURS = SEEN + """LtcSurface glossy = ltc_surface(TABLES, n, view, roughness, vec3(f0), vec3(1.0));
    LtcSurface matte = ltc_lambert(n, vec3(albedo));
    LtcShadow shadow = ltc_shadow(maps, 0, given.z, right * zoom, up * zoom, forward, n, c, u, v);
    vec2 lit = vec2(ltc_rect(matte, c, u, v, false).x, ltc_rect(glossy, c, u, v, false).x);
    vec2 shares = vec2(ltc_unshadowed(shadow, maps, matte, int(given.w)),
        ltc_unshadowed(shadow, maps, glossy, int(given.w)));
    result = vec4(dot(lit, shares), lit.x + lit.y, (lit.x + lit.y) * shares.x, shares.x);"""
HALVING = f"""uniform sampler2D cases, finer;
out vec4 result;
void main() {{
    vec4 given = texelFetch(cases, ivec2(gl_FragCoord.xy), 0);
    result = ltc_shadow_texel(finer, given.xy, given.z, {ZOOM});
}}"""


def texels_of(room):
    right, up, forward = room.axes()
    rows = [(*room.center, 0), (*right, room.half_sizes[0]), (*up, room.half_sizes[1]), (*forward, 0), (*room.eye, 0),
            (room.roughness, room.metalness, room.floor_casts, ["rect", "disk", "sphere", "tube"].index(room.shape)),
            *[row for ball in room.balls for row in (ball, (0, 0, 0, 0))],
            *[(*corner, 0) for box in room.boxes for corner in box]]
    return {"room": ("2d", [np.array([[rows]], np.float32)])}


def square(context, source, size, textures, further=(0, 0)):
    """Runs a shader for each pixel of a picture. Its first row is the top one."""
    cases = np.zeros((size * size, 1, 4), np.float32)
    cases[:, 0, :2], cases[:, 0, 2:] = (np.mgrid[:size, :size][::-1].reshape(2, -1).T + 0.5) / size, further
    return context.run(source, textures, cases).reshape(size, size, 4)


def truth(context, room, size):
    return square(context, HOST.replace("BODY", TRUTH), size, texels_of(room))


def shadow_map(context, library, room, size=1024):
    """The mip levels, in halves, from a depth buffer of this size. `library` is a written ltc.glsl."""
    levels = [square(context, HOST.replace("BODY", CASTERS), size, texels_of(room))[None].astype(np.float16)]
    while size := size // 2:
        level = square(context, library + HALVING, size, {"finer": ("2d", levels[-1:])}, (0.5 / size, 0))
        levels.append(level[None].astype(np.float16))
    return levels[1:]


def shadowed(context, shaders, room, size, levels, rays=5):
    tables = ", ".join(shaders.textures)
    source = f"{shaders.source('glsl')}uniform sampler2D {tables};\nuniform sampler2DArray maps;"
    textures = {**shaders.textures, **texels_of(room), "maps": ("array", levels)}
    program = source + HOST.replace("BODY", OURS.replace("TABLES", tables))
    return square(context, program, size, textures, (levels[0].shape[1], rays))


def error(pixels, expected):
    return np.abs(pixels - expected).sum() / expected.sum()
