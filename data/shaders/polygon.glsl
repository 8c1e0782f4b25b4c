
// ---- Polygons -----------------------------------------------------------------------------------

const int LTC_MAX_VERTICES = 16; // of ltc_polygon; raise it if you need more
const float LTC_POLYGON_BOUND = 1.35; // how far its corners are taken to reach, in units of its box

// The centroid of a fan of triangles about the first corner, and how far the corners are from it.
LtcBox ltc_polygon_spot(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided) {
    vec3 origin = corners[0];
    vec3 a = corners[1] - origin;
    vec3 first = vec3(0.0);
    float away = 0.0;
    for (int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        vec3 b = corners[i] - origin;
        float weight = dot(cross(a, b), origin);
        away += weight;
        first += (a + b) * weight;
        a = b;
    }
    vec3 center = origin + first * (ltc_sign(away) / (3.0 * abs(away) + 1e-30));
    float squares = 0.0;
    float depth = 0.0;
    for (int j = 0; j < min(count, LTC_MAX_VERTICES); j++) {
        vec3 offset = corners[j] - center;
        squares = max(squares, dot(offset, offset));
        depth = max(depth, abs(dot(space.up, offset)));
    }
    LtcBox spot = ltc_spot(space, center, squares, depth);
    spot.solid_angle = (two_sided ? abs(away) : -away) * spot.nearness * (0.5 * spot.nearness * spot.nearness);
    return spot;
}

// A fan of triangles (0, a, b) about the first corner gives the moments: each has the centroid s / 3
// and the second moment (a a' + b b' + s s') / 12, with s = a + b. The box has the same covariance C,
// and its u lies along the first edge: for n across that edge, v = sqrt(3 / n'Cn) C n.
LtcBox ltc_polygon_box(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided) {
    vec3 origin = corners[0];
    vec3 edge = corners[1] - origin;
    vec3 normal = vec3(0.0);
    vec3 first = vec3(0.0);
    vec3 squares = vec3(0.0);  // xx, yy and zz
    vec3 products = vec3(0.0); // xy, yz and zx
    float weights = 1e-30; // without their signs, which cancel where the polygon is seen edge on
    vec3 a = edge;
    for (int i = 2; i < min(count, LTC_MAX_VERTICES); i++) {
        vec3 b = corners[i] - origin;
        vec3 s = a + b;
        vec3 area = cross(a, b);
        float weight = dot(area, origin);
        normal += area;
        weights += abs(weight);
        first += s * weight;
        squares += (a * s + b * b) * weight;
        products += (a * a.yzx + b * b.yzx + s * s.yzx) * weight;
        a = b;
    }
    float away = dot(normal, origin);
    float per_weight = ltc_sign(away) / max(abs(away), 1e-3 * weights);
    vec3 middle = first * (per_weight / 3.0);
    squares = squares * (0.5 * per_weight) - 3.0 * middle * middle;
    products = products * (0.25 * per_weight) - 3.0 * middle * middle.yzx;
    vec3 along = ltc_unit(edge + 1e-3 * middle);
    vec3 across = cross(ltc_unit(normal), along);
    vec3 spread = squares * across + products * across.yzx + products.zxy * across.zxy;
    float trace = max(squares.x + squares.y + squares.z, 1e-24);
    vec3 v = spread * inversesqrt(max(dot(spread, across), ltc_square(spread, 1e-6 * trace * trace) / trace) + 1e-30);
    LtcBox box = ltc_box(space, origin + middle, along * sqrt(max(trace - dot(v, v), 1e-6 * trace)), v, false);
    box.bound = LTC_POLYGON_BOUND;
    box.least_size = 1e-7;
    box.solid_angle = 0.5 * abs(away) * box.nearness * (box.nearness * box.nearness);
    return box;
}

vec4 ltc_polygon_cover(LtcSpace space, vec3 corners[LTC_MAX_VERTICES], int count, bool two_sided) {
    LtcOutline outline = ltc_outline_start(space);
    vec3 normal = vec3(0.0);
    for (int i = 0; i < min(count, LTC_MAX_VERTICES); i++) {
        outline = ltc_outline_add(outline, corners[i]);
        normal += cross(corners[max(i - 1, 0)] - corners[0], corners[i] - corners[0]);
    }
    return vec4(ltc_outline_close(outline) * ltc_winding(normal, corners[0], two_sided), ltc_outline_spread(outline));
}
