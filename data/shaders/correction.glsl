
// ---- From a light's cover to its colour -----------------------------------------------------------
//
// A cover is what a light fills of cosine space. Its xyz is the vector form factor F. Its w is the
// light's spread, from 0 for a point to 1 for one that reaches across the lobe.

// The share of a lobe that a light covers, from its vector form factor.
float ltc_form_factor(LtcSpace space, vec3 f) {
    float z = space.matte ? dot(f, space.z) : f.z;
    float size = sqrt(clamp(dot(f, f), 1e-36, 1.0));
    float share = z;
    if (space.horizon == LTC_RATIO) {
        share = (size * size + z) / (size + 1.0);
    } else if (space.horizon == LTC_SPHERE && z * z < size * size * size) {
        // The closed form that a table's sphere channel holds (Snyder 1996).
        float axis = z / size;
        float root = sqrt(max(size - axis * axis, 0.0));
        float cosine = sqrt(1.0 - size);
        float rim = ltc_angle(cosine, root) - cosine * root;
        share = (z * ltc_angle(-axis * cosine, root) + rim) / LTC_PI;
    }
    return clamp(share, 0.0, 1.0);
}

// The direction of F, and then its length. Where nothing has cut the light, its share of the lobe
// tells how high the part that counts lies.
vec4 ltc_mean(LtcSpace space, vec4 cover) {
    vec3 f = vec3(cover.xy, space.lift > 0.0 ? ltc_form_factor(space, cover.xyz) : cover.z);
    float squared = ltc_square(f, 1e-36);
    float per_length = inversesqrt(squared);
    return vec4(f * per_length, ltc_saturate(squared * per_length));
}

// (1 - V.H)^5, from |V + L| = 2 V.H.
float ltc_schlick(vec3 view, vec3 light) {
    vec3 h = view + light;
    float x = clamp(1.0 - 0.5 * sqrt(dot(h.xy, h.xy) + h.z * h.z), 0.0, 1.0);
    return (x * x) * (x * x) * x;
}

// The table's estimate of a light's two integrals, without and with (1 - V.H)^5. The lobe has the shape
// of f R, with R = F0 + (1 - F0) (1 - V.H)^5 at the fit's F0, so R is divided out. `schlick` is the mean
// of (1 - V.H)^5 over the reads. The more of the lobe a light covers, the more the table's
// own totals take over, so that the whole sky gets exactly those.
vec2 ltc_table_integrals(LtcSurface surface, int k, vec4 cover, float schlick) {
    LtcLobe lobe = surface.lobe[k];
    vec4 mean = ltc_mean(surface.space[k], cover);
    float size = mean.w;
    float share = ltc_saturate(ltc_form_factor(surface.space[k], cover.xyz) * (1.0 + size * surface.sky_gain[k]));
    float fresnel_share = share;
    if (surface.correction == LTC_BRDF) {
        vec3 slope = surface.fresnel_slope[k];
        fresnel_share = ltc_saturate(share - (surface.at.symmetric ? dot(cover.xz, slope.xz) : dot(cover.xyz, slope)));
        // Gaussian tails leave more near the lobe's axis than the cosine has, and less far from it.
        float excess = ltc_tuned(surface, LTC_AXIS_GAIN) * mean.z * mean.z - ltc_tuned(surface, LTC_RIM_LOSS);
        share *= 1.0 + (1.0 - surface.alpha.x) * (1.0 - size) * excess;
    }
    // A rough lobe's Fresnel part lies at its rim, which a few reads miss, so its totals count sooner.
    float sooner = ltc_saturate(ltc_tuned(surface, LTC_TOTALS_BY_ALPHA) * surface.alpha.x);
    float whole = mix((size * size) * (size * size), size, sooner);
    float fit = surface.fit_reflectance;
    float at_mean = min(share * mix(lobe.fresnel, lobe.magnitude, fit) / (fit + (1.0 - fit) * schlick), lobe.magnitude);
    return mix(vec2(at_mean, at_mean * schlick), vec2(share * lobe.magnitude, fresnel_share * lobe.fresnel),
        whole);
}

// The most that reads of the BRDF may give for a light with this |F|. It acts where a near-mirror is
// much sharper than its filtered lobe.
float ltc_most_read(float magnitude, float size) {
    return magnitude * ltc_saturate(4.0 * size) + 1e-3;
}

// The direction, in your space, at which to read your own BRDF for ltc_correct.
vec3 ltc_mean_direction(LtcSurface surface, int k, vec4 cover) {
    vec3 light = ltc_unit(ltc_unwarp(surface, k, ltc_mean(surface.space[k], cover).xyz));
    return surface.at.x * light.x + surface.at.y * light.y + surface.at.z * light.z;
}

// What lobe k reflects, corrected by one read of your own BRDF. `own` is that BRDF, with its Fresnel
// term, times the cosine. A small light then gives just what your point lights do.
//
//     vec4 cover = ltc_rect_cover(glossy.space[0], center, half_width, half_height, false);
//     vec3 own = my_brdf_times_cosine(ltc_mean_direction(glossy, 0, cover));
//     color += radiance * ltc_correct(glossy, 0, cover, own);
vec3 ltc_correct(LtcSurface surface, int k, vec4 cover, vec3 own) {
    vec4 mean = ltc_mean(surface.space[k], cover);
    LtcChord chord = ltc_one_read(surface, k, mean.xyz, mean.w, cover.w);
    vec4 light = ltc_node(surface, k, chord, 0, 1);
    float schlick = surface.side > 0.0 ? ltc_schlick(surface.view, light.xyz) : 0.0;
    vec3 most = max(surface.head_on, surface.grazing) * ltc_most_read(surface.lobe[k].magnitude, mean.w);
    vec3 color = mix(min(own * (light.w * chord.weight), most) * surface.gain,
        ltc_schlick_color(surface, ltc_table_integrals(surface, k, cover, schlick)), chord.doubt);
    return dot(cover.xyz, cover.xyz) > 0.0 ? color : vec3(0.0);
}
