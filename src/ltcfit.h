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

/* The model's parameter of this name, or NULL. */
LTCFIT_API const ltcfit_param *ltcfit_model_param(const ltcfit_model *model, const char *name);

/* Writes what a parameter allows, such as "0.25 to 4" or "eon, classic". `size` is at least 1. */
LTCFIT_API void ltcfit_param_allowed(const ltcfit_param *param, char *text, size_t size);

/* Checks the descriptor and the parameters, and tests a user's sampler against its density, which
 * takes some milliseconds. Fitting and checking do this themselves; ltcfit_ground_truth does not.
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
    bool unrefined;      /* keep each cell's own best lobe, whatever filtering makes of it */
} ltcfit_fit_options;

/* Fits a table, to be released with ltcfit_table_free. `options` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_fit(const ltcfit_brdf *brdf, const ltcfit_fit_options *options,
                                    const ltcfit_runtime *runtime, ltcfit_table **table,
                                    ltcfit_error *error);

/* Fits a table that has a closed form, and so needs no texture. The BRDF must be isotropic. */
LTCFIT_API ltcfit_status ltcfit_fit_closed_form(const ltcfit_brdf *brdf,
                                                const ltcfit_runtime *runtime, ltcfit_table **table,
                                                ltcfit_error *error);

/* ---- Files ----------------------------------------------------------------------------------- */

/* How a number is stored. */
typedef enum ltcfit_encoding {
    LTCFIT_ENCODING_HALF,
    LTCFIT_ENCODING_FLOAT,
    LTCFIT_ENCODING_UNORM16, /* with a scale and a bias for each channel */
    LTCFIT_ENCODING_UNORM8,
    LTCFIT_ENCODINGS
} ltcfit_encoding;

/* The kind of file that holds the numbers. */
typedef enum ltcfit_format {
    LTCFIT_FORMAT_DDS,   /* with the 128-byte header, wherever that can describe the texture */
    LTCFIT_FORMAT_DDS10, /* always with the 148-byte DX10 header */
    LTCFIT_FORMAT_KTX2,
    LTCFIT_FORMAT_EXR,
    LTCFIT_FORMAT_PNG,
    LTCFIT_FORMAT_RAW,
    LTCFIT_FORMAT_NPY,
    LTCFIT_FORMAT_CSV,
    LTCFIT_FORMAT_JSON,
    LTCFIT_FORMAT_OCTAVE,
    LTCFIT_FORMAT_H,
    LTCFIT_FORMAT_C,
    LTCFIT_FORMAT_CS,
    LTCFIT_FORMAT_JS,
    LTCFIT_FORMAT_RUST,
    LTCFIT_FORMATS
} ltcfit_format;

/* The name that users type, or a line that describes it; NULL past the last. */
LTCFIT_API const char *ltcfit_encoding_name(size_t encoding);
LTCFIT_API const char *ltcfit_format_name(size_t format);
LTCFIT_API const char *ltcfit_format_summary(size_t format);

/* Writes a file, making its folder if need be. An earlier file is replaced in one step, so it stays
 * whole if this fails. Paths are UTF-8, here and throughout the library. */
LTCFIT_API ltcfit_status ltcfit_write_file(const char *path, const void *bytes, size_t size,
                                           ltcfit_error *error);

/* ---- Layouts: how a table lies in textures --------------------------------------------------- */

#define LTCFIT_MAX_TEXTURES 3 /* of one lobe of one table */
#define LTCFIT_MAX_TABLES 16  /* in one set of files */

/* What a texture's channel holds. The first nine are the entries of the stored matrix, by rows. An
 * entry that no channel holds is 1 on the diagonal and 0 off it. */
