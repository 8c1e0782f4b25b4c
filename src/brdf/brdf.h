/* How the rest of the library asks a BRDF. Every model, even one that can only be evaluated, can be
 * sampled through these calls, and what they write is always finite and >= 0. */
#pragma once

#include "base/common.h"

/* A mirror and a view on the horizon have no density, so points are held just off them. */
#define LTC_MIN_ALPHA 3e-5
#define LTC_MIN_COS_THETA 1e-4

/* The table that samples a model with no sampler of its own; proposal.c explains it. */
#define LTC_PROPOSAL_COLUMNS 128
#define LTC_PROPOSAL_ROWS 48

typedef struct ltc_proposal {
    int columns, rows;             /* no columns until it is built */
    float cosine, sine, side;      /* of the view's azimuth; the sign of z */
    float t[LTC_PROPOSAL_COLUMNS]; /* rising from -1 to 1 */
    float y[LTC_PROPOSAL_ROWS];    /* -|y|, rising from -1 to 0 */
    /* Row after row: the density over t and |y|, and its integral over the rows so far. */
    float density[LTC_PROPOSAL_ROWS * LTC_PROPOSAL_COLUMNS];
    float partial[LTC_PROPOSAL_ROWS * LTC_PROPOSAL_COLUMNS];
    float before[LTC_PROPOSAL_COLUMNS]; /* the share to the left of each column */
    bool lit;                           /* whether any value was above 0 */
    ltcfit_surface surface;             /* for which it was built */
    float width;                        /* in t, of a box as high as the lobe's peak */
} ltc_proposal;

/* The first bad number that a user's model gave. */
typedef struct ltc_fault {
    const char *function, *output; /* NULL while there is none */
    float value, light[3];
    ltcfit_surface surface;
} ltc_fault;

/* A BRDF at one point. It refers to the ltcfit_brdf, and belongs to one thread. It is large, and
 * ltc_closure_init touches only its start, so do not clear or copy it. */
typedef struct ltc_closure {
    const ltcfit_model *model;
    ltcfit_surface surface;
    float side;   /* the sign of z where the lobe is */
    bool trusted; /* built in, so that its numbers go unchecked */
    ltc_fault fault;
    ltc_proposal proposal; /* built at the first need, for a model with no sampler */
} ltc_closure;

static inline bool ltc_is_anisotropic(const ltcfit_brdf *brdf) {
    return brdf->model->flags & LTCFIT_MODEL_ANISOTROPIC;
}

/* Whether shaders weigh the lobe by F0 + (F90 - F0) (1 - V.H)^5. Glass has the weights 1 - F0 and
 * 0 there, so the shape of its lobe is the same for every F0. */
static inline bool ltc_has_fresnel(const ltcfit_brdf *brdf) {
    return !(brdf->model->flags & LTCFIT_MODEL_NO_FRESNEL);
}

/* A user's model as shader text, or NULL. */
static inline const char *ltc_model_shader(const ltcfit_model *model) {
    return model->version > 1 ? model->shader : NULL;
}

static inline bool ltc_has_own_fresnel(const ltcfit_model *model) {
    return model && ltc_model_shader(model) && model->fresnel;
}

/* The model that a label holds, or the built-in one that it names, with the label's parameters.
 * False if there is none. */
bool ltc_brdf_of_label(const ltcfit_brdf_label *label, ltcfit_brdf *brdf);

/* Whether its values come from a simulation, so that the first use takes a good part of a second.
 */
bool ltc_is_simulated(const ltcfit_brdf *brdf);

/* The same BRDF, but for a simulated one a run of its own, so that a check is independent. */
ltcfit_brdf ltc_brdf_to_fit(const ltcfit_brdf *brdf);

/* An isotropic model ignores the point's roughness_y and azimuth. */
ltcfit_surface ltc_surface_at(const ltcfit_brdf *brdf, ltcfit_point point);

typedef struct ltc_brdf_value {
    float value, schlick; /* BRDF x |cosine| with Fresnel 1, and (1 - V.H)^5 */
} ltc_brdf_value;

/* For one unit direction, with no closure. A bad number from a user's model becomes 0. */
ltc_brdf_value ltc_brdf_evaluate(const ltcfit_brdf *brdf, const ltcfit_surface *surface, float x,
                                 float y, float z);

void ltc_closure_init(ltc_closure *closure, const ltcfit_brdf *brdf, ltcfit_point point,
                      ltcfit_isa isa);

/* The same for a closure that is in use. It keeps its adaptive sampler if that still suits the
 * lobe, which saves most of the cost of a walk in small steps. Estimates stay unbiased either way.
 */
