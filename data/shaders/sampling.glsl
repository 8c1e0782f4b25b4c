
// ---- Sampling lights ----------------------------------------------------------------------------
//
// Directions are drawn evenly over a light's solid angle in cosine space. Their density is then the
// lobe but for its cosine, and it reaches all of the light. An ellipse is drawn as the parallelogram
// round it, which is then squeezed onto it along its radii.

// A light in one lobe's cosine space, as two triangles that share the corner center - u - v.
struct LtcFan {
    vec3 center;
    vec3 u;
    vec3 v;
    vec2 turn;    // the cosine and sine by which an ellipse's axes are turned
    float volume; // |det(center, u, v)|
    vec2 half_angles;
};

// With unit corners a, b and c, tan(solid angle / 2) = det(a, b, c) / (1 + a.b + b.c + c.a).
// Returns the denominator, the numerator, and 1 + a.b.
vec3 ltc_fan_terms(LtcFan fan, vec3 first, vec3 last) {
    vec3 apex = fan.center - fan.u - fan.v;
    vec3 r = inversesqrt(vec3(dot(first, first), dot(apex, apex), dot(last, last)) + 1e-24);
    vec3 sum = first * r.x + apex * r.y;
    float near = 0.5 * dot(sum, sum);
    return vec3(near + dot(sum, last) * r.z, 4.0 * fan.volume * r.x * r.y * r.z, near);
}

// The squeeze moves nothing on the axes, so an ellipse's u is turned towards the lobe.
LtcFan ltc_fan(LtcSpace space, vec3 center, vec3 u, vec3 v, bool is_round) {
    vec3 x = ltc_map(space, u);
    vec3 y = ltc_map(space, v);
    LtcFan fan;
    fan.center = ltc_map(space, center);
    vec2 aim = vec2(cross(y, fan.center).z, cross(fan.center, x).z);
    float size = max(abs(aim.x), abs(aim.y));
    fan.turn = vec2(1.0, 0.0);
    if (is_round && size > 1e-30) {
        fan.turn = normalize(aim / size);
    }
    fan.u = x * fan.turn.x + y * fan.turn.y;
    fan.v = y * fan.turn.x - x * fan.turn.y;
    fan.volume = abs(dot(fan.center, cross(x, y)));
    vec3 corner = fan.center + fan.u + fan.v;
    vec3 first = ltc_fan_terms(fan, fan.center + fan.u - fan.v, corner);
    vec3 second = ltc_fan_terms(fan, corner, fan.center - fan.u + fan.v);
    fan.half_angles = vec2(ltc_angle(first.x, first.y), ltc_angle(second.x, second.y));
    return fan;
}

// sin(x) / x. The built-in sine is too coarse near 0.
float ltc_sinc(float x) {
    return x < 0.3 ? 1.0 - x * x / 6.0 * (1.0 - x * x / 20.0) : max(sin(x), 0.0) / x;
}

// Arvo's two steps (1995): cut a triangle where it has a share of the solid angle, and go along the
// cut, where 1 - cos is even. Returns the point's multiples of the light's own u and v.
vec2 ltc_fan_draw(LtcFan fan, bool is_round, vec2 random) {
    float angle = random.x * (fan.half_angles.x + fan.half_angles.y);
    bool second = angle > fan.half_angles.x;
    float whole = second ? fan.half_angles.y : fan.half_angles.x;
    float before = second ? fan.half_angles.x : 0.0;
    float share = clamp((angle - before) / max(whole, 1e-36), 0.0, 1.0);
    vec2 start = second ? vec2(1.0, 1.0) : vec2(1.0, -1.0);
    vec2 run = second ? vec2(-2.0, 0.0) : vec2(0.0, 2.0);
    vec3 first = fan.center + fan.u * start.x + fan.v * start.y;
    vec3 last = first + fan.u * run.x + fan.v * run.y;
    vec3 terms = ltc_fan_terms(fan, first, last);

    // The bisector of the arc from the first corner a to the cut is (m + y) a + y c.
    float m = length(terms.xy) * (1.0 - share) * ltc_sinc((1.0 - share) * whole);
    float y = terms.z * share * ltc_sinc(share * whole);
    vec3 across = ltc_unit(first) + ltc_unit(last);
    float behind = m * (m + 2.0 * y) * length(last);
    float ahead = y * (2.0 * m + y * dot(across, across)) * length(first);
    vec2 edge = start + run * (ahead / max(behind + ahead, 1e-36));

    vec3 apex = fan.center - fan.u - fan.v;
    vec3 end = fan.center + fan.u * edge.x + fan.v * edge.y;
    vec3 sum = ltc_unit(apex) + ltc_unit(end);
    float rest = max(0.5 * dot(sum, sum), 1e-14); // 1 + cos at the edge
    float sine = 2.0 * (1.0 - random.y) + random.y * rest;
    float outer = sqrt(random.y * sine / rest);
    float inner = max(sine - 1.0 + outer * (1.0 - rest), 0.0) * length(end);
    vec2 at = (edge + 1.0) * (outer * length(apex) / max(outer * length(apex) + inner, 1e-36)) - 1.0;
    if (is_round) {
        at *= max(abs(at.x), abs(at.y)) / max(length(at), 1e-18);
    }
    return at.x * fan.turn + at.y * vec2(-fan.turn.y, fan.turn.x);
}

