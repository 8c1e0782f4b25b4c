/* libltcfit: fit, store, check and shade with Linearly Transformed Cosines (Heitz et al. 2016).
 *
 * The normal is +z. Matrices are nine numbers by rows and act on column vectors. W maps shading
 * space to cosine space and M is its inverse. alpha = roughness^2.
 *
 * The library never prints or exits, and any thread may call it. A function that can fail returns
 * a status and, if `error` is not NULL, writes a sentence that names the cause. */
#ifndef LTCFIT_H
#define LTCFIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(LTCFIT_BUILDING)
#define LTCFIT_API __declspec(dllexport)
#elif defined(_WIN32)
#define LTCFIT_API
#else
#define LTCFIT_API __attribute__((visibility("default")))
#endif

/* ---- Errors and running ---------------------------------------------------------------------- */

typedef enum ltcfit_status {
    LTCFIT_OK,
    LTCFIT_BAD_CALL,  /* a wrong argument, or a request that cannot be met */
    LTCFIT_BAD_FILE,  /* a file that cannot be read, understood or written */
    LTCFIT_BAD_MODEL, /* a BRDF broke its contract */
    LTCFIT_NO_MEMORY,
    LTCFIT_CANCELLED
} ltcfit_status;

typedef struct ltcfit_error {
    char message[1024];
} ltcfit_error;

typedef enum ltcfit_isa {
    LTCFIT_ISA_BEST,
    LTCFIT_ISA_BASELINE, /* SSE2 on x86-64, NEON on 64-bit Arm */
    LTCFIT_ISA_AVX2,
    LTCFIT_ISA_AVX512
} ltcfit_isa;

/* How to run a long job. Results do not depend on it. Zeroes, or a NULL pointer, are the default.
 */
typedef struct ltcfit_runtime {
    int threads;    /* 0 uses every core */
    ltcfit_isa isa; /* the highest instruction set to use */
    /* Called on the caller's thread with the share that is done. Return false to cancel. */
    bool (*progress)(void *user, double done);
    void *user;
} ltcfit_runtime;

LTCFIT_API const char *ltcfit_version(void);

/* The instruction set that runs on this processor when `limit` is asked for. */
LTCFIT_API ltcfit_isa ltcfit_isa_in_use(ltcfit_isa limit);

/* ---- BRDFs ----------------------------------------------------------------------------------- */

#define LTCFIT_MODEL_VERSION 1
#define LTCFIT_MAX_PARAMS 8
#define LTCFIT_BATCH 256 /* the most directions that a model gets in one call */

/* A material and a view, in the surface's tangent frame. */
typedef struct ltcfit_surface {
    float view[3];   /* unit, towards the eye, z > 0; y is 0 unless the model is anisotropic */
    float roughness; /* sqrt(alpha_x), above 0 */
    float alpha_x, alpha_y;
    const double *params; /* in the order of the model's parameters */
    ltcfit_isa isa;       /* what the model may use; never LTCFIT_ISA_BEST */
} ltcfit_surface;

/* Unit directions towards the light, with what a model says about each. */
typedef struct ltcfit_batch {
    float x[LTCFIT_BATCH], y[LTCFIT_BATCH], z[LTCFIT_BATCH];
    float value[LTCFIT_BATCH];   /* BRDF x |cosine| with Fresnel 1; finite and >= 0 */
    float density[LTCFIT_BATCH]; /* of the model's sampler, per unit solid angle */
    float schlick[LTCFIT_BATCH]; /* (1 - V.H)^5 */
    size_t count;
    char padding[64 - sizeof(size_t)]; /* keeps an array of batches on cache lines */
} ltcfit_batch;

typedef struct ltcfit_param {
    const char *name, *summary;
    double standard, min, max;
    const char *const *choices; /* if set, a NULL-terminated list; the value is an index into it */
} ltcfit_param;

enum {
    LTCFIT_MODEL_ANISOTROPIC = 1, /* depends on alpha_y and the view's azimuth */
    LTCFIT_MODEL_TRANSMITS = 2,   /* the lobe lies under the surface */
    LTCFIT_MODEL_RECIPROCAL = 4
};

/* A BRDF model. Only `version`, `name` and `evaluate` are required. Functions may be called from
 * several threads at once. Unless it is anisotropic, a model is symmetric in y. */
