/* Reading anyone's files, and working out what they hold. */

/* What the Fresnel channel holds, with F = the integral of f (1 - V.H)^5 and n the magnitude. */
typedef enum ltcfit_fresnel_form {
    LTCFIT_FRESNEL_INTEGRAL, /* F, beside n */
    LTCFIT_FRESNEL_RATIO,    /* F / n, beside n */
    LTCFIT_FRESNEL_SPLIT,    /* F, beside n - F, as in a split-sum table */
    LTCFIT_FRESNEL_FORMS
} ltcfit_fresnel_form;

/* What the user knows of the files. It overrides their manifest, a target, or whichever layout is
 * detected. Zeroes say nothing. */
typedef struct ltcfit_reading {
    /* Where the textures lie. Any of these sets a manifest aside. */
    const char *arrays; /* the table's arrays or files, the matrix first, parted by commas */
    int size_count, sizes[LTCFIT_MAX_AXES]; /* one size stands for a square */
    bool gives_encoding, gives_binding;
    ltcfit_encoding encoding; /* of raw files */
    ltcfit_binding binding;

    /* Their layout. */
    int axis_count;
    ltcfit_axis_kind axes[LTCFIT_MAX_AXES];
    bool gives_matrix, gives_unit;
    ltcfit_form form;
    int texture_count; /* of the first textures, whose channels are given */
    ltcfit_texture textures[LTCFIT_MAX_TEXTURES];
    bool gives_second;
    int second_channels; /* how many of the second texture's are read: 0, 2 or 4 */

    /* What is undone as they are read. */
    bool exchanged;                 /* the layout's first axis runs down the height */
    bool reversed[LTCFIT_MAX_AXES]; /* the files' width, height and so on run from 1 to 0 */
    bool bottom_up;                 /* the last row of each image comes first */
    bool transposed;                /* each matrix */
    double magnitude_scale;         /* multiplies the magnitudes and the Fresnel terms */
    ltcfit_fresnel_form fresnel;
    bool mirrored; /* the matrices are for a view along -x */
    bool planar;   /* a texture has all of one channel, and then all of the next */
    bool centred;  /* texel i of n holds the coordinate (i + 0.5) / n */
} ltcfit_reading;

typedef struct ltcfit_load_options {
    const ltcfit_target *from; /* read the files as this target's, whatever they say */
    const char *brdf;          /* of several tables, the one with this name; or NULL */
    size_t index;              /* the table to read, among those with that name or else all */
    /* Read a folder whose numbers do not match their checksum, and list that in `faults` in
     * place of refusing it. */
    bool accept_changed;
    ltcfit_reading reading;
    /* Each layer of a table that varies a parameter counts as a table. With this, reading any of
     * them gives the whole, with the parameter's axis. */
    bool stacked;
} ltcfit_load_options;

typedef struct ltcfit_loaded {
    ltcfit_table *table;
    ltcfit_layout layout; /* for a closed form, the usual one for its values on the grid */
    /* Whether the files or `from` gave the layout. If not, it is a guess from their shape. */
    bool described;
    bool from_manifest; /* whether ltcfit's own description gave it */
    int brdf_samples; /* of the shaders that were written with the files, or 0 if they do not say */
    const ltcfit_target *target; /* NULL for a layout of the user's own */
    ltcfit_names files;          /* the paths that were read, then any others that were named */
    ltcfit_names brdfs;          /* of every table in the files, where they say */
    size_t choices;              /* how many of them `index` chooses from, or 0 */
    ltcfit_names notes;  /* sentences for the user, such as which arrays or files were not used */
    ltcfit_names faults; /* sentences on files that are missing, cut, edited or exchanged */
    ltcfit_table *corrected;    /* with the mistakes undone that ltcfit_diagnose found, or NULL */
    struct ltcfit_input *input; /* the numbers as the files hold them */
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

typedef enum ltcfit_mistake {
    LTCFIT_MISTAKE_SWAPPED_AXES,
    LTCFIT_MISTAKE_FLIPPED_ROWS,
    LTCFIT_MISTAKE_FLIPPED_COLUMNS,
    LTCFIT_MISTAKE_TRANSPOSED,
    LTCFIT_MISTAKE_INVERTED, /* M for W, or W for M */
    LTCFIT_MISTAKE_ALPHA,    /* alpha for roughness, or roughness for alpha */
    LTCFIT_MISTAKE_VIEW_AXIS,
    LTCFIT_MISTAKE_CHANNEL_ORDER,
    LTCFIT_MISTAKE_MAGNITUDE_SCALE,
    LTCFIT_MISTAKE_FRESNEL_FORM,
    LTCFIT_MISTAKE_MIRRORED,
    LTCFIT_MISTAKE_PLANAR,
    LTCFIT_MISTAKE_TEXEL_CENTRES,
    LTCFIT_MISTAKES
} ltcfit_mistake;

typedef struct ltcfit_diagnosis {
    bool recognised; /* the numbers resemble some BRDF somehow, or are too few to tell */
    int mistake_count;
    struct {
        ltcfit_mistake kind;
        char text[160];
    } mistakes[LTCFIT_MISTAKES];
    /* Rough figures for `lobe`, as the table stands and with its mistakes undone. */
    double lobe, corrected_lobe;
    /* The built-in model that the numbers fit clearly better than the expected BRDF, or NULL. */
    const ltcfit_model *other_model;
    ltcfit_brdf best_brdf;  /* that, with the parameters that fit; or else the expected BRDF */
    ltcfit_reading reading; /* under which the files load as `corrected`, if there is one */
} ltcfit_diagnosis;

/* Tries a loaded table's numbers against a BRDF, with any of the usual mistakes undone. If
 * the files are not `described`, it also tries each layout of their shape, and gives `loaded` the
 * best. The mistakes stay in the table, which is what a shader would read.
 *
 * Pass a NULL `brdf` when nothing says what the table is of: the built-in models and their
 * parameters are then tried, GGX first, and the table is labelled with the one that fits, unless
 * the name of its array or file gives another. `diagnosis` may be NULL. */
LTCFIT_API ltcfit_status ltcfit_diagnose(ltcfit_loaded *loaded, const ltcfit_brdf *brdf,
                                         const ltcfit_runtime *runtime, ltcfit_diagnosis *diagnosis,
                                         ltcfit_error *error);
