
// ---- Lights -------------------------------------------------------------------------------------
${brdf_sources}
// For a direction in the table's frame: BRDF x cosine with Fresnel 1, (1 - V.H)^5, and a number that is
// negative past a step in the BRDF. There the first value does not count.
vec3 ltc_brdf(LtcSurface surface, vec3 light) {
    vec3 view = surface.view;
    vec2 alpha = surface.alpha;
    int table = surface.table;
${brdf_calls}}

// The surface's Fresnel term. For glass it is the share that passes, and V.H is taken in the thinner
// medium.
vec3 ltc_fresnel(LtcSurface surface, float v_dot_h) {
    float rest = 1.0 - v_dot_h;
    float weight = (rest * rest) * (rest * rest) * rest;
    vec3 fresnel = mix(surface.head_on, surface.grazing, weight);
    float index = surface.index;
${own_fresnels}    fresnel -= surface.edge_dip * (v_dot_h * rest * weight);
    if (index > 0.0) {
        float refracted = sqrt(max(index * index - 1.0 + v_dot_h * v_dot_h, 0.0)); // index x cosine
        vec3 incident = vec3(v_dot_h, v_dot_h * index * index, 1.0);
        vec3 passed = vec3(refracted, refracted, index);
        vec3 amplitudes = (incident - passed) / (incident + passed + 1e-12); // s, p and head on
        vec3 squares = amplitudes * amplitudes;
        fresnel += surface.dielectric * (0.5 * (squares.x + squares.y) - mix(squares.z, 1.0, weight));
    }
    return max(fresnel, vec3(0.0));
}

// That, from (1 - V.H)^5.
vec3 ltc_fresnel_at(LtcSurface surface, float schlick) {
    return ltc_fresnel(surface, 1.0 - pow(max(schlick, 1e-30), 0.2));
}

// The BRDF in a point light's direction, times its solid angle. No light gives more than the whole sky.
vec3 ltc_point_light(LtcSurface surface, vec4 point) {
    vec3 color = (surface.color[0] * (1.0 / LTC_PI)) * (point.z * max(point.w, 0.0));
    if (!surface.space[0].matte) {
        float most = surface.lobe[0].magnitude;
@if second_lobe
        most += surface.lobes > 1 ? surface.lobe[1].magnitude : 0.0;
@end
        vec3 brdf = ltc_brdf(surface, point.xyz);
        float value = min(brdf.x * point.w, most + 1e-3);
        color = surface.schlick ? ltc_schlick_color(surface, vec2(1.0, brdf.y)) * value
            : ltc_fresnel_at(surface, brdf.y) * surface.gain * value;
    }
    return color;
}

// The range of heights that each node stands for. Glass's step is blurred by as much.
float ltc_step_blur(LtcSurface surface, int k, LtcChord chord, LtcBox box) {
    float along = ltc_node(surface, k, chord, 0, 3).z - ltc_node(surface, k, chord, 2, 3).z;
    float across = LTC_STEP_BLUR.x * box.depth * box.nearness + LTC_STEP_BLUR.y * sqrt(abs(box.solid_angle));
    return surface.samples > 1 ? across + LTC_STEP_BLUR.z * abs(along) + 1e-9 : 2.0 * sqrt(box.size) + 1e-9;
}

// The surface's Fresnel term, and then (1 - V.H)^5, as the means of two reads to either side of node i. The
// BRDF's own (1 - V.H)^5 at the node is `schlick`; glass has no other.
vec4 ltc_fresnel_across(LtcSurface surface, int k, LtcChord chord, int i, float schlick) {
    vec4 sum = vec4(0.0);
    for (int side = -1; side < 2; side += 2) {
        LtcChord beside = chord;
        beside.foot += chord.across * float(side);
        vec3 light = ltc_node(surface, k, beside, i, surface.samples).xyz;
        float weight = surface.side > 0.0 ? ltc_schlick(surface.view, light) : schlick;
        sum += vec4(ltc_fresnel_at(surface, weight), weight);
    }
    return 0.5 * sum;
}