typedef enum ltcfit_channel {
    LTCFIT_CHANNEL_XX,
    LTCFIT_CHANNEL_XY,
    LTCFIT_CHANNEL_XZ,
    LTCFIT_CHANNEL_YX,
    LTCFIT_CHANNEL_YY,
    LTCFIT_CHANNEL_YZ,
    LTCFIT_CHANNEL_ZX,
    LTCFIT_CHANNEL_ZY,
    LTCFIT_CHANNEL_ZZ,
    LTCFIT_CHANNEL_MAGNITUDE,
    LTCFIT_CHANNEL_FRESNEL,
    LTCFIT_CHANNEL_SPHERE, /* a table of its own: u = (F.z / |F| + 1) / 2, v = |F| */
    LTCFIT_CHANNEL_ZERO,
    LTCFIT_CHANNEL_KINDS
} ltcfit_channel;

/* Texture t of lobe k of table b is tile (b * lobe_count + k) * texture_count + t. */
typedef enum ltcfit_binding {
    LTCFIT_BINDING_SEPARATE, /* a sampler for each t and k; of several tables, b is the layer */
    LTCFIT_BINDING_ARRAY,    /* one array texture with a layer for each tile */
    LTCFIT_BINDING_ATLAS     /* one 2D texture; tile i starts at row i * height */
} ltcfit_binding;

/* What a shader does with the part of a light that is under the cosine's horizon. */
typedef enum ltcfit_horizon {
    LTCFIT_HORIZON_CLIP,   /* clips the polygon */
    LTCFIT_HORIZON_SPHERE, /* multiplies |F| by the sphere channel */
    LTCFIT_HORIZON_RATIO   /* max(0, (|F|^2 + F.z) / (|F| + 1)) */
} ltcfit_horizon;

typedef struct ltcfit_texture {
    int channel_count; /* 1 to 4 */
    ltcfit_channel channels[4];
    float scale[4], offset[4]; /* UNORM encodings only: value = offset + scale * sample */
} ltcfit_texture;

/* Axis 0 is a texture's width and axis 1 its height. With four axes the textures are 3D and
 * separate, and slice i2 + size2 * i3 holds texel i2 of axis 2 and i3 of axis 3. */
typedef struct ltcfit_layout {
    ltcfit_grid grid;
    ltcfit_form form;
    int texture_count;
    ltcfit_texture textures[LTCFIT_MAX_TEXTURES];
    ltcfit_encoding encoding;
    ltcfit_binding binding;
    ltcfit_horizon horizon;
    int lobe_count, table_count; /* each at least 1 */
} ltcfit_layout;

/* The name of each value, or NULL past the last. */
LTCFIT_API const char *ltcfit_channel_name(size_t channel);
LTCFIT_API const char *ltcfit_binding_name(size_t binding);
LTCFIT_API const char *ltcfit_horizon_name(size_t horizon);
LTCFIT_API const char *ltcfit_unit_name(size_t unit);

/* The usual textures for a grid and a form, in halves. */
LTCFIT_API ltcfit_layout ltcfit_layout_for(const ltcfit_grid *grid, ltcfit_form form);

/* Pads the textures with zeroes to as many channels as an array or an atlas needs. */
LTCFIT_API void ltcfit_layout_bind(ltcfit_layout *layout, ltcfit_binding binding);

/* Whether some texture holds the channel, and if so where. `texture` and `index` may be NULL. */
LTCFIT_API bool ltcfit_layout_find(const ltcfit_layout *layout, ltcfit_channel channel,
                                   int *texture, int *index);

/* ---- Targets --------------------------------------------------------------------------------- */

/* What one engine expects. */
typedef struct ltcfit_target {
    const char *name, *summary;
    const char *advice; /* a few lines on where its files go, or NULL if it has none */
    ltcfit_layout layout;
} ltcfit_target;

/* The targets, then NULL. The first is the reference. */
LTCFIT_API const ltcfit_target *ltcfit_target_at(size_t index);
LTCFIT_API ltcfit_status ltcfit_target_find(const char *name, const ltcfit_target **target,
                                            ltcfit_error *error);

