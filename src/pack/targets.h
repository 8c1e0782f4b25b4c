/* The files that each engine expects. To add an engine, give it a row in targets.c. */
#pragma once

#include "io/text.h"

#define LTC_MAX_OWN_FILES 3

/* An engine's source file. In the text, $1 to $3 stand for a texture's numbers, $r for the first
 * channel of texture 2, $n or $o for Unity's new or old name of the BRDF, and $# for the note. */
typedef struct ltc_syntax {
    const char *text;
    const char *arrays[LTCFIT_MAX_TEXTURES]; /* what each texture's array is called; may hold $n */
    ltc_list_style style;
    bool braces_rows;
    bool whole_matrices; /* nine entries a texel, by columns, for a texture of xx, zx, yy and xz */
} ltc_syntax;

extern const ltc_syntax ltc_syntax_reference, ltc_syntax_paper2016, ltc_syntax_threejs,
    ltc_syntax_playcanvas, ltc_syntax_unity, ltc_syntax_unity14, ltc_syntax_unity11,
    ltc_syntax_blender, ltc_syntax_unreal, ltc_syntax_learnopengl, ltc_syntax_fuzz;

/* Appends the file for these textures of one table. */
ltcfit_status ltc_syntax_write(const ltc_syntax *syntax, const ltc_image *textures,
                               const char *brdf, const char *note, ltc_text *out,
                               ltcfit_error *error);

/* Where the target's files hold whole matrices, turns each such array back into its texture. */
void ltc_syntax_read(const ltcfit_target *target, ltc_images *images);

typedef struct ltc_own_file {
    const char *name; /* with $n or $o in it, each BRDF gets such a file */
    const ltc_syntax *syntax;
} ltc_own_file;

/* How an engine that is built from source takes the correction. */
typedef struct ltc_engine_shader {
    ltcfit_language language;
    const char *where; /* how to call it, from data/engines; NULL if the target has none */
    bool bsl;          /* its GLSL is the Blender Shading Language */
} ltc_engine_shader;

typedef struct ltc_target {
    ltcfit_target public;
    /* The first files hold the images to bind, one each, unless a syntax gives one file all of
     * them. Any further file repeats the table in its own syntax. */
    ltc_own_file files[LTC_MAX_OWN_FILES];
    ltcfit_format format; /* that the files are, or LTCFIT_FORMATS for none in particular */
    bool floats;          /* the files hold floats, which the engine uploads as halves */
    bool interleaved;     /* one file, with all of a texel's channels together */
    bool any_size, zstd;
    bool reads_alpha; /* its shader passes alpha for roughness, so a table over alpha suits it */
    /* Where its point lights use another form of a built-in model than the usual one. */
    struct {
        const ltcfit_model *model;
        const char *param, *value;
    } brdfs[2];
    ltc_engine_shader shader;
} ltc_target;

static inline const ltc_target *ltc_target_of(const ltcfit_target *target) {
    return (const ltc_target *)target;
}

/* What a table in this layout is of, unless something says otherwise. */
const ltcfit_model *ltc_usual_model(const ltcfit_layout *layout);

/* Gives a BRDF the parameters of the target's point lights. `target` may be NULL. */
void ltc_target_set_brdf(const ltcfit_target *target, ltcfit_brdf *brdf);

/* Whether it is a reflection with a Fresnel term. One that is not built in is taken to be. */
bool ltc_is_specular(const ltcfit_brdf_label *label);

/* Refuses a BRDF that the engine would shade as something else. */
ltcfit_status ltc_target_verify_brdf(const ltc_target *target, const ltcfit_brdf_label *label,
                                     ltcfit_error *error);

/* The target's layout, over alpha if this one is and the target takes that. */
ltcfit_layout ltc_target_layout(const ltcfit_target *target, const ltcfit_layout *layout);

/* Whether the layout has the target's axes, form and channels. */
bool ltc_target_matches(const ltcfit_target *target, const ltcfit_layout *layout);

/* The name of the target, or if that is NULL of the first that matches the layout; or NULL. */
const char *ltc_layout_name(const ltcfit_layout *layout, const ltcfit_target *target);

/* Whether one of the target's files has the name that the path ends in. */
bool ltc_target_names_file(const ltcfit_target *target, const char *path);

/* Writes `pattern` with $n or $o replaced by Unity's name for a BRDF. Returns whether Unity has it.
 */
bool ltc_name_for_brdf(const char *pattern, const char *brdf, char name[LTC_NAME_SIZE]);

/* The BRDF for which `pattern` gives this name, or NULL. */
const char *ltc_brdf_for_name(const char *pattern, const char *name);
