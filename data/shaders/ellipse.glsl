
// ---- Ellipses -----------------------------------------------------------------------------------

// The largest root of x^3 + t x^2 + s x - d, whose roots are real. A quartic stands for the cosine
// in Viete's formula. That is too coarse for a root much smaller than the others, so there it only
// turns the cubic into the quadratic (t + x) x^2 + s x - d.
float ltc_largest_root(float t, float s, float d) {
    float third = t / 3.0;
    float variance = max(third * third - s / 3.0, 1e-24);
    float per_width = inversesqrt(variance);
    float skew = d + third * (s - 2.0 * third * third);
    float w = sqrt(clamp(1.0 + 0.5 * skew * per_width * per_width * per_width, 0.0, 2.0));
    float x = variance * per_width
        * (1.0 + w * (0.81597138 + w * (-0.10710292 + w * (0.02766658 - w * 0.00450121)))) - third;
    float lead = t + max(x, 0.0);
    float sum = abs(s) + sqrt(max(s * s + 4.0 * lead * d, 1e-36));
    float small = (s > 0.0 ? 2.0 * d : sum) / (s > 0.0 ? sum : max(2.0 * lead, 1e-24));
    return max(t > 0.0 ? small : x, 1e-24);
}

// F of the cone p = (a cos t, b sin t, 1), with `axes` = (a, b), where dot(up, p) > 0. Along the arc
// p x dp = (-b cos t, -a sin t, a b) dt, and |p|^2 = (1 + a^2) cos^2 t + (1 + b^2) sin^2 t, so each
// part's integral is elementary. A straight edge closes the outline.
vec3 ltc_cut_cone(vec2 axes, vec3 up) {
    vec2 slope = up.xy * axes;
    float per_slope = inversesqrt(dot(slope, slope) + 1e-36);
    vec2 highest = slope * per_slope;
    float cosine = clamp(-up.z * per_slope, -1.0, 1.0); // of half of the arc
    float sine = sqrt((1.0 - cosine) * (1.0 + cosine) + 1e-18);
    vec2 start = highest * cosine + vec2(highest.y, -highest.x) * sine;
    vec2 stop = highest * cosine - vec2(highest.y, -highest.x) * sine;
    vec2 squares = 1.0 + axes * axes;
    float product = sqrt(squares.x) * sqrt(squares.y);
    float turn = LTC_PI + ltc_angle(-dot(start * squares, stop), -2.0 * product * sine * cosine);
    vec3 arc = vec3(
        ltc_rational(start.y, start.x, squares.x, squares.y) - ltc_rational(stop.y, stop.x, squares.x, squares.y),
        ltc_rational(stop.x, stop.y, squares.y, squares.x) - ltc_rational(start.x, start.y, squares.y, squares.x),
        turn / product);
    return (arc * vec3(axes.y, axes.x, axes.x * axes.y)
        + ltc_edge(ltc_unit(vec3(stop * axes, 1.0)), ltc_unit(vec3(start * axes, 1.0)))) / (2.0 * LTC_PI);
}

