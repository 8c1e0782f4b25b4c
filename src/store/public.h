/* Public declarations of src/store; include ltcfit.h instead. */
#include "io/public.h"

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
} ltcfit_load_options;

typedef struct ltcfit_loaded {
    ltcfit_table *table;
    ltcfit_layout layout;
    /* Whether the files or `from` gave the layout. If not, it is a guess from their shape. */
    bool described;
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

/* The table on another grid and in another form. Numbers stay as they are where both agree. */
LTCFIT_API ltcfit_status ltcfit_table_convert(const ltcfit_table *table, const ltcfit_grid *grid,
                                              ltcfit_form form, ltcfit_table **converted,
                                              ltcfit_error *error);