/* ---- Writing and reading --------------------------------------------------------------------- */

typedef struct ltcfit_names {
    char **items;
    size_t count;
} ltcfit_names;

/* Zeroes write DDS files and a C header in the usual layout for the table. */
typedef struct ltcfit_store_options {
    const ltcfit_target *target;
    /* With no textures, the target's, or else the usual one. The tables decide its grid's sizes,
     * its counts of lobes and tables, and its UNORM mapping. */
    ltcfit_layout layout;
    /* A bit, 1 << format, for each; 0 writes the target's own files. A format that lacks the
     * layout's encoding takes its own usual one, unless `exact_encoding` is set. */
    uint32_t formats;
    bool exact_encoding;
    bool closed_form;    /* write the tables' closed forms as C and all shaders, and no texture */
    bool zstd;           /* compress KTX2 files */
    bool hlsl, wgsl;     /* besides the GLSL and the manifest, which are always written */
    const char *prefix;  /* of identifiers; NULL means "ltc" */
    const char *command; /* recorded in the files that can hold text; may be NULL */
    bool preview;        /* also draw the channels to a picture */
    bool force;          /* write over files that no earlier run wrote */
    ltcfit_names inputs; /* paths that are never written over or removed */
} ltcfit_store_options;

typedef struct ltcfit_stored {
    ltcfit_layout layout; /* as written */
    ltcfit_names files;   /* their names within the folder */
    ltcfit_names notes;   /* sentences for the user, such as what the encoding changed */
    const char *advice;   /* the target's, if its own files were written; else NULL */
} ltcfit_stored;

/* Refuses options that ltcfit_store would refuse for any table in `options->layout`, so that a
 * wrong request fails before a long fit. */
LTCFIT_API ltcfit_status ltcfit_store_verify(const ltcfit_store_options *options,
                                             ltcfit_error *error);

/* Writes tables of one grid, form and lobe count into a folder, replacing the table that an earlier
 * run left there. On failure the folder is as it was. `options` and `stored` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_store(const ltcfit_table *const *tables, size_t count,
                                      const ltcfit_store_options *options, const char *folder,
                                      ltcfit_stored *stored, ltcfit_error *error);
LTCFIT_API void ltcfit_stored_free(ltcfit_stored *stored);

typedef struct ltcfit_load_options {
    const ltcfit_target *from; /* read the files as this target's, whatever they say */
    const char *brdf;          /* of several tables, the one with this name; or NULL */
    size_t index;              /* without a name, the table to read */
    /* Read a folder whose numbers do not match their checksum, and set `changed` in place of
     * refusing it. */
    bool accept_changed;
} ltcfit_load_options;

typedef struct ltcfit_loaded {
    ltcfit_table *table;
    ltcfit_layout layout; /* for a closed form, the usual one for its values on the grid */
    /* Whether the files or `from` gave the layout. If not, it is a guess from their shape. */
    bool described;
    const char *changed;          /* one of `files` that has not the manifest's numbers, or NULL */
    const ltcfit_target *target;  /* NULL for a layout of the user's own */
    ltcfit_names files;           /* the paths that were read, then any others that were named */
    ltcfit_names brdfs;           /* of every table in the files, where they say */
    ltcfit_names notes;           /* sentences for the user, such as which files have been edited */
    struct ltcfit_texels *texels; /* the numbers as the files hold them */
} ltcfit_loaded;

/* Reads a folder, or the files of one table. `options` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_load(const char *const *paths, size_t count,
                                     const ltcfit_load_options *options, ltcfit_loaded *loaded,
                                     ltcfit_error *error);
LTCFIT_API void ltcfit_loaded_free(ltcfit_loaded *loaded);

/* The table on another grid and in another form. Numbers stay as they are where both agree, and
 * only then is a closed form kept.  */