// The density of ltc_fan_draw. The squeeze shrinks areas by its square.
float ltc_fan_density(LtcFan fan, bool is_round, vec2 at) {
    vec2 turned = vec2(dot(at, fan.turn), at.y * fan.turn.x - at.x * fan.turn.y);
    float reach = max(abs(turned.x), abs(turned.y));
    float stretch = is_round && reach > 1e-18 ? length(turned) / reach : 1.0;
    vec3 p = fan.center + (fan.u * turned.x + fan.v * turned.y) * stretch;
    float near = inversesqrt(dot(p, p) + 1e-24);
    return stretch * stretch * (fan.volume * near * near * near)
        / max(2.0 * (fan.half_angles.x + fan.half_angles.y), 1e-36);
}

// Each lobe is drawn from by its share of the light.
float ltc_first_lobe_share(LtcSurface surface) {
    float total = surface.lobe[0].magnitude + surface.lobe[LTC_LOBES - 1].magnitude;
    return surface.lobes > 1 && total > 0.0 ? surface.lobe[0].magnitude / total : 1.0;
}

// The lobe that a random number picks, and what is left of that number.
struct LtcDraw {
    LtcSpace space;
    float random;
};

LtcDraw ltc_draw_lobe(LtcSurface surface, float random) {
    float share = ltc_first_lobe_share(surface);
    LtcDraw lobe;
    lobe.space = surface.space[0];
    lobe.random = random / max(share, 1e-36);
    if (random >= share && share < 1.0) {
        lobe.space = surface.space[LTC_LOBES - 1];
        lobe.random = (random - share) / (1.0 - share);
    }
    return lobe;
}

// Over solid angle, at center + at.x u + at.y v.
float ltc_flat_density_at(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool is_round, vec2 at) {
    float share = ltc_first_lobe_share(surface);
    float density = share * ltc_fan_density(ltc_fan(surface.space[0], center, u, v, is_round), is_round, at);
    if (share < 1.0) {
        LtcFan second = ltc_fan(surface.space[LTC_LOBES - 1], center, u, v, is_round);
        density += (1.0 - share) * ltc_fan_density(second, is_round, at);
    }
    float reach = length(center + u * at.x + v * at.y);
    float volume = abs(dot(center, cross(u, v)));
    float cube = reach * reach * reach;
    return volume > 1e-20 * cube ? density * cube / volume : 0.0;
}

vec4 ltc_flat_sample(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool is_round, vec2 random) {
    LtcDraw lobe = ltc_draw_lobe(surface, random.x);
    vec2 at = ltc_fan_draw(ltc_fan(lobe.space, center, u, v, is_round), is_round, vec2(lobe.random, random.y));
    return vec4(center + u * at.x + v * at.y, ltc_flat_density_at(surface, center, u, v, is_round, at));
}

float ltc_flat_density(LtcSurface surface, vec3 center, vec3 u, vec3 v, bool is_round, vec3 direction) {
    vec3 normal = cross(u, v);
    vec3 hit = vec3(dot(direction, cross(v, center)), dot(direction, cross(center, u)), dot(direction, normal))
        * ltc_sign(dot(center, normal));
    float reach = is_round ? length(hit.xy) : max(abs(hit.x), abs(hit.y));
    if (hit.z <= 0.0 || reach > hit.z) {
        return 0.0;
    }
    return ltc_flat_density_at(surface, center, u, v, is_round, hit.xy / hit.z);
}

// Each _sample takes two numbers from 0 to 1. It returns a point of the light, relative to the shaded
// one, and in w the density of its direction over solid angle; skip the sample if that is 0. Each
// _density gives the same for any direction, and 0 for one that misses the light.
vec4 ltc_rect_sample(LtcSurface surface, vec3 center, vec3 u, vec3 v, vec2 random) {
    return ltc_flat_sample(surface, center, u, v, false, random);
}