typedef struct ltcfit_model {
    uint32_t version; /* LTCFIT_MODEL_VERSION */
    uint32_t flags;
    const char *name, *summary, *citation;
    const ltcfit_param *params;
    size_t param_count;
    /* Reads x, y, z and writes value. */
    void (*evaluate)(const ltcfit_surface *surface, ltcfit_batch *batch);
    /* Maps each (u, v) of the unit square to x, y, z, and writes their value and density. A
     * rejected sample has value 0. The smoother the map, the better the fit. */
    void (*sample)(const ltcfit_surface *surface, const float *u, const float *v,
                   ltcfit_batch *batch);
    /* Reads x, y, z and writes density. Required with `sample`. */
    void (*density)(const ltcfit_surface *surface, ltcfit_batch *batch);
    /* Reads x, y, z and writes schlick. Without it, H is halfway between the view and the light. */
    void (*schlick)(const ltcfit_surface *surface, ltcfit_batch *batch);
} ltcfit_model;

/* A model with values for its parameters. */
typedef struct ltcfit_brdf {
    const ltcfit_model *model;
    double params[LTCFIT_MAX_PARAMS];
} ltcfit_brdf;

/* A BRDF as text, which a table can carry without the model's code. */
typedef struct ltcfit_brdf_label {
    char name[128];
    int param_count;
    struct {
        char name[48], value[48];
    } params[LTCFIT_MAX_PARAMS];
    bool transmits;
} ltcfit_brdf_label;

/* The built-in models, then NULL. */
LTCFIT_API const ltcfit_model *ltcfit_model_at(size_t index);
LTCFIT_API ltcfit_status ltcfit_model_find(const char *name, const ltcfit_model **model,
                                           ltcfit_error *error);

/* The model with its default parameters. */
LTCFIT_API ltcfit_brdf ltcfit_brdf_of(const ltcfit_model *model);
LTCFIT_API ltcfit_status ltcfit_brdf_set(ltcfit_brdf *brdf, const char *name, const char *value,
                                         ltcfit_error *error);
LTCFIT_API ltcfit_brdf_label ltcfit_brdf_label_of(const ltcfit_brdf *brdf);

#include "brdf/public.h"

/* ---- Tables ---------------------------------------------------------------------------------- */

#define LTCFIT_MAX_AXES 4
#define LTCFIT_MAX_LOBES 2
#define LTCFIT_MIN_SIDE 2
#define LTCFIT_MAX_SIDE 1024
#define LTCFIT_MAX_CELLS (1024 * 1024)

/* Where a table is read. The view is (sin theta cos azimuth, sin theta sin azimuth, cos theta). */
typedef struct ltcfit_point {
    double roughness, cos_theta;
    double roughness_y, azimuth; /* only anisotropic models and tables read these */
} ltcfit_point;

/* What runs from 0 to 1 along an axis. Texel i of n holds the coordinate i / (n - 1). */
typedef enum ltcfit_axis_kind {
    LTCFIT_AXIS_ROUGHNESS,
    LTCFIT_AXIS_ALPHA,
    LTCFIT_AXIS_ROUGHNESS_FLOORED, /* max(roughness, 0.02), as Godot reads it */
    LTCFIT_AXIS_SQRT_ONE_MINUS_COS,
    LTCFIT_AXIS_THETA,
    LTCFIT_AXIS_THETA_APPROXIMATE, /* Godot's approximation of theta / (pi / 2) */
    LTCFIT_AXIS_COS_THETA,
    LTCFIT_AXIS_ALPHA_RATIO,     /* the smaller alpha over the larger */
    LTCFIT_AXIS_ROUGHNESS_RATIO, /* its square root */
    LTCFIT_AXIS_AZIMUTH,         /* over the first quadrant, from the rougher direction */
    LTCFIT_AXIS_KINDS
} ltcfit_axis_kind;

typedef struct ltcfit_axis {
    ltcfit_axis_kind kind;
    int size;
} ltcfit_axis;

/* Two axes (a roughness and a view angle) or four (with a ratio and the azimuth), in any order.
 * The first varies fastest in memory and is a texture's width. */
typedef struct ltcfit_grid {
    int axis_count;
    ltcfit_axis axes[LTCFIT_MAX_AXES];
} ltcfit_grid;