LTCFIT_API ltcfit_status ltcfit_table_convert(const ltcfit_table *table, const ltcfit_grid *grid,
                                              ltcfit_form form, ltcfit_table **converted,
                                              ltcfit_error *error);

/* ---- Lights ---------------------------------------------------------------------------------- */

#define LTCFIT_MAX_VERTICES 4096
#define LTCFIT_MAX_PICTURE_SIDE 8192

typedef struct ltcfit_vec3 {
    double x, y, z;
} ltcfit_vec3;

/* An RGB picture with its prefiltered pyramid. */
typedef struct ltcfit_pyramid ltcfit_pyramid;

typedef enum ltcfit_shape {
    LTCFIT_SHAPE_RECT,    /* center + a u + b v, with |a|, |b| <= 1 */
    LTCFIT_SHAPE_DISK,    /* the same with a^2 + b^2 <= 1, so any ellipse */
    LTCFIT_SHAPE_SPHERE,  /* center and radius */
    LTCFIT_SHAPE_TUBE,    /* a cylinder of this radius from center - u to center + u, flat-ended */
    LTCFIT_SHAPE_POLYGON, /* vertices in one plane, convex or not, with no edges that cross */
    LTCFIT_SHAPES
} ltcfit_shape;

/* A light of radiance 1, in the tangent frame with the shading point at the origin. Spheres and
 * tubes shine outwards, so a point inside one gets nothing. */
typedef struct ltcfit_light {
    ltcfit_shape shape;
    ltcfit_vec3 center, u, v;
    double radius;
    const ltcfit_vec3 *vertices;
    size_t vertex_count;
    /* A flat light shines only along u x v, or to where its vertices run counter-clockwise. */
    bool one_sided;
    bool capless; /* a tube's ends are dark */
    /* A rectangle's radiance, or NULL. The point (a, b) shows ((a + 1) / 2, (b + 1) / 2). */
    const ltcfit_pyramid *texture;
} ltcfit_light;

/* How a light is integrated. Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_integrator {
    ltcfit_horizon horizon;
    bool ignore_surface; /* do not first cut off the part of the light behind the surface */
    /* The table that the lobe comes from, or NULL; ltcfit_shade sets it. If its BRDF transmits, the
     * part under the surface is the one kept. Its sphere channel, if any, is read in place of the
     * closed form. */
    const ltcfit_table *table;
} ltcfit_integrator;

/* Reflected light in RGB; the channels differ only under a texture. A shader weighs the two parts
 * as F0 value + (F90 - F0) fresnel. */
typedef struct ltcfit_response {
    double value[3];   /* the integral of f over the light */
    double fresnel[3]; /* that of f (1 - V.H)^5 */
} ltcfit_response;

/* The name of a shape, or NULL past the last. */
LTCFIT_API const char *ltcfit_shape_name(size_t shape);

/* Refuses a light with a number that is not finite, a negative radius, or a polygon that is not
 * flat, crosses itself, or has under 3 or over LTCFIT_MAX_VERTICES vertices. */
LTCFIT_API ltcfit_status ltcfit_light_verify(const ltcfit_light *light, ltcfit_error *error);

/* The share of the lobe W that the light covers, from 0 to 1. The texture is not read. */
LTCFIT_API double ltcfit_form_factor(const float w[9], const ltcfit_light *light,
                                     const ltcfit_integrator *integrator);

/* The integral of L / pi over the light's directions L above the surface. Its z is the integral of
 * cosine / pi, and it points to where the light comes from on average. The texture is not read. */
LTCFIT_API ltcfit_vec3 ltcfit_vector_form_factor(const ltcfit_light *light);

/* What a white Lambertian surface reflects; `fresnel` is 0. */
LTCFIT_API ltcfit_response ltcfit_shade_lambert(const ltcfit_light *light);

/* Looks up the table and sums its lobes. A two-axis table ignores the point's azimuth, so give the
 * light in the frame where the view is (sin theta, 0, cos theta). */
