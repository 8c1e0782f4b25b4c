/* BRDFs: the built-in models, and your own. */

#define LTCFIT_MODEL_VERSION 2
#define LTCFIT_MAX_PARAMS 8
#define LTCFIT_BATCH 256 /* the most directions that a model gets in one call */

/* A material and a view, in the surface's tangent frame. */
typedef struct ltcfit_surface {
    float view[3];   /* unit, towards the eye, z > 0; y is 0 unless the model is anisotropic */
    float roughness; /* sqrt(alpha_x), above 0 */
    float alpha_x, alpha_y;
    const double *params;             /* in the order of the model's parameters */
    ltcfit_isa isa;                   /* what the model may use; never LTCFIT_ISA_BEST */
    const struct ltcfit_model *model; /* the descriptor, which may start a larger struct */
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
    LTCFIT_MODEL_RECIPROCAL = 4,
    LTCFIT_MODEL_NO_FRESNEL = 8, /* a plain colour scales it, as for diffuse and sheen */
    LTCFIT_MODEL_MIRRORED = 16,  /* its highlight tends to the mirror direction as it gets smooth */
    LTCFIT_MODEL_GAUSSIAN = 32,  /* and falls off like Beckmann's, where GGX has long tails */
    LTCFIT_MODEL_HELD = 64       /* its shader text is called with at least this roughness: */
};
#define LTCFIT_HELD_ROUGHNESS 0.04f /* where 1 + (alpha^2 - 1) H.z^2 is 20 roundings above 0 */

/* A BRDF model. Only `version`, `name` and `evaluate` are required. Functions may be called from
 * several threads at once. A model is symmetric in y, and an anisotropic one in x as well. */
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
    /* The same BRDF in GLSL, for the shaders that ltcfit writes. It defines
     * `float brdf(vec3 view, vec3 light, float roughness)`, with a `vec2 roughness` if it is
     * anisotropic, and then a float for each parameter. It may define helpers, and
     * `vec3 fresnel(float v_dot_h, vec3 f0, vec3 f90)`.
     * A descriptor of version 1 ends before this field. */
    const char *shader;
    /* The mean of the channels of that `fresnel`, with F90 = 1 and an F0 of 1 or 0.04. With it,
     * the library's shading and ground truth have that term, taken as linear in F0 between the two.
     */
    float (*fresnel)(const struct ltcfit_model *model, float v_dot_h, float f0);
} ltcfit_model;

/* A model with values for its parameters. */
typedef struct ltcfit_brdf {
    const ltcfit_model *model;
    double params[LTCFIT_MAX_PARAMS];
} ltcfit_brdf;

/* The values of a BRDF's parameter at the coordinates 0, 1/2 and 1. The coordinate of x is
 * a / (a + b), with a = (x - low) / (middle - low) and b = (high - x) / (high - middle). */
typedef struct ltcfit_span {
    char name[48];
    double low, middle, high;
} ltcfit_span;

/* A BRDF as text, which a table can carry without the model's code. */
typedef struct ltcfit_brdf_label {
    char name[128];
    int param_count;
    struct {
        char name[48], value[48];
    } params[LTCFIT_MAX_PARAMS];
    bool transmits;
    char role[48]; /* names the table in its set, as "coat" does; if empty, `name` does that */
    /* Files hold a table that varies a parameter as one table after another, its layers. Only these
     * have a span, and a count that is not 0. */
    ltcfit_span span;
    int layer, layer_count;
    /* A user's model that has shader text, or NULL. It must last while the label is used. No file
     * records it, so set it in a loaded table for its shaders to have the BRDF. */
    const ltcfit_model *model;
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

/* Checks the descriptor and the parameters, and that a user's model has light, is symmetric, and
 * samples its density, which takes some milliseconds. Fitting and checking do this themselves;
 * ltcfit_ground_truth does not.
 */
LTCFIT_API ltcfit_status ltcfit_brdf_verify(const ltcfit_brdf *brdf, ltcfit_error *error);

/* A plug-in is a shared library that defines this descriptor. */
#ifdef _WIN32
extern __declspec(dllexport) const ltcfit_model ltcfit_plugin_model;
#else
extern LTCFIT_API const ltcfit_model ltcfit_plugin_model;
#endif

typedef struct ltcfit_plugin {
    const ltcfit_model *model; /* valid until the plug-in is closed */
    void *library;
} ltcfit_plugin;

/* Loads a plug-in, which runs its code, and checks its descriptor. A bare file name is looked for
 * in the current folder only. Nothing else in the library loads code. */
LTCFIT_API ltcfit_status ltcfit_plugin_open(const char *path, ltcfit_plugin *plugin,
                                            ltcfit_error *error);
LTCFIT_API void ltcfit_plugin_close(ltcfit_plugin *plugin);