void ltc_closure_move(ltc_closure *closure, const ltcfit_brdf *brdf, ltcfit_point point);

/* These match the functions of ltcfit_model. */
void ltc_closure_evaluate(ltc_closure *closure, ltcfit_batch *batch);
void ltc_closure_sample(ltc_closure *closure, const float *u, const float *v, ltcfit_batch *batch);
void ltc_closure_density(ltc_closure *closure, ltcfit_batch *batch);
void ltc_closure_schlick(ltc_closure *closure, ltcfit_batch *batch);

/* Whether samples come from a table of the lobe, for want of the model's own sampler. Their weights
 * then vary more, so draw more; and the first takes some tens of microseconds. */
static inline bool ltc_closure_is_adaptive(const ltc_closure *closure) {
    return !closure->model->sample;
}

/* Ask when done with a closure: the first bad value that the model gave, and its input. */
ltcfit_status ltc_closure_status(const ltc_closure *closure, ltcfit_error *error);

/* The model's parameter of this name, or NULL. */
const ltcfit_param *ltc_model_param(const ltcfit_model *model, const char *name);

/* Writes what a parameter allows, such as "0.25 to 4" or "eon, classic". `size` is at least 1. */
void ltc_param_allowed(const ltcfit_param *param, char *text, size_t size);

/* Tabulates the closure's lobe, with 400 to 6000 evaluations. */
void ltc_proposal_build(ltc_proposal *proposal, ltc_closure *closure);

/* Whether the closure's lobe is so near the tabulated one that the same table samples it well. */
bool ltc_proposal_suits(const ltc_proposal *proposal, const ltc_closure *closure);

/* Writes directions and their density; u picks t, and v under 1/2 picks a y above 0. */
void ltc_proposal_sample(const ltc_proposal *proposal, ltcfit_isa isa, const float *u,
                         const float *v, ltcfit_batch *batch);
void ltc_proposal_density(const ltc_proposal *proposal, ltcfit_isa isa, ltcfit_batch *batch);

/* The functions ltc_brdf_NAME of data/shaders/brdf. A model's choices follow each other. */
/* clang-format off */
#define LTC_BRDF_FUNCTIONS(X)                                                                  \
    X(ggx_correlated) X(ggx_linear) X(ggx_schlick) X(ggx_karis) X(ggx_kelemen) X(ggx_implicit) \
    X(ggx_separable) X(ggx_anisotropic) X(ggx_multiscatter)                                    \
    X(beckmann) X(cook_torrance)                                                               \
    X(ward_bounded) X(ward_classic)                                                            \
    X(blinn_phong_implicit) X(blinn_phong_v_cavity)                                            \
    X(disney_burley) X(disney_frostbite)                                                       \
    X(oren_nayar_eon) X(oren_nayar_classic)                                                    \
    X(charlie) X(charlie_ashikhmin) X(charlie_clamped)
/* clang-format on */
#define LTC_BRDF_CONSTANT(name) LTC_BRDF_##name,

typedef enum ltc_brdf_function {
    LTC_BRDF_NONE,
    LTC_BTDF_GGX, /* ltc_btdf_ggx, which takes the model's parameter as well */
    LTC_BRDF_FUNCTIONS(LTC_BRDF_CONSTANT)
} ltc_brdf_function;

/* A built-in model's shader text is a function that the library also runs. */
typedef struct ltc_built_in {
    ltcfit_model model;
    ltc_brdf_function function;            /* that of its first choice */
    const struct ltc_built_in *second_run; /* of a simulated model, which has no function */
} ltc_built_in;

/* LTC_BRDF_NONE for a user's model, or for no model. */
ltc_brdf_function ltc_function_of(const ltcfit_brdf *brdf);

extern const ltc_built_in ltc_model_ggx, ltc_model_ggx_aniso, ltc_model_ggx_separable,
    ltc_model_ggx_multiscatter, ltc_model_ggx_transmit, ltc_model_beckmann, ltc_model_cook_torrance,
    ltc_model_ward, ltc_model_blinn_phong, ltc_model_disney_diffuse, ltc_model_oren_nayar,
    ltc_model_charlie, ltc_model_sheen_volume, ltc_model_sheen_volume_fitted;

bool ltc_model_is_built_in(const ltcfit_model *model);

/* Is the descriptor of this version, and whole? */
ltcfit_status ltc_model_verify(const ltcfit_model *model, ltcfit_error *error);

/* Is every parameter within its range? */
ltcfit_status ltc_params_verify(const ltcfit_brdf *brdf, ltcfit_error *error);

/* Names a model's input, for a message. */
void ltc_describe_input(const ltcfit_surface *surface, const float light[3], char *text,
                        size_t size);