LTCFIT_API ltcfit_response ltcfit_shade(const ltcfit_table *table, ltcfit_point point,
                                        const ltcfit_light *light,
                                        const ltcfit_integrator *integrator);

/* For comparison, what engines do without a table: isotropic GGX at one point of the light, with a
 * widened lobe and a cosine that wraps round the horizon. The view's azimuth is taken as 0. */
LTCFIT_API ltcfit_response ltcfit_shade_representative(ltcfit_point point,
                                                       const ltcfit_light *light);

/* The sphere channel: a cap's cosine integral above the horizon over pi `length`, where z is the
 * cosine of its axis and `length` = |F| is the squared sine of its half-angle. Texel (i, j) of an
 * S x T table holds z = 2 i / (S - 1) - 1 and length = j / (T - 1). */
LTCFIT_API double ltcfit_sphere_channel(double z, double length);

/* Copies rows of linear RGB, with t = 0 first, and prefilters them. */
LTCFIT_API ltcfit_status ltcfit_pyramid_create(const float *rgb, int width, int height,
                                               ltcfit_pyramid **pyramid, ltcfit_error *error);
LTCFIT_API void ltcfit_pyramid_free(ltcfit_pyramid *pyramid);

/* Reads (s, t) in the unit square as a trilinear sampler does. Level 0 is the picture itself. */
LTCFIT_API void ltcfit_pyramid_read(const ltcfit_pyramid *pyramid, double s, double t, double level,
                                    double rgb[3]);

/* One level's RGB rows, to upload as that mip level, or NULL past the last. */
LTCFIT_API const float *ltcfit_pyramid_level(const ltcfit_pyramid *pyramid, int level, int *width,
                                             int *height);

/* ---- Shaders --------------------------------------------------------------------------------- */

typedef enum ltcfit_language {
    LTCFIT_LANGUAGE_GLSL, /* desktop 3.30 and ES 3.00, with no #version line */
    LTCFIT_LANGUAGE_HLSL,
    LTCFIT_LANGUAGE_WGSL,
    LTCFIT_LANGUAGES
} ltcfit_language;

/* Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_shader_options {
    ltcfit_language language;
    const char *prefix; /* of identifiers; NULL means "ltc" */
    const char *note;   /* lines for the opening comment, or NULL */
    /* A label for each of the layout's tables. NULL means that none transmits. */
    const ltcfit_brdf_label *brdfs;
    /* A closed form for each of the layout's tables, to evaluate in place of its textures. The
     * layout then needs two axes and one lobe. May be NULL. */
    const ltcfit_closed_form *closed_forms;
} ltcfit_shader_options;

/* The code that reads textures in this layout and shades every shape of light. It declares no
 * resources: the caller passes its own samplers. Release the text with free(). */
LTCFIT_API ltcfit_status ltcfit_shader(const ltcfit_layout *layout,
                                       const ltcfit_shader_options *options, char **text,
                                       ltcfit_error *error);

/* ---- Ground truth ---------------------------------------------------------------------------- */

#define LTCFIT_MAX_SAMPLES (1 << 22)

/* Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_truth_options {
    /* Directions drawn from the light, and as many from the BRDF; rounded up to a power of two.
     * 256 suit a pixel. The default, 2^20, is good to about 1e-5. */
    int samples;
    uint64_t seed;
    ltcfit_isa isa;
} ltcfit_truth_options;

/* Integrates a BRDF over a light by multiple importance sampling, on the caller's thread and
 * without allocating. The light is in the frame of ltcfit_table_lookup. With a NULL `brdf` the
 * integrand is Lambert's cosine / pi, and `point` is not read. */
LTCFIT_API ltcfit_status ltcfit_ground_truth(const ltcfit_brdf *brdf, ltcfit_point point,
                                             const ltcfit_light *light,
                                             const ltcfit_truth_options *options,
                                             ltcfit_response *truth, ltcfit_error *error);

