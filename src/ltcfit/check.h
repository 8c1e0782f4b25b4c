/* Scoring a table against ground truth. */

/* The reflectance of most plastics, paints and stones. F90 is 1. */
#define LTCFIT_DIELECTRIC_F0 0.04

/* f is BRDF x cosine, g the table's density and n its magnitude. docs/accuracy.md has details. */
typedef enum ltcfit_metric {
    LTCFIT_METRIC_LOBE,           /* mean of the integral of |f - n g| over that of f */
    LTCFIT_METRIC_LOBE_P99,       /* its 99th percentile */
    LTCFIT_METRIC_LIGHT,          /* sum of |LTC - truth| over the sum of truth, on random lights */
    LTCFIT_METRIC_DIELECTRIC,     /* the same at F0 = LTCFIT_DIELECTRIC_F0, where `light` has 1 */
    LTCFIT_METRIC_CLIPLESS,       /* `light` for a stock shader with the ratio formula */
    LTCFIT_METRIC_LEAK,           /* mean share of g on the wrong side of the surface */
    LTCFIT_METRIC_ALBEDO,         /* mean absolute error of n */
    LTCFIT_METRIC_FRESNEL,        /* and of the Fresnel channel */
    LTCFIT_METRIC_NOISE,          /* texel-to-texel noise of the matrices */
    LTCFIT_METRIC_LOBE_MIRROR,    /* `lobe` below roughness 0.05, which the others leave out */
    LTCFIT_METRIC_REPRESENTATIVE, /* `light` for a representative point in place of the table */
    LTCFIT_METRIC_GRAZING,        /* `light` for cos theta under 0.1, and normals that face away */
    LTCFIT_METRIC_STRIP,          /* `light` for LTCFIT_TEST_STRIP */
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
    LTCFIT_TEST_TEXTURED,   /* a rectangle with a pattern */
    LTCFIT_TEST_BARN_DOORS, /* a rectangle that has them */
    LTCFIT_TEST_STRIP,      /* a long, thin rectangle near the surface */
    LTCFIT_TEST_LIGHTS
} ltcfit_test_light;

#define LTCFIT_MAX_CHECK_POINTS (1 << 20)
#define LTCFIT_MAX_CHECK_LIGHTS 64

/* Zeroes, or a NULL pointer, are the default. The points and the lights depend on these and on the
 * BRDF, never on the table. */
typedef struct ltcfit_check_options {
    uint64_t seed;
    int points;  /* default 4096 */
    int lights;  /* at each point; default 8 */
    int samples; /* drawn from the BRDF at each point, as a power of two; default 4096 */
    ltcfit_test_light light;
    /* The shader that reads the table; see ltcfit_integrator_for. NULL is the published one. */
    const ltcfit_integrator *integrator;
    double f0; /* the reflectance for `light`, `clipless` and `representative`; default 1 */
} ltcfit_check_options;

/* A table's errors at one point. What the table cannot have is NaN. */
typedef struct ltcfit_errors {
    double lobe, leak, albedo, fresnel;
    double magnitude; /* the true integral of f */
    /* Sums over the point's lights: of the true lighting, and of each method's absolute error.
     * To get a metric, add each up over points and divide by the truth. */
    double truth, light, clipless, representative;
    double dielectric_truth, dielectric; /* `truth` and `light` at LTCFIT_DIELECTRIC_F0 */
} ltcfit_errors;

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
    ltcfit_check_options options; /* with the defaults filled in, and no integrator */
    ltcfit_integrator integrator; /* the one that was used */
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
    LTCFIT_GRADE_COARSE,          /* the same, where more texels may help */
    LTCFIT_GRADE_BROKEN           /* not usable */
} ltcfit_grade;

#define LTCFIT_MAX_FAILURES 32

typedef struct ltcfit_verdict {
    ltcfit_grade grade;
    char headline[256]; /* one sentence */
    char detail[768];   /* a few more, which say how much and where */
    int failure_count;  /* the table passes if this is 0 */
    char failures[LTCFIT_MAX_FAILURES][512];
} ltcfit_verdict;

/* Says whether a table is usable under the shader that it was scored with, and puts its scores in
 * plain words. Only ground truth can fail a table; a fit of its own says whether one could be
 * better. */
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
