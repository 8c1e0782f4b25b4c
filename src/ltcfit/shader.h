/* Shader code for a layout. */

typedef enum ltcfit_language {
    LTCFIT_LANGUAGE_GLSL, /* desktop 3.30 and ES 3.00, with no #version line */
    LTCFIT_LANGUAGE_HLSL,
    LTCFIT_LANGUAGE_WGSL,
    LTCFIT_LANGUAGES
} ltcfit_language;

/* Several tables can share one copy of the types and the shapes. */
typedef enum ltcfit_shader_part {
    LTCFIT_SHADER_WHOLE,
    LTCFIT_SHADER_TABLE, /* the lookup and the BRDF; the prefix renames only these */
    LTCFIT_SHADER_LIGHTS /* the rest, which depends only on the shapes and the horizon */
} ltcfit_shader_part;

/* Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_shader_options {
    ltcfit_language language;
    const char *prefix; /* of identifiers; NULL means "ltc" */
    const char *note;   /* lines for the opening comment, or NULL */
    /* A label for each of the layout's tables. A built-in model's BRDF is written into the
     * shader, to correct each light. NULL means that none is built in, and none transmits. */
    const ltcfit_brdf_label *brdfs;
    /* A closed form for each of the layout's tables, to evaluate in place of its textures. The
     * layout then needs two axes and one lobe. May be NULL. */
    const ltcfit_closed_form *closed_forms;
    const double *f0s; /* each table's `f0`; NULL means 1 */
    uint32_t shapes;   /* 1 << shape, then a bit for textures and one for sampling; 0 is all */
    ltcfit_shader_part part;
    int brdf_samples; /* how often the BRDF is read on a light: 1, 3 or 5; 0 means 3 */
} ltcfit_shader_options;

/* The code that reads textures in this layout and shades lights, with its horizon. It declares no
 * resources: the caller passes its own samplers. Release the text with free(). */
LTCFIT_API ltcfit_status ltcfit_shader(const ltcfit_layout *layout,
                                       const ltcfit_shader_options *options, char **text,
                                       ltcfit_error *error);
