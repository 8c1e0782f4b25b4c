/* Lambert's cosine as a model, so that its ground truth comes from the same estimator. */
#include "base/vmath.h"
#include "light/truth.h"

LTC_KERNEL(evaluate, surface->isa, (const ltcfit_surface *surface, ltcfit_batch *batch),
           (surface, batch)) {
    (void)surface;
    LTC_EACH(i, batch->count) {
        batch->value[i] = batch->density[i] = ltc_maxf(batch->z[i], 0) * (1 / LTC_PI_F);
    }
}

/* A uniform point of the disk, lifted to the hemisphere. */
LTC_KERNEL(sample, surface->isa,
           (const ltcfit_surface *surface, const float *u, const float *v, ltcfit_batch *batch),
           (surface, u, v, batch)) {
    LTC_EACH(i, batch->count) {
        batch->x[i] = sqrtf(u[i]) * ltc_cos_turns(v[i]);
        batch->y[i] = sqrtf(u[i]) * ltc_sin_turns(v[i]);
        batch->z[i] = sqrtf(1 - u[i]);
    }
    evaluate_body(surface, batch);
}

const ltcfit_model ltc_model_cosine = {.version = LTCFIT_MODEL_VERSION,
                                       .name = "cosine",
                                       .evaluate = evaluate,
                                       .sample = sample,
                                       .density = evaluate};
