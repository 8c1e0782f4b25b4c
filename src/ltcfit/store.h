/* Writing a folder of tables. */

/* Zeroes write DDS files and a C header in the usual layout for the table. */
typedef struct ltcfit_store_options {
    const ltcfit_target *target;
    /* With no textures, the target's or else the usual one, with any member that is set here. The
     * tables decide its grid's sizes, its counts of lobes and tables, and its UNORM mapping. */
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
    bool force;          /* write over files that are not as an earlier run left them */
    ltcfit_names inputs; /* paths that are never written over or removed */
    int threads;         /* 0 uses every core */
    uint32_t shapes;     /* of the shaders, as in ltcfit_shader_options */
    bool shared_lights;  /* write their types and shapes apart, as ltc_lights.glsl and so on */
    bool engine_horizon; /* give them the target's own horizon, and not the smooth one */
    /* Also write the example shader of "openpbr" or "gltf", whose tables these are; or NULL. */
    const char *preset;
    int brdf_samples; /* of every shader, as in ltcfit_shader_options */
} ltcfit_store_options;

typedef struct ltcfit_stored {
    ltcfit_layout layout; /* as written */
    ltcfit_names files;   /* their names within the folder */
    ltcfit_names notes;   /* sentences for the user, such as what the encoding changed */
    const char *advice;   /* the target's, if its own files were written; else NULL */
} ltcfit_stored;

/* Writes tables of one grid, form and lobe count into a folder, replacing the table that an earlier
 * run left there. Anisotropic tables may join isotropic ones: they then share a grid and a form of
 * their own, in the usual channels, and follow the others in the files. On failure the folder is as
 * it was. `options` and `stored` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_store(const ltcfit_table *const *tables, size_t count,
                                      const ltcfit_store_options *options, const char *folder,
                                      ltcfit_stored *stored, ltcfit_error *error);
LTCFIT_API void ltcfit_stored_free(ltcfit_stored *stored);