// The cone through c + x cos t + y sin t has the matrix x x' + y y' - c c', whose eigenvalues are
// its squared semi-axes and -L, at the distance sqrt(L) along its axis. L is the largest root of the
// characteristic cubic p. The axis is L's eigenvector, and |F|^2 = det^2 / (L p'(L)). Written with
// cross products, none of these cancels for a huge, thin or tiny ellipse.
vec4 ltc_ellipse(LtcSpace space, vec3 center, vec3 u, vec3 v, bool shines) {
    vec3 heights = vec3(dot(space.up, center) + space.lift, dot(space.up, u), dot(space.up, v));
    bool cut = dot(heights.yz, heights.yz) > heights.x * heights.x;
    vec4 cover = vec4(0.0);
    if (shines && (heights.x > 0.0 || cut)) {
        vec3 c = ltc_map(space, center);
        vec3 x = ltc_map(space, u);
        vec3 y = ltc_map(space, v);
        vec2 squares = vec2(dot(x, x) + dot(y, y), dot(c, c));
        float scale = inversesqrt(squares.x + squares.y + 1e-30);
        c *= scale;
        x *= scale;
        y *= scale;
        vec3 normal = cross(x, y);
        vec3 across_x = cross(c, x);
        vec3 across_y = cross(c, y);
        float volume = dot(normal, c);
        float t = (squares.x - squares.y) * scale * scale;
        float s = dot(normal, normal) - dot(across_x, across_x) - dot(across_y, across_y);
        float depth = ltc_largest_root(t, s, volume * volume);
        float derivative = (3.0 * depth + 2.0 * t) * depth + s;
        vec3 axis = ltc_unit(c * depth + cross(x, across_x) + cross(y, across_y)
            + normal * (volume / depth));
        float size = min(abs(volume) * inversesqrt(max(depth * derivative, 1e-36)), 1.0);
        vec3 f = axis * size;
        if (cut) {
            // Across the axis, the cone's matrix has the eigenvectors `major` and `minor`.
            vec3 first = ltc_perpendicular(axis);
            vec3 second = cross(axis, first);
            vec3 one = vec3(dot(x, first), dot(y, first), dot(c, first));
            vec3 two = vec3(dot(x, second), dot(y, second), dot(c, second));
            vec3 signs = vec3(1.0, 1.0, -1.0);
            vec3 form = vec3(dot(one * signs, one), dot(one * signs, two), dot(two * signs, two));
            vec3 way = ltc_major_axis(form);
            vec3 major = ltc_unit(first * way.x + second * way.y);
            vec3 minor = cross(axis, major);
            float a = sqrt(clamp(0.5 * (1.0 + way.z) * (form.x + form.z) / depth, 1e-18, 1e14));
            float b = min(abs(volume) * inversesqrt(depth) / (depth * a), a);
            f = ltc_cut_cone(vec2(a, b), vec3(dot(space.tilt, major), dot(space.tilt, minor), dot(space.tilt, axis)));
            f = major * f.x + minor * f.y + axis * f.z;
        }
        float width = 0.75 * max(t + depth, 0.0);
@if exact
        f = ltc_exact_ellipse(space, center, u, v * ltc_sign(dot(cross(u, v), center)));
@end
        cover = vec4(f, width / (width + depth));
    }
    return cover;
}
@if disk

LtcBox ltc_disk_box(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return ltc_flat_box(space, center, u, v, two_sided, true);
}

LtcBox ltc_disk_spot(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return ltc_flat_spot(ltc_disk_box(space, center, u, v, two_sided));
}

vec4 ltc_disk_cover(LtcSpace space, vec3 center, vec3 u, vec3 v, bool two_sided) {
    return ltc_ellipse(space, center, u, v, ltc_winding(cross(u, v), center, two_sided) != 0.0);
}
@end
@if sphere

LtcBox ltc_sphere_spot(LtcSpace space, vec3 center, float radius) {
    LtcBox spot = ltc_spot(space, center, 2.0 * radius * radius, radius);
    spot.solid_angle = spot.size < 2.0 && radius > 0.0 ? 0.5 * LTC_PI * spot.size : 0.0;
    return spot;
}

// A sphere fills the same cone as a disk of its radius that faces the shaded point.
LtcBox ltc_sphere_box(LtcSpace space, vec3 center, float radius) {
    float squared = dot(center, center) - radius * radius;
    vec3 axis = ltc_unit(center);
    vec3 u = ltc_perpendicular(axis) * radius;
    LtcBox box = ltc_box(space, axis * sqrt(max(squared, 0.0)), u, cross(axis, u), true);
    box.solid_angle = LTC_PI * radius * radius * box.nearness * box.nearness;
    box.size = 2.0 * radius * radius * box.nearness * box.nearness;
    box.slant = vec2(0.0);
    box.shows = box.shows && squared > 0.0 && radius > 0.0;
    return box;
}

vec4 ltc_sphere_cover(LtcSpace space, vec3 center, float radius) {
    LtcBox disk = ltc_sphere_box(space, center, radius);
    return ltc_ellipse(space, disk.center, disk.u, disk.v, disk.shows);
}
@end
