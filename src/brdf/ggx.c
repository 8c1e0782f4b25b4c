/* The GGX distribution and its visible normals, and the models that are built on them.
 *
 * Stretching by the alphas makes the visible normals V' + a uniform point of a spherical cap (Dupuy
 * and Benyoub 2023). Raising the cap's edge to -k V'.z drops normals that reflect under the surface
 * (Eto and Tokuyoshi 2023). A(w) is the stretched length |(alpha_x w.x, alpha_y w.y, w.z)|. */
#include "brdf/ggx_loss.h"
#include "brdf/microfacet.h"

typedef struct microfacets {
    ltc_direction view, stretched_view; /* V, and V' as a unit vector */
    float alpha_x, alpha_y;
    float view_length; /* A(V) */
    float bound;       /* k */
} microfacets;

LTC_INLINE ltc_direction ggx_stretch(const microfacets *ggx, ltc_direction w) {
    return (ltc_direction){ggx->alpha_x * w.x, ggx->alpha_y * w.y, w.z};
}

LTC_INLINE float ggx_length(const microfacets *ggx, ltc_direction w) {
    return sqrtf(ltc_length2(ggx_stretch(ggx, w)));
}

LTC_INLINE microfacets microfacets_of(const ltcfit_surface *surface) {
    const ltc_direction view = ltc_view_of(surface);
    microfacets ggx = {.view = view, .alpha_x = surface->alpha_x, .alpha_y = surface->alpha_y};
    const ltc_direction stretched = ggx_stretch(&ggx, view);
    const float length = ggx_length(&ggx, view);
    const float a2 = ltc_squaref(ltc_minf(ltc_minf(ggx.alpha_x, ggx.alpha_y), 1));
    const float s2 = ltc_squaref(1 + sqrtf(view.x * view.x + view.y * view.y));
    ggx.stretched_view =
        (ltc_direction){stretched.x / length, stretched.y / length, stretched.z / length};
    ggx.view_length = length;
    ggx.bound = (1 - a2) * s2 / (s2 + a2 * view.z * view.z);
    return ggx;
}

/* D of the facet whose normal, of any length, is `stretched` before stretching. */
LTC_INLINE float ggx_d_of_stretched(const microfacets *ggx, ltc_direction normal,
                                    ltc_direction stretched) {
    return ltc_squaref(ltc_length2(normal) / ltc_length2(stretched)) *
           (1 / (LTC_PI_F * ggx->alpha_x * ggx->alpha_y));
}

LTC_INLINE float ggx_d(const microfacets *ggx, ltc_direction normal) {
    const ltc_direction stretched = {normal.x * (1 / ggx->alpha_x), normal.y * (1 / ggx->alpha_y),
                                     normal.z};
    return ggx_d_of_stretched(ggx, normal, stretched);
}

/* A visible normal of the stretched surface; ggx_stretch makes it one of the real surface. */
LTC_INLINE ltc_direction ggx_visible(const microfacets *ggx, float u, float v) {
    const ltc_direction view = ggx->stretched_view;
    const float drop = u * (1 + ggx->bound * view.z);
    const float radius = sqrtf(ltc_maxf(drop * (2 - drop), 0));
    return (ltc_direction){view.x + radius * ltc_cos_turns(v), view.y + radius * ltc_sin_turns(v),
                           ltc_maxf((1 + view.z) - drop, 1e-9f)};
}

/* GGX reflection (Walter et al. 2007), by default with height-correlated Smith masking (Heitz
 * 2014).
 *
 * BRDF x cosine = D L.z / (2 (V.z A(L) + L.z A(V))), and mirroring the view
 * in its visible normals gives L the density D / (2 (k V.z + A(V))). */

LTC_INLINE float density_of(const microfacets *ggx, float d) {
    return d * (0.5f / (ggx->bound * ggx->view.z + ggx->view_length));
}

LTC_BATCH_KERNEL(evaluate_unmasked) {
    const microfacets ggx = microfacets_of(surface);
    LTC_EACH(i, batch->count) {
        batch->value[i] = ggx_d(&ggx, ltc_halfway(ggx.view, ltc_light_at(batch, i)));
    }
}

/* Short loops are faster than one long chain of roots and divisions: their turns overlap. */
LTC_SAMPLE_KERNEL(sample_unmasked) {
    const microfacets ggx = microfacets_of(surface);
    LTC_EACH(i, batch->count) {
        ltc_put_light(batch, i, ggx_visible(&ggx, u[i], v[i]));
    }
    LTC_EACH(i, batch->count) {
        const ltc_direction stretched = ltc_light_at(batch, i);
        const ltc_direction normal = ggx_stretch(&ggx, stretched);
        const float d = ggx_d_of_stretched(&ggx, normal, stretched);
        ltc_put_light(batch, i, ltc_reflect(ggx.view, normal));
        batch->value[i] = d;
        batch->density[i] = density_of(&ggx, d);
    }
}

