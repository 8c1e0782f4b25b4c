
// ---- Rectangles ---------------------------------------------------------------------------------

// angle / (2 pi sin angle) between two unit vectors, from t, the squared length of their sum. That
// stays accurate when they are nearly opposite. It is a polynomial in sqrt(t), over sqrt(t). A sharp
// lobe's tails need it good to 2e-6, and Lambert's cosine only to 1e-4. For abs(), see ltc_square.
float ltc_edge_weight(float t, bool coarse) {
    float even = 0.49999815 + t * (0.061803409 + t * (0.008127557 + t * 0.0001926881));
    float odd = 0.15906791 + t * (0.024323619 + t * 0.0018296899);
    if (coarse) {
        even = 0.499925938 + t * (0.055335610 + t * 0.001952329);
        odd = 0.157408569 + t * 0.014922328;
    }
    return even * inversesqrt(t) - abs(odd);
}

// Lambert's formula, F = sum of angle(p, q) unit(p x q) / 2 pi over the edges, for the pentagon
// (0, 0), (a, 0), (a, c), (d, b), (0, b) in steps of x and y from p0. Unless it is `cut`, its third
// and fourth corners are one. Each p x q is a sum of the same three cross products.
vec4 ltc_pentagon(vec3 p0, vec3 x, vec3 y, vec4 steps, bool cut, bool coarse) {
    float a = steps.x;
    float b = steps.y;
    float c = steps.z;
    float d = steps.w;
    vec3 p1 = p0 + x * a;
    vec3 p2 = p1 + y * c;
    vec3 p4 = p0 + y * b;
    vec4 r = inversesqrt(vec4(ltc_square(p0, 1e-20), ltc_square(p1, 1e-20), ltc_square(p2, 1e-20),
        ltc_square(p4, 1e-20)));
    vec3 unit0 = p0 * r.x;
    vec3 unit3 = p2 * r.z;
    vec3 t = vec3(ltc_square(unit0 + p1 * r.y, 1e-20), ltc_square(unit3 + p1 * r.y, 1e-20),
        ltc_square(unit0 + p4 * r.w, 1e-20));
    float side = ltc_edge_weight(t.y, coarse) * (r.z * r.y) * c;
    // The factors of p0 x x, p0 x y and x x y.
    vec3 sums = vec3(ltc_edge_weight(t.x, coarse) * (r.x * r.y) * a,
        side - ltc_edge_weight(t.z, coarse) * (r.x * r.w) * b, side * a);
    // The spread is the sum of the edges' squared chords, 4 - t, over 8.
    float chords = 16.0 - t.x - t.y - t.z;
    float r3 = r.z;
    if (cut) {
        vec3 p3 = p4 + x * d;
        r3 = inversesqrt(ltc_square(p3, 1e-20));
        float t23 = ltc_square(unit3 + p3 * r3, 1e-20);
        unit3 = p3 * r3;
        sums += vec3(d - a, b - c, a * b - c * d) * (ltc_edge_weight(t23, coarse) * r.z * r3);
        chords += 4.0 - t23;
    }
    float t34 = ltc_square(unit3 + p4 * r.w, 1e-20);
    float last = ltc_edge_weight(t34, coarse) * (r3 * r.w) * d;
    vec3 f = cross(p0, x * (sums.x - last) + y * sums.y) + cross(x, y) * (sums.z + last * b);
    return vec4(f, 0.125 * (chords - t34));
}

// F of the small parallelogram c +- x +- y is 4 det / pi times the mean of p / |p|^4 over it, here to
// second order. That is cheaper than its edges, and unlike them does not cancel for a tiny light.
vec4 ltc_small_parallelogram(vec3 c, vec3 x, vec3 y, float squares) {
    float nearness = 1.0 / dot(c, c);
    vec2 along = vec2(dot(c, x), dot(c, y)) * nearness;
    float size = squares * nearness;
    float radial = dot(along, along);
    float scale = abs(dot(cross(x, y), c)) * nearness * nearness * (-16.0 / (3.0 * LTC_PI));
    return vec4((c * (0.5 * size - 3.0 * radial - 0.75) + x * along.x + y * along.y) * scale,
        size - radial);
}

// Walked from its highest corner, a parallelogram that a plane cuts is always such a pentagon, so
// clipping needs no cases. What other code needs too comes before the first branch, and there is one
// way out, so that compilers share it.
vec4 ltc_parallelogram(LtcSpace space, vec3 center, vec3 u, vec3 v, float winding, bool shines) {
    vec2 slope = vec2(dot(space.up, u), dot(space.up, v));
    float height = dot(space.up, center) + space.lift;
    vec2 fall = abs(slope) + 1e-30;
    float top = 0.5 * (height + fall.x + fall.y);
    vec2 turn = vec2(ltc_sign(slope.x), ltc_sign(slope.y));
    vec4 kept = vec4(top, top, top - fall.x, top - fall.y) * (1.0 / fall).xyyx;
    vec4 steps = -2.0 * turn.xyyx * clamp(kept, vec4(0.0), vec4(1.0, 1.0, 1.0, 1.0));
    float sense = winding * turn.x * turn.y;
    bool cut = top <= fall.x + fall.y;
    vec3 x = ltc_map(space, u);
    vec3 y = ltc_map(space, v);
    vec3 c = ltc_map(space, center);
    vec4 cover = vec4(0.0);
    if (top > 1e-30 && shines) {
        float squares = dot(x, x) + dot(y, y);
        if (squares < LTC_SERIES_SIZE * dot(c, c) && !cut) {
            cover = ltc_small_parallelogram(c, x, y, squares);
        } else {
            cover = ltc_pentagon(c + x * turn.x + y * turn.y, x, y, steps, cut, space.matte);
            cover = vec4(cover.xyz * sense, cover.w);
        }
    }
    return cover;
}
@if rect

LtcBox ltc_rect_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return ltc_flat_box(space, center, u, v, two_sided, false);
}

LtcBox ltc_rect_spot(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return ltc_flat_spot(ltc_rect_box(space, center, u, v, two_sided));
}

vec4 ltc_rect_cover(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    float away = dot(cross(u, v), center);
    vec4 cover = ltc_parallelogram(space, center, u, v, two_sided ? ltc_sign(away) : -1.0,
        two_sided ? away != 0.0 : away < 0.0);
@if exact
    LtcOutline outline = ltc_outline_start(space);
    outline = ltc_outline_add(outline, center - u - v);
    outline = ltc_outline_add(outline, center + u - v);
    outline = ltc_outline_add(outline, center + u + v);
    outline = ltc_outline_add(outline, center - u + v);
    cover = vec4(ltc_outline_close(outline) * ltc_winding(cross(u, v), center, two_sided), cover.w);
@end
    return cover;
}
@end