float ltc_rect_density(LtcSurface surface, vec3 center, vec3 u, vec3 v, vec3 direction) {
    return ltc_flat_density(surface, center, u, v, false, direction);
}

vec4 ltc_disk_sample(LtcSurface surface, vec3 center, vec3 u, vec3 v, vec2 random) {
    return ltc_flat_sample(surface, center, u, v, true, random);
}

float ltc_disk_density(LtcSurface surface, vec3 center, vec3 u, vec3 v, vec3 direction) {
    return ltc_flat_density(surface, center, u, v, true, direction);
}

// A sphere is seen as the disk inside its silhouette, and from within as nothing. Returns one of
// that disk's radii, and in w how far out its centre is.
vec4 ltc_silhouette(vec3 center, float radius) {
    float left = max(1.0 - radius * radius / max(dot(center, center), 1e-36), 0.0);
    return vec4(ltc_perpendicular(ltc_unit(center)) * (radius * sqrt(left)), left);
}

vec4 ltc_sphere_sample(LtcSurface surface, vec3 center, float radius, vec2 random) {
    vec4 disk = ltc_silhouette(center, radius);
    vec4 drawn = ltc_disk_sample(surface, center * disk.w, disk.xyz, cross(ltc_unit(center), disk.xyz), random);
    vec3 ray = ltc_unit(drawn.xyz);
    vec3 miss = cross(ray, center);
    return vec4(ray * (dot(ray, center) - sqrt(max(radius * radius - dot(miss, miss), 0.0))), drawn.w);
}

float ltc_sphere_density(LtcSurface surface, vec3 center, float radius, vec3 direction) {
    vec4 disk = ltc_silhouette(center, radius);
    return ltc_disk_density(surface, center * disk.w, disk.xyz, cross(ltc_unit(center), disk.xyz), direction);
}
@if tube

// A tube's side is drawn as the rectangle center +- u +- v that just hides it, and its nearer cap as a disk.
struct LtcTubeParts {
    LtcTube tube;
    vec3 center;
    vec3 u;
    vec3 v;
    vec3 cap;
    float share; // of the side, by the solid angles in the first lobe's cosine space
};

LtcTubeParts ltc_tube_parts(LtcSurface surface, vec3 center, vec3 half_axis, float radius, bool caps) {
    LtcTube tube = ltc_view_tube(center, half_axis, radius, caps);
    float gap = max(tube.away - radius, 0.0);
    float end = tube.along - tube.reach;
    float hidden = 0.5 * max(end, 0.0) * radius / (tube.away + radius);
    LtcTubeParts parts;
    parts.tube = tube;
    parts.center = tube.inward * gap + tube.axis * (tube.along - hidden);
    parts.u = tube.axis * (tube.reach + hidden);
    parts.v = tube.across * (radius * sqrt(gap / (tube.away + radius)));
    parts.cap = center - tube.axis * tube.reach;
    vec2 side = ltc_fan(surface.space[0], parts.center, parts.u, parts.v, false).half_angles;
    vec2 cap = ltc_fan(surface.space[0], parts.cap, tube.inward * radius, tube.across * radius, false).half_angles;
    parts.share = tube.beyond > 0.0 ? (side.x + side.y) / max(side.x + side.y + cap.x + cap.y, 1e-36) : 1.0;
    return parts;
}

// The multiple of a direction through that rectangle which lies on the side, or 0 if it passes an end.
float ltc_tube_hit(LtcTube tube, float radius, vec3 direction) {
    vec2 ray = vec2(dot(direction, tube.inward), dot(direction, tube.across));
    float root = sqrt(max(radius * radius * dot(ray, ray) - tube.away * tube.away * ray.y * ray.y, 0.0));
    float hit = tube.tangent * tube.tangent / max(ray.x * tube.away + root, 1e-30);
    return abs(hit * dot(direction, tube.axis) - tube.along) <= tube.reach ? hit : 0.0;
}

// A few samples of a tube pass its ends, and so have no density. Count them as samples that bring no light.
vec4 ltc_tube_sample(LtcSurface surface, vec3 center, vec3 half_axis, float radius, bool caps, vec2 random) {
    LtcTubeParts parts = ltc_tube_parts(surface, center, half_axis, radius, caps);
    if (random.x >= parts.share && parts.share < 1.0) {
        vec4 on_cap = ltc_disk_sample(surface, parts.cap, parts.tube.inward * radius, parts.tube.across * radius,
            vec2((random.x - parts.share) / (1.0 - parts.share), random.y));
        return vec4(on_cap.xyz, on_cap.w * (1.0 - parts.share));
    }
    vec4 drawn = ltc_rect_sample(surface, parts.center, parts.u, parts.v, vec2(random.x / parts.share, random.y));
    float hit = ltc_tube_hit(parts.tube, radius, drawn.xyz);
    return vec4(drawn.xyz * hit, hit > 0.0 ? drawn.w * parts.share : 0.0);
}

