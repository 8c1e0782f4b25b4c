/* Pictures and reports. */

#define LTCFIT_MIN_RENDER_SIDE 128
#define LTCFIT_MAX_RENDER_SIDE 8192
#define LTCFIT_MAX_SHADOW_RAYS 4096

typedef enum ltcfit_scene {
    LTCFIT_SCENE_STUDIO,  /* a tiled floor and three balls under two lights */
    LTCFIT_SCENE_GRAZING, /* a floor, seen from low down */
    LTCFIT_SCENE_SPHERE,  /* one ball, lit from the front and from behind */
    LTCFIT_SCENE_STRIP,   /* a floor under a long, thin light */
    LTCFIT_SCENE_SKY,     /* a floor and a ball beside a light that fills half the sky */
    LTCFIT_SCENES
} ltcfit_scene;

/* Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_render_options {
    int width, height; /* of the whole picture; default 960 x 540 */
    ltcfit_test_light light;
    /* What a textured light shows; NULL is panes of coloured glass. */
    const ltcfit_pyramid *picture;
    int samples; /* of the truth, for each pixel and light; default 512, or 256 with no sampler */
    bool hdr;    /* write linear Radiance HDR in place of PNG */
    bool plain_floor; /* give `roughness` to the studio's floor, or to all of another scene */
    bool has_f0;      /* give every surface `f0`, in place of a dielectric floor and metal balls */
    double roughness;
    ltcfit_integrator integrator;
    double f0;
    ltcfit_scene scene;
    /* If not 0, the balls cast shadows: exact ones in the truth, and for the table ones that are
     * estimated with this many rays a pixel and light. */
    int shadow_rays;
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
    const ltcfit_layout *layout;         /* how it was stored; NULL means floats */
    const ltcfit_integrator *integrator; /* the shader that reads it; NULL means ltcfit's */
    double f0; /* as in ltcfit_check_options; a page follows that of its first table */
    /* Where the table came from, and what ltcfit_diagnose said of it. With these the verdict names
     * mistakes and faulty files, as `ltcfit check` does. Either may be NULL. */
    const ltcfit_loaded *loaded;
    const ltcfit_diagnosis *diagnosis;
} ltcfit_subject;

/* Writes one offline HTML page on a table's errors, or on two tables' if `count` is 2. `verdicts`,
 * if not NULL, receives one for each. The second table is not judged if it was fitted to another
 * BRDF. */
LTCFIT_API ltcfit_status ltcfit_report(const ltcfit_subject *subjects, size_t count,
                                       const ltcfit_brdf *brdf, const ltcfit_runtime *runtime,
                                       const char *path, ltcfit_verdict *verdicts,
                                       ltcfit_error *error);