// What lobe k reflects of a light with this cover, by a ratio estimator. With the nodes w_i, their
// weights a_i, and J_i = det M / |M w_i|^3, the integral of the BRDF f over the light is about
//
//     sum of a_i f(L_i) J_i  x  |F| / |sum of a_i w_i|.
//
// That is exact wherever f is a multiple of the lobe and the nodes' mean points along F. For any f on a
// thin light it is Gauss's rule. The chord's `doubt` mixes in the table's estimate. Another Fresnel term
// than Schlick's scales the result by the ratio of the two, read on both sides of each node.
vec3 ltc_reflected(LtcSurface surface, int k, vec4 cover, LtcBox box) {
    vec3 color = vec3(0.0);
    if (surface.correction == LTC_STOCK) {
        LtcLobe lobe = surface.lobe[k];
        color = surface.color[k];
        if (!surface.schlick) {
            color = surface.gain * lobe.magnitude * ltc_fresnel_at(surface, lobe.fresnel / (lobe.magnitude + 1e-20));
        }
        color *= ltc_form_factor(surface.space[k], cover.xyz);
    } else if (ltc_square(cover.xyz, 1e-36) > 2e-36) {
        vec4 mean = ltc_mean(surface.space[k], cover);
        float size = mean.w;
        LtcChord chord = ltc_one_read(surface, k, mean.xyz, size, cover.w);
        if (surface.samples > 1) {
            chord = ltc_chord(surface, k, box, mean.xyz, size);
        }
        vec2 sums = vec2(0.0);
        vec4 fresnel = vec4(0.0);
        float lit = 0.0;
        float blur = ltc_step_blur(surface, k, chord, box);
        for (int i = 0; i < surface.samples; i++) {
            vec4 node = ltc_node(surface, k, chord, i, surface.samples);
            vec3 brdf = ltc_brdf(surface, node.xyz);
            float inside = surface.side < 0.0 ? ltc_saturate(0.5 + brdf.z / blur) : 1.0;
            lit += inside / float(surface.samples);
            float value = brdf.x * inside * node.w;
            float weight = value + 1e-20; // so that Fresnel's term has a mean where the BRDF is 0
            sums += vec2(value, weight * brdf.y);
            if (!surface.schlick) {
                fresnel += ltc_fresnel_across(surface, k, chord, i, brdf.y) * weight;
            }
        }
        float weights = sums.x + 1e-20 * float(surface.samples);
        float schlick = sums.y / weights;
        float reads = min(chord.weight * sums.x, ltc_most_read(surface.lobe[k].magnitude, size));
        vec2 table = ltc_table_integrals(surface, k, cover, schlick);
        // Seen edge on, a light can hold all of a mirror's lobe while |F| is well under 1.
        float share = table.x / (surface.lobe[k].magnitude + 1e-20);
        float held = max(size, ltc_saturate(4.0 * share - (2.3 + 200.0 * surface.view.z)));
        float whole = (held * held) * (held * held);
        float trust = ltc_saturate(1.0 - max(chord.doubt, whole));
        if (surface.correction != LTC_BRDF) {
            trust = 0.0;
        } else if (surface.side < 0.0) {
            // The table knows nothing of glass's step, so it fades past that.
            trust = ltc_saturate(trust - LTC_GLASS_DOUBT * size * size);
            table *= ltc_saturate(2.0 * lit + whole);
        } else {
            // Reads that exceed the table where Fresnel's term is high have missed how fast it falls.
            float excess = (reads - table.x) / (reads + table.x + 1e-30);
            float doubt = ltc_tuned(surface, LTC_DOUBT_BY_FRESNEL) * schlick * excess;
            trust = ltc_saturate(trust - doubt * ltc_saturate(4.0 * size) * (1.0 - whole));
            // A lobe's long tails and its second peak show nothing where the BRDF is dark.
            table *= ltc_saturate(LTC_MOST_OVER_READS * reads / (table.x + 1e-30) + whole * whole);
        }
        color = ltc_schlick_color(surface, table * (1.0 - trust) + vec2(1.0, schlick) * (reads * trust));
        if (!surface.schlick) {
            color *= fresnel.xyz / (mix(surface.head_on, surface.grazing, fresnel.w / weights) * weights + 1e-30);
        }
    }
    return color;
}