float ltc_tube_density(LtcSurface surface, vec3 center, vec3 half_axis, float radius, bool caps, vec3 direction) {
    LtcTubeParts parts = ltc_tube_parts(surface, center, half_axis, radius, caps);
    float side = ltc_tube_hit(parts.tube, radius, direction) > 0.0 ? parts.share : 0.0;
    return side * ltc_rect_density(surface, parts.center, parts.u, parts.v, direction) + (1.0 - parts.share)
        * ltc_disk_density(surface, parts.cap, parts.tube.inward * radius, parts.tube.across * radius, direction);
}
@end
@if polygon

// A polygon is drawn as the triangles from its first corner, each by its share of the solid angle.
LtcFan ltc_triangle_fan(LtcSpace space, vec3 a, vec3 b, vec3 c) {
    LtcFan fan = ltc_fan(space, 0.5 * (a + c), 0.5 * (b - a), 0.5 * (c - b), false);
    fan.half_angles.y = 0.0;
    return fan;
}

float ltc_triangles_half_angle(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count) {
    float sum = 0.0;
    for (int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        sum += ltc_triangle_fan(space, corners[0], corners[i - 1], corners[i]).half_angles.x;
    }
    return sum;
}

// The density where one triangle lies. W stretches solid angles by det W / |W direction|^3.
float ltc_triangles_density(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count, vec3 direction) {
    float near = inversesqrt(ltc_square(ltc_map(space, ltc_unit(direction)), 1e-24));
    float stretch = (space.matte ? 1.0 : abs(dot(space.x, cross(space.y, space.z)))) * near * near * near;
    float half_angle = ltc_triangles_half_angle(space, corners, count);
    return half_angle > 1e-20 ? stretch / (2.0 * half_angle) : 0.0;
}

// Unless the first corner sees the whole polygon, triangles overlap. Outside it their windings cancel.
float ltc_polygon_density(LtcSurface surface, vec3 corners[LTC_MAX_VERTICES], int count, vec3 direction) {
    vec3 across = cross(direction, corners[0]);
    vec2 covers = vec2(0.0); // how many triangles it meets, and the sum of their windings
    for (int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        vec3 first = corners[i - 1] - corners[0];
        vec3 last = corners[i] - corners[0];
        float winding = sign(dot(cross(first, last), corners[0]));
        float outer = dot(cross(direction, corners[i]), last - first);
        if (ltc_sign(dot(across, first)) == winding && ltc_sign(dot(across, last)) == -winding && outer * winding >= 0.0) {
            covers += vec2(1.0, winding);
        }
    }
    float share = ltc_first_lobe_share(surface);
    float density = share * ltc_triangles_density(surface.space[0], corners, count, direction);
    if (share < 1.0) {
        density += (1.0 - share) * ltc_triangles_density(surface.space[LTC_LOBES - 1], corners, count, direction);
    }
    return covers.y != 0.0 ? covers.x * density : 0.0;
}

// Samples that fall outside a concave polygon have no density. Count them as samples that bring no light.
vec4 ltc_polygon_sample(LtcSurface surface, vec3 corners[LTC_MAX_VERTICES], int count, vec2 random) {
    LtcDraw lobe = ltc_draw_lobe(surface, random.x);
    float left = lobe.random * ltc_triangles_half_angle(lobe.space, corners, count);
    int last = 2;
    LtcFan fan = ltc_triangle_fan(lobe.space, corners[0], corners[1], corners[2]);
    for (int i = 3; i < min(count, LTC_MAX_VERTICES); i++) {
        if (left >= fan.half_angles.x) {
            left -= fan.half_angles.x;
            last = i;
            fan = ltc_triangle_fan(lobe.space, corners[0], corners[i - 1], corners[i]);
        }
    }
    vec2 at = 0.5 + 0.5 * ltc_fan_draw(fan, false, vec2(ltc_saturate(left / max(fan.half_angles.x, 1e-36)), random.y));
    vec3 point = mix(corners[0], corners[last - 1], at.x) + (corners[last] - corners[last - 1]) * at.y;
    return vec4(point, ltc_polygon_density(surface, corners, count, point));
}
@end