LTC_BATCH_KERNEL(apply_correlated) {
    const microfacets ggx = microfacets_of(surface);
    const float of_light = 2 * ggx.view.z, of_view = 2 * ggx.view_length;
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        const float masking = of_light * ggx_length(&ggx, light) + of_view * light.z;
        const float value = batch->value[i] * light.z / masking;
        batch->value[i] = light.z > 0 ? value : 0;
    }
}

LTC_BATCH_KERNEL(density) {
    const microfacets ggx = microfacets_of(surface);
    LTC_EACH(i, batch->count) {
        const float d = ggx_d(&ggx, ltc_halfway(ggx.view, ltc_light_at(batch, i)));
        batch->density[i] = batch->z[i] > 0 ? density_of(&ggx, d) : 0;
    }
}

static ltc_visibility *const choices[] = {apply_correlated,  ltc_apply_ggx_linear,
                                          ltc_apply_schlick, ltc_apply_karis,
                                          ltc_apply_kelemen, ltc_apply_implicit};

#define MASKED_FUNCTIONS(term, apply)                                                        \
    static void evaluate_##term(const ltcfit_surface *surface, ltcfit_batch *batch) {        \
        evaluate_unmasked(surface, batch);                                                   \
        (apply)(surface, batch);                                                             \
    }                                                                                        \
    static void sample_##term(const ltcfit_surface *surface, const float *u, const float *v, \
                              ltcfit_batch *batch) {                                         \
        sample_unmasked(surface, u, v, batch);                                               \
        (apply)(surface, batch);                                                             \
    }

MASKED_FUNCTIONS(chosen, choices[(int)surface->params[0]])
MASKED_FUNCTIONS(separable, ltc_apply_ggx_separable)
MASKED_FUNCTIONS(correlated, apply_correlated)

const ltc_built_in ltc_model_ggx = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_MIRRORED,
    .model.name = "ggx",
    .model.summary = "GGX with height-correlated Smith masking",
    .model.citation = "Walter et al. 2007; Heitz 2014",
    LTC_CHOICE("visibility", "The masking term", "correlated", "linear", "schlick", "karis",
               "kelemen", "implicit"),
    LTC_MODEL(chosen, density),
    .function = LTC_BRDF_ggx_correlated,
};

const ltc_built_in ltc_model_ggx_separable = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_MIRRORED,
    .model.name = "ggx-separable",
    .model.summary = "GGX with separable Smith masking",
    .model.citation = "Walter et al. 2007",
    LTC_MODEL(separable, density),
    .function = LTC_BRDF_ggx_separable,
};

const ltc_built_in ltc_model_ggx_aniso = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_MIRRORED | LTCFIT_MODEL_ANISOTROPIC,
    .model.name = "ggx-aniso",
    .model.summary = "Anisotropic GGX with height-correlated Smith masking",
    .model.citation = "Heitz 2014",
    LTC_MODEL(correlated, density),
    .function = LTC_BRDF_ggx_anisotropic,
};

/* GGX with the energy that it loses to masking given back in a diffuse lobe (Kulla and Conty 2017):
 * BRDF = GGX + loss(V.z) loss(L.z) / (pi mean loss), where loss = 1 - albedo. */

/* The fit of ggx_loss.h at one roughness. */
typedef struct losses {
    float alpha;
    float series[LTC_LOSS_TERMS];
} losses;

/* The sum of c[k] (2 x - 1)^k. */
LTC_INLINE float polynomial(const float c[LTC_LOSS_TERMS], float x) {
    float sum = c[LTC_LOSS_TERMS - 1];
    LTC_UNROLLED(step, LTC_LOSS_TERMS - 1) {
        sum = c[LTC_LOSS_TERMS - 2 - step] + (2 * x - 1) * sum;
    }
    return sum;
}

LTC_INLINE losses losses_of(const ltcfit_surface *surface) {
    losses l = {.alpha = surface->alpha_x};
    for (int k = 0; k < LTC_LOSS_TERMS; k++)
        l.series[k] = polynomial(ltc_loss_series[k], surface->roughness);
    return l;
}

LTC_INLINE float loss(const losses *l, float z) {
    const float nearness = 1 / (z + l->alpha), t = z * (1 + l->alpha) * nearness;
    return ltc_maxf(ltc_squaref(l->alpha * nearness) * t * polynomial(l->series, t), 0);
}

LTC_INLINE float mean_loss(const ltcfit_surface *surface) {
    const float alpha = surface->alpha_x;
    return alpha * alpha *
           (polynomial(ltc_mean_loss_series[0], surface->roughness) +
            polynomial(ltc_mean_loss_series[1], surface->roughness) * ltc_logf(alpha));
}