/* ---- Checking -------------------------------------------------------------------------------- */

/* f is BRDF x cosine, g the table's density and n its magnitude. docs/checking.md has details. */
typedef enum ltcfit_metric {
    LTCFIT_METRIC_LOBE,           /* mean of the integral of |f - n g| over that of f */
    LTCFIT_METRIC_LOBE_P99,       /* its 99th percentile */
    LTCFIT_METRIC_LIGHT,          /* sum of |LTC - truth| over the sum of truth, on random lights */
    LTCFIT_METRIC_CLIPLESS,       /* the same with the ratio formula in place of clipping */
    LTCFIT_METRIC_LEAK,           /* mean share of g on the wrong side of the surface */
    LTCFIT_METRIC_ALBEDO,         /* mean absolute error of n */
    LTCFIT_METRIC_FRESNEL,        /* and of the Fresnel channel */
    LTCFIT_METRIC_NOISE,          /* texel-to-texel noise of the matrices */
    LTCFIT_METRIC_LOBE_MIRROR,    /* `lobe` below roughness 0.05, which the others leave out */
    LTCFIT_METRIC_REPRESENTATIVE, /* `light` for a representative point in place of the table */
    LTCFIT_METRICS
} ltcfit_metric;

/* The name of a metric, or NULL past the last. */
LTCFIT_API const char *ltcfit_metric_name(size_t metric);

/* The lights that a table is scored on. */
typedef enum ltcfit_test_light {
    LTCFIT_TEST_RECT,
    LTCFIT_TEST_POLYGON, /* concave, with six vertices */
    LTCFIT_TEST_DISK,
    LTCFIT_TEST_ELLIPSE,
    LTCFIT_TEST_SPHERE,
    LTCFIT_TEST_TUBE,
    LTCFIT_TEST_TEXTURED, /* a rectangle with a pattern */
    LTCFIT_TEST_LIGHTS
} ltcfit_test_light;

/* The name of a test light, or NULL past the last. */
LTCFIT_API const char *ltcfit_test_light_name(size_t light);

#define LTCFIT_MAX_CHECK_POINTS (1 << 20)
#define LTCFIT_MAX_CHECK_LIGHTS 64

/* Zeroes, or a NULL pointer, are the default. The points and the lights depend on these and on the
 * BRDF, never on the table. */
typedef struct ltcfit_check_options {
    uint64_t seed;
    int points;  /* default 4096; ltcfit_check_points does not read it */
    int lights;  /* at each point; default 8 */
    int samples; /* drawn from the BRDF at each point, as a power of two; default 4096 */
    ltcfit_test_light light;
    /* How `light` is integrated. NULL is its definition: clipped, and in cosine space only. */
    const ltcfit_integrator *integrator;
} ltcfit_check_options;

/* A table's errors at one point. What the table cannot have is NaN. */
typedef struct ltcfit_errors {
    double lobe, leak, albedo, fresnel;
    double magnitude; /* the true integral of f */
    /* Sums over the point's lights: of the true lighting, and of each method's absolute error.
     * To get a metric, add each up over points and divide by the truth. */
    double truth, light, clipless, representative;
} ltcfit_errors;

/* Scores a table at the caller's points, and writes `count` errors. The lights depend on a point's
 * index, so two tables that are scored on one list meet the same lights. */
LTCFIT_API ltcfit_status ltcfit_check_points(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                             const ltcfit_point *points, size_t count,
                                             const ltcfit_check_options *options,
                                             const ltcfit_runtime *runtime, ltcfit_errors *errors,
                                             ltcfit_error *error);

/* Counts of what can break a shader. A matrix is singular if its determinant is not positive. */
typedef struct ltcfit_faults {
    size_t not_finite;      /* texels with a NaN or an infinity; any fails the table */
    size_t singular;        /* texels; any fails the table */
    size_t singular_blends; /* squares of sound texels in which filtering gives a singular matrix */
    size_t flushed;         /* further texels that are singular once subnormal halves read as 0 */
    size_t flushed_blends;  /* and further squares */
    size_t first_cell;      /* the first texel that fails the table, if any does */
} ltcfit_faults;

