/* Shading with lights of each shape, and their ground truth. */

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
    /* A rectangle's radiance, or NULL. Its top left corner is at center - u + v. */
    const ltcfit_pyramid *texture;
    /* A rectangle's front may have a black door of this length on each edge. At the angle 0 they
     * stand straight out, and at pi / 2 they lie flat. */
    double barn_angle, barn_length;
} ltcfit_light;

/* How a light is integrated. Zeroes, or a NULL pointer, are the default. */
typedef struct ltcfit_integrator {
    ltcfit_horizon horizon;
    bool ignore_surface; /* do not first cut off the part of the light behind the surface */
    /* The table that the lobe comes from, or NULL; ltcfit_shade sets it. If its BRDF transmits, the
     * part under the surface is the one kept. A stock shader reads its sphere channel, if it has
     * one, in place of the closed form. */
    const ltcfit_table *table;
    /* Weigh each lobe by its mean Fresnel term and correct nothing, as engines' shaders do. */
    bool stock;
    /* The BRDF that corrects each light. NULL means the built-in one that the table names, which is
     * found anew on each call; with none, only Fresnel is corrected. */
    const ltcfit_brdf *brdf;
    int brdf_samples; /* how often that is read on a light: 1, 3 or 5; 0 means 3 */
} ltcfit_integrator;

/* How a table in this layout is read, by ltcfit's shader or else by a stock one: the target's, or
 * the published one if `target` is NULL. */
LTCFIT_API ltcfit_integrator ltcfit_integrator_for(const ltcfit_layout *layout,
                                                   const ltcfit_target *target, bool stock);

/* Reflected light in RGB; the channels differ only under a texture. A shader weighs the two parts
 * as F0 value + (F90 - F0) fresnel. */
typedef struct ltcfit_response {
    double value[3];   /* the integral of f over the light */
    double fresnel[3]; /* that of f (1 - V.H)^5 */
} ltcfit_response;

/* Refuses a light with a number that is not finite, a negative radius, or a polygon that is not
 * flat, crosses itself, or has under 3 or over LTCFIT_MAX_VERTICES vertices. */
LTCFIT_API ltcfit_status ltcfit_light_verify(const ltcfit_light *light, ltcfit_error *error);

/* What a white Lambertian surface reflects; `fresnel` is 0. */
LTCFIT_API ltcfit_response ltcfit_shade_lambert(const ltcfit_light *light);

/* Looks up the table and sums its lobes. A two-axis table ignores the point's azimuth, so give the
 * light in the frame where the view is (sin theta, 0, cos theta). */
LTCFIT_API ltcfit_response ltcfit_shade(const ltcfit_table *table, ltcfit_point point,
                                        const ltcfit_light *light,
                                        const ltcfit_integrator *integrator);

/* Draws a point of a light, as for a shadow ray, where the lobes from ltcfit_table_lookup take
 * their light from. `s` and `t` are from 0 to 1. `density` is that of the point's direction over
 * solid angle. It is 0 if the light is seen edge on or from within, and for the samples that miss a
 * tube or a concave polygon. Both sides of a light are drawn, and so is any part under the surface.
 */
LTCFIT_API ltcfit_status ltcfit_light_sample(const ltcfit_lobe *lobes, int lobe_count,
                                             const ltcfit_light *light, double s, double t,
                                             ltcfit_vec3 *position, double *density,
                                             ltcfit_error *error);

/* That density for any direction, and 0 for one that misses the light. */
LTCFIT_API ltcfit_status ltcfit_light_density(const ltcfit_lobe *lobes, int lobe_count,
                                              const ltcfit_light *light, ltcfit_vec3 direction,
                                              double *density, ltcfit_error *error);

/* Copies rows of linear RGB, from the top, and prefilters them. */
LTCFIT_API ltcfit_status ltcfit_pyramid_create(const float *rgb, int width, int height,
                                               ltcfit_pyramid **pyramid, ltcfit_error *error);
LTCFIT_API void ltcfit_pyramid_free(ltcfit_pyramid *pyramid);

/* One level's RGB rows, to upload as that mip level, or NULL past the last. */
LTCFIT_API const float *ltcfit_pyramid_level(const ltcfit_pyramid *pyramid, int level, int *width,
                                             int *height);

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
