/* Tables of lobes, and how a shader reads them. */

#define LTCFIT_MAX_AXES 5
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
    LTCFIT_AXIS_PARAMETER,       /* a parameter of the BRDF, over the axis's span */
    LTCFIT_AXIS_KINDS
} ltcfit_axis_kind;

typedef struct ltcfit_axis {
    ltcfit_axis_kind kind;
    int size;
    ltcfit_span span; /* LTCFIT_AXIS_PARAMETER only */
    bool centred; /* texel i holds (i + 0.5) / n; such a table is converted before it is written */
} ltcfit_axis;

/* A roughness and a view angle; for an anisotropic BRDF also a ratio and the azimuth; in any
 * order. One parameter may follow them. The first axis varies fastest in memory. */
typedef struct ltcfit_grid {
    int axis_count;
    ltcfit_axis axes[LTCFIT_MAX_AXES];
} ltcfit_grid;

/* Which points share a cell, and so which entries a matrix has and in which frame it acts. */
typedef enum ltcfit_symmetry {
    /* Every azimuth is alike. W acts in the frame where the view is (sin theta, 0, cos theta), and
     * the lobe is its own mirror image in y, so xy, yx, yz and zy are 0. */
    LTCFIT_ISOTROPIC,
    /* One quadrant is held, and mirrored to the others. W has nine entries, and a lookup gives it
     * in the tangent frame. */
    LTCFIT_ANISOTROPIC
} ltcfit_symmetry;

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
    bool tangent_frame; /* anisotropic only: x is the rougher direction, not the view's azimuth */
    bool sheared;       /* one isotropic lobe with W = [a 0 b; 0 a 0; 0 0 1], up to its scale */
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
    ltcfit_symmetry symmetry; /* that of the grid */
    ltcfit_form form;
    bool has_magnitude, has_fresnel;
    int lobe_count;
    ltcfit_lobe *lobes;     /* lobe k of cell c is lobes[c * lobe_count + k], in `form` */
    double f0;              /* the lobes have the shape of f (f0 + (1 - f0) (1 - V.H)^5) */
    float *sphere;          /* the sphere channel that the files held, a value a cell, or NULL */
    ltcfit_brdf_label brdf; /* the name is empty where the files do not say */
    /* If not NULL, a lookup evaluates this, and `lobes` only holds its values on the grid. */
    ltcfit_closed_form *closed_form;
} ltcfit_table;

/* A grid that is NULL or out of range has no cells, and points that are NaN. */
LTCFIT_API size_t ltcfit_grid_cells(const ltcfit_grid *grid);
LTCFIT_API ltcfit_symmetry ltcfit_grid_symmetry(const ltcfit_grid *grid);
LTCFIT_API ltcfit_point ltcfit_grid_point(const ltcfit_grid *grid, size_t cell);

/* Makes a table of zeroes, to be released with ltcfit_table_free. */
LTCFIT_API ltcfit_status ltcfit_table_create(const ltcfit_grid *grid, ltcfit_form form,
                                             int lobe_count, ltcfit_table **table,
                                             ltcfit_error *error);
LTCFIT_API void ltcfit_table_free(ltcfit_table *table);

/* Reads a table as a shader does: the stored entries are filtered linearly on every axis. Writes
 * `lobe_count` lobes whose matrix is W, in the frame that the table's symmetry names. */
LTCFIT_API ltcfit_status ltcfit_table_lookup(const ltcfit_table *table, ltcfit_point point,
                                             ltcfit_lobe *lobes);

/* The same at a value of the parameter that the table varies, where ltcfit_table_lookup takes the
 * middle of the span. A value outside the span reads its nearer end. */
LTCFIT_API ltcfit_status ltcfit_table_lookup_at(const ltcfit_table *table, ltcfit_point point,
                                                double parameter, ltcfit_lobe *lobes);

/* The table that a shader reads at that value, to score or draw. Release it with ltcfit_table_free.
 */
LTCFIT_API ltcfit_status ltcfit_table_slice(const ltcfit_table *table, double parameter,
                                            ltcfit_table **slice, ltcfit_error *error);