#define LTCFIT_BANDS 5
#define LTCFIT_WORST_CELLS 5

typedef struct ltcfit_band {
    double from, to;                   /* roughness */
    double metrics[LTCFIT_METRICS];    /* NaN for noise and lobe_mirror */
    double lobe_by_view[LTCFIT_BANDS]; /* `lobe` for cos theta up to 0.2, 0.4, 0.6, 0.8 and 1 */
} ltcfit_band;

typedef struct ltcfit_worst_cell {
    int texel[LTCFIT_MAX_AXES]; /* the nearest texel, along each of the table's axes */
    ltcfit_point point;
    double lobe;
} ltcfit_worst_cell;

typedef struct ltcfit_scores {
    double metrics[LTCFIT_METRICS]; /* NaN where the table cannot have the metric */
    double magnitude;               /* the mean of the true integral of f */
    ltcfit_band bands[LTCFIT_BANDS];
    int worst_count;
    ltcfit_worst_cell worst[LTCFIT_WORST_CELLS]; /* by `lobe`, worst first */
    ltcfit_faults faults;
    bool sound;                   /* no texel is singular, infinite or NaN */
    ltcfit_check_options options; /* with the defaults filled in */
} ltcfit_scores;

/* Scores a table as a shader reads it. A faulty table is scored too: a lobe that is singular or not
 * finite counts as giving no light. */
LTCFIT_API ltcfit_status ltcfit_check(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                      const ltcfit_check_options *options,
                                      const ltcfit_runtime *runtime, ltcfit_scores *scores,
                                      ltcfit_error *error);

/* A `lobe` above this is poor: a tenth of the light goes the wrong way. */
#define LTCFIT_POOR_LOBE 0.2

typedef enum ltcfit_grade {
    LTCFIT_GRADE_GOOD,
    LTCFIT_GRADE_IMPROVABLE,      /* a new fit would be clearly better */
    LTCFIT_GRADE_UNREPRESENTABLE, /* poor in places, and so is a new fit with as many lobes */
    LTCFIT_GRADE_COARSE,          /* poor in places; with four axes no new fit is tried */
    LTCFIT_GRADE_BROKEN           /* the table is not sound */
} ltcfit_grade;

typedef struct ltcfit_verdict {
    ltcfit_grade grade;
    char headline[256]; /* one sentence */
    char detail[768];   /* a few more, which say how much and where */
} ltcfit_verdict;

/* Puts a table's scores in plain words. Where they are poor, it fits a small table of its own, to
 * tell a poor fit from a BRDF that no fit can match. */
LTCFIT_API ltcfit_status ltcfit_judge(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                      const ltcfit_scores *scores, const ltcfit_runtime *runtime,
                                      ltcfit_verdict *verdict, ltcfit_error *error);

/* How far one table is from another, over the points of ltcfit_check. It needs no BRDF. */
typedef struct ltcfit_difference {
    double lobe, lobe_p99;  /* as the metrics, with the original's lobe for f */
    double albedo, fresnel; /* NaN unless both tables have the channel */
} ltcfit_difference;

LTCFIT_API ltcfit_status ltcfit_compare(const ltcfit_table *original, const ltcfit_table *changed,
                                        const ltcfit_runtime *runtime,
                                        ltcfit_difference *difference, ltcfit_error *error);

/* ---- Diagnosis ------------------------------------------------------------------------------- */