LTC_BATCH_KERNEL(add_lost_energy) {
    const losses l = losses_of(surface);
    const float scale = loss(&l, surface->view[2]) / (LTC_PI_F * mean_loss(surface));
    LTC_EACH(i, batch->count) {
        const float z = ltc_maxf(batch->z[i], 0);
        batch->value[i] += scale * loss(&l, z) * z;
    }
}

static void evaluate_both(const ltcfit_surface *surface, ltcfit_batch *batch) {
    evaluate_correlated(surface, batch);
    add_lost_energy(surface, batch);
}

/* The diffuse lobe gets its share of the energy as its share of u. On a smooth surface it gathers
 * near the horizon, so its z is drawn with a density that goes as 1 / (z + offset). */
typedef struct proposal {
    float share, offset, span;
} proposal;

LTC_INLINE proposal proposal_of(const ltcfit_surface *surface) {
    const losses l = losses_of(surface);
    const float offset = 16 * surface->alpha_x;
    return (proposal){ltc_maxf(loss(&l, surface->view[2]), 1e-9f), offset,
                      ltc_logf(1 + 1 / offset)};
}

LTC_BATCH_KERNEL(density_both) {
    const proposal p = proposal_of(surface);
    const float scale = p.share / (2 * LTC_PI_F * p.span);
    density(surface, batch);
    LTC_EACH(i, batch->count) {
        const float mixed = (1 - p.share) * batch->density[i] + scale / (batch->z[i] + p.offset);
        batch->density[i] = batch->z[i] > 0 ? mixed : 0;
    }
}

LTC_SAMPLE_KERNEL(sample_both) {
    const proposal p = proposal_of(surface);
    float specular_u[LTCFIT_BATCH] = {0};
    LTC_EACH(i, batch->count) {
        specular_u[i] = ltc_first_u(u[i], p.share);
    }
    sample_correlated(surface, specular_u, v, batch);
    LTC_EACH(i, batch->count) {
        const float z = p.offset * (ltc_expf((1 - ltc_second_u(u[i], p.share)) * p.span) - 1);
        ltc_replace_light(batch, i, u[i] > 1 - p.share, ltc_direction_at(ltc_minf(z, 1), v[i]));
    }
    evaluate_both(surface, batch);
    density_both(surface, batch);
}

const ltc_built_in ltc_model_ggx_multiscatter = {
    .model.flags = LTCFIT_MODEL_RECIPROCAL | LTCFIT_MODEL_MIRRORED,
    .model.name = "ggx-multiscatter",
    .model.summary = "GGX with its lost energy given back",
    .model.citation = "Kulla and Conty 2017",
    LTC_MODEL(both, density_both),
    .function = LTC_BRDF_ggx_multiscatter,
};

/* Refraction through a GGX surface with separable Smith masking (Walter et al. 2007).
 *
 * `ior` is the index under the surface over that on the view's side, and H lies along V + ior L.
 * Refracting the view through its visible normals gives L the density
 *
 *     2 D V.H / (V.z + A(V)) x ior^2 |L.H| / |V + ior L|^2,
 *
 * and the value is that times G1(L). It leaves out 1 - F, so its integral is the share of the view
 * that can refract; a shader gets (1 - F0) (n - fresnel) by weighing with 1 - F0 and an F90 of 0.
 * Schlick's weight takes the angle in the thinner medium, and so reaches 1 at the critical angle.
 */

/* An index of 1 does not bend light and has no density, so it is held this far away. Near it the
 * lobe's width, about alpha |ior - 1|, is kept to what float directions can resolve. */
#define MIN_CONTRAST 0.01f
#define MIN_WIDTH 1e-5f

/* Past the critical angle only rare facets let light through. For an index under 1, this share of
 * the samples therefore covers the lower hemisphere uniformly. */
#define UNIFORM_SHARE 0.25f

static const ltcfit_param ior = {.name = "ior",
                                 .summary =
                                     "The index of refraction under the surface, over that above",
                                 .standard = 1.5,
                                 .min = 0.25,
                                 .max = 4};

typedef struct glass {
    microfacets ggx;
    float ior;
    float up; /* the sign that turns V + ior L to the upper side */
    float uniform_share;
} glass;

LTC_INLINE glass glass_of(const ltcfit_surface *surface) {
    const float asked = (float)surface->params[0] - 1;
    const float contrast = ltc_maxf(fabsf(asked), MIN_CONTRAST);
    ltcfit_surface held = *surface;
    held.alpha_x = held.alpha_y = ltc_maxf(surface->alpha_x, MIN_WIDTH / contrast);
    glass g = {microfacets_of(&held), 1 + copysignf(contrast, asked), asked < 0 ? 1 : -1,
               asked < 0 ? UNIFORM_SHARE : 0};
    g.ggx.bound = 1;
    return g;
}