/* Which entry of the stored matrix is scaled to 1. */
typedef enum ltcfit_unit {
    LTCFIT_UNIT_YY,
    LTCFIT_UNIT_XX,
    LTCFIT_UNIT_ZZ,
    LTCFIT_UNIT_NONE
} ltcfit_unit;

/* The form in which matrices are stored, and so filtered. Zeroes are the reference's form. */
typedef struct ltcfit_form {
    bool stores_m; /* M, which the shader inverts, and not W */
    ltcfit_unit unit;
    bool tangent_frame; /* four axes only: x is the rougher direction, not the view's azimuth */
} ltcfit_form;

typedef struct ltcfit_lobe {
    float matrix[9];
    float magnitude; /* this lobe's share of the integral of f */
    float fresnel;   /* its share of the integral of f (1 - V.H)^5 */
} ltcfit_lobe;

#define LTCFIT_COEFFICIENTS 273

/* One lobe as a formula in roughness and cos theta; docs/closed-form.md defines it. */
typedef struct ltcfit_closed_form {
    float coefficients[LTCFIT_COEFFICIENTS];
    bool transmits;
} ltcfit_closed_form;

typedef struct ltcfit_table {
    ltcfit_grid grid;
    ltcfit_form form;
    int lobe_count;
    ltcfit_lobe *lobes; /* lobe k of cell c is lobes[c * lobe_count + k], in `form` */
    bool has_magnitude, has_fresnel;
    float *sphere;          /* the sphere channel that the files held, a value a cell, or NULL */
    ltcfit_brdf_label brdf; /* the name is empty where the files do not say */
    /* If not NULL, a lookup evaluates this, and `lobes` only holds its values on the grid. */
    ltcfit_closed_form *closed_form;
} ltcfit_table;

/* The name of an axis kind, or NULL past the last. */
LTCFIT_API const char *ltcfit_axis_name(size_t kind);
LTCFIT_API size_t ltcfit_grid_cells(const ltcfit_grid *grid);
LTCFIT_API ltcfit_point ltcfit_grid_point(const ltcfit_grid *grid, size_t cell);

/* Makes a table of zeroes, to be released with ltcfit_table_free. */
LTCFIT_API ltcfit_status ltcfit_table_create(const ltcfit_grid *grid, ltcfit_form form,
                                             int lobe_count, ltcfit_table **table,
                                             ltcfit_error *error);
LTCFIT_API void ltcfit_table_free(ltcfit_table *table);

/* Reads a table as a shader does: the stored entries are filtered linearly on every axis. Writes
 * `lobe_count` lobes whose matrix is W. With four axes W acts in the tangent frame; with two, in
 * the frame where the view is (sin theta, 0, cos theta). */
LTCFIT_API void ltcfit_table_lookup(const ltcfit_table *table, ltcfit_point point,
                                    ltcfit_lobe *lobes);

/* ---- Fitting --------------------------------------------------------------------------------- */

typedef enum ltcfit_objective {
    LTCFIT_OBJECTIVE_L1,   /* every entry free, least absolute error, refined for the filter */
    LTCFIT_OBJECTIVE_PAPER /* the published method */
} ltcfit_objective;

typedef struct ltcfit_fit_options {
    ltcfit_grid grid; /* no axes: 64 x 64 on the reference's axes */
    ltcfit_form form;
    int lobe_count; /* 0 means 1 */
    ltcfit_objective objective;
    bool full_precision; /* the table will not be stored in halves, so do not round it for them */
    bool unrefined; /* keep each cell's own best lobe, whatever filtering makes of it */
} ltcfit_fit_options;

/* Fits a table, to be released with ltcfit_table_free. `options` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_fit(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                                    const ltcfit_runtime *runtime, ltcfit_table **table,
                                    ltcfit_error *error);

/* Fits a table that has a closed form, and so needs no texture. The BRDF must be isotropic. */
LTCFIT_API ltcfit_status ltcfit_fit_closed_form(const ltcfit_brdf *brdf,
                                                const ltcfit_runtime *runtime, ltcfit_table **table,
                                                ltcfit_error *error);

#include "store/public.h"

#include "light/public.h"

#include "shader/public.h"

#include "check/public.h"

#include "report/public.h"

#ifdef __cplusplus
}
#endif

#endif