typedef enum ltcfit_mistake {
    LTCFIT_MISTAKE_SWAPPED_AXES,
    LTCFIT_MISTAKE_FLIPPED_ROWS,
    LTCFIT_MISTAKE_FLIPPED_COLUMNS,
    LTCFIT_MISTAKE_TRANSPOSED,
    LTCFIT_MISTAKE_INVERTED, /* M for W, or W for M */
    LTCFIT_MISTAKE_ALPHA,    /* alpha for roughness, or roughness for alpha */
    LTCFIT_MISTAKE_VIEW_AXIS,
    LTCFIT_MISTAKES
} ltcfit_mistake;

/* The name of a mistake, or NULL past the last. */
LTCFIT_API const char *ltcfit_mistake_name(size_t mistake);

typedef struct ltcfit_diagnosis {
    bool recognised; /* the numbers resemble some BRDF somehow, or are too few to tell */
    int mistake_count;
    struct {
        ltcfit_mistake kind;
        char text[160];
    } mistakes[2];
    /* Rough figures for `lobe`, as the table stands and with its mistakes undone. */
    double lobe, corrected_lobe;
    /* The built-in model that the numbers fit clearly better than the expected BRDF, or NULL. */
    const ltcfit_model *other_model;
} ltcfit_diagnosis;

/* Tries a loaded table's numbers against a BRDF, with up to two of the usual mistakes undone. If
 * the files are not `described`, it also tries each layout of their shape, and gives `loaded` the
 * best. The mistakes stay in the table, which is what a shader would read.
 *
 * Pass a NULL `brdf` when nothing says what the table is of: the built-in models are then tried,
 * GGX first, and the table is labelled with the one that fits. `diagnosis` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_diagnose(ltcfit_loaded *loaded, const ltcfit_brdf *brdf,
                                         const ltcfit_runtime *runtime, ltcfit_diagnosis *diagnosis,
                                         ltcfit_error *error);

/* ---- Pictures and reports -------------------------------------------------------------------- */

#define LTCFIT_MIN_RENDER_SIDE 128
#define LTCFIT_MAX_RENDER_SIDE 8192

/* Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_render_options {
    int width, height; /* of the whole picture; default 960 x 540 */
    ltcfit_test_light light;
    int samples; /* of the truth, for each pixel and light; default 512, or 256 with no sampler */
    bool hdr;    /* write linear Radiance HDR in place of PNG */
    bool plain_floor; /* give the whole floor `roughness`, in place of tiles of 0.25 and 0.45 */
    double roughness;
    ltcfit_integrator integrator;
    ltcfit_names inputs; /* paths that are never written over */
} ltcfit_render_options;

/* Writes a picture of a floor and spheres as the table lights them, as the BRDF truly does, and as
 * the signed difference. `difference`, if not NULL, receives the sum over pixels of |LTC - truth|
 * over that of the truth. */
LTCFIT_API ltcfit_status ltcfit_render(const ltcfit_table *table, const ltcfit_brdf *brdf,
                                       const ltcfit_render_options *options,
                                       const ltcfit_runtime *runtime, const char *path,
                                       double *difference, ltcfit_error *error);

/* A table in a report. */
typedef struct ltcfit_subject {
    const char *name; /* any text, such as its path */
    const ltcfit_table *table;
    const ltcfit_layout *layout; /* how it was stored; NULL means floats */
    ltcfit_names files;          /* paths that are never written over */
} ltcfit_subject;

/* Writes one offline HTML page on a table's errors, or on two tables' if `count` is 2. `verdicts`,
 * if not NULL, receives one for each. */
LTCFIT_API ltcfit_status ltcfit_report(const ltcfit_subject *subjects, size_t count,
                                       const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                       const char *path, ltcfit_verdict *verdicts,
                                       ltcfit_error *error);

/* Writes a row for each cell of each table, with its errors at the cell's own point, as CSV, as
 * JSON or as both. Either path may be NULL. */
LTCFIT_API ltcfit_status ltcfit_report_cells(const ltcfit_subject *subjects, size_t count,
                                             const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                             const char *csv_path, const char *json_path,
                                             ltcfit_error *error);

#ifdef __cplusplus
}
#endif

#endif