/* A facet, and the cosines to it of the view and of the refracted ray. */
typedef struct crossing {
    float d, in, out;
} crossing;

/* D is 0 where no facet refracts the view to this light. */
LTC_INLINE crossing crossing_to(const glass *g, ltc_direction light) {
    const ltc_direction normal = ltc_combine(g->up, g->ggx.view, g->up * g->ior, light);
    const float scale = 1 / sqrtf(ltc_length2(normal)), d = ggx_d(&g->ggx, normal);
    const float in = scale * ltc_inner(normal, g->ggx.view),
                out = -scale * ltc_inner(normal, light);
    return (crossing){ltc_minf(ltc_minf(in, out), normal.z) > 0 ? d : 0, in, out};
}

LTC_INLINE float refracted_density(const glass *g, crossing c) {
    const float scale = 2 * g->ior * g->ior / (g->ggx.view.z + g->ggx.view_length);
    const float density = scale * c.d * c.in * c.out / ltc_squaref(c.in - g->ior * c.out);
    return ltc_maxf(density, 0);
}

LTC_INLINE float value_of(const glass *g, float refracted, ltc_direction light) {
    return light.z < 0 ? refracted * 2 * light.z / (light.z - ggx_length(&g->ggx, light)) : 0;
}

LTC_BATCH_KERNEL(evaluate_glass) {
    const glass g = glass_of(surface);
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_light_at(batch, i);
        batch->value[i] = value_of(&g, refracted_density(&g, crossing_to(&g, light)), light);
    }
}

LTC_BATCH_KERNEL(density_glass) {
    const glass g = glass_of(surface);
    LTC_EACH(i, batch->count) {
        const float refracted = refracted_density(&g, crossing_to(&g, ltc_light_at(batch, i)));
        const float mixed = (1 - g.uniform_share) * refracted + g.uniform_share * (0.5f / LTC_PI_F);
        batch->density[i] = batch->z[i] < 0 ? mixed : 0;
    }
}

/* A ray that is wholly reflected becomes the normal, where the value is 0. */
LTC_SAMPLE_KERNEL(refract) {
    const glass g = glass_of(surface);
    const float thinning = 1 / g.ior;
    LTC_EACH(i, batch->count) {
        const ltc_direction stretched =
            ggx_visible(&g.ggx, ltc_first_u(u[i], g.uniform_share), v[i]);
        const ltc_direction normal = ggx_stretch(&g.ggx, stretched);
        const float scale = 1 / sqrtf(ltc_length2(normal));
        const float in = scale * ltc_inner(normal, g.ggx.view);
        const float out2 = 1 - (1 - in * in) * (thinning * thinning),
                    out = sqrtf(ltc_maxf(out2, 0));
        const ltc_direction bent =
            ltc_combine((in * thinning - out) * scale, normal, -thinning, g.ggx.view);
        const ltc_direction light = {out2 > 0 ? bent.x : 0, out2 > 0 ? bent.y : 0,
                                     out2 > 0 ? bent.z : 1};
        const crossing c = {ggx_d_of_stretched(&g.ggx, normal, stretched), in, out};
        const float refracted = refracted_density(&g, c);
        ltc_put_light(batch, i, light);
        batch->value[i] = value_of(&g, refracted, light);
        batch->density[i] = refracted;
    }
}

LTC_SAMPLE_KERNEL(mix_uniform) {
    (void)surface;
    LTC_EACH(i, batch->count) {
        const ltc_direction light = ltc_direction_at(ltc_second_u(u[i], UNIFORM_SHARE) - 1, v[i]);
        ltc_replace_light(batch, i, u[i] > 1 - UNIFORM_SHARE, light);
    }
}

static void sample_glass(const ltcfit_surface *surface, const float *u, const float *v,
                         ltcfit_batch *batch) {
    refract(surface, u, v, batch);
    if (glass_of(surface).uniform_share > 0) {
        mix_uniform(surface, u, v, batch);
        evaluate_glass(surface, batch);
        density_glass(surface, batch);
    }
}

LTC_BATCH_KERNEL(schlick) {
    const glass g = glass_of(surface);
    LTC_EACH(i, batch->count) {
        const crossing c = crossing_to(&g, ltc_light_at(batch, i));
        batch->schlick[i] = ltc_schlick_weight(ltc_maxf(ltc_minf(c.in, c.out), 0));
    }
}

const ltc_built_in ltc_model_ggx_transmit = {
    .model.flags = LTCFIT_MODEL_TRANSMITS,
    .model.name = "ggx-transmit",
    .model.summary = "Refraction through rough glass",
    .model.citation = "Walter et al. 2007",
    .model.params = &ior,
    .model.param_count = 1,
    LTC_MODEL(glass, density_glass),
    .model.schlick = schlick,
    .function = LTC_BTDF_GGX,
};
