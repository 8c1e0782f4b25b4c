/* Seeded test cases. The shaded point is the origin and the normal is +z. */
#include "check/cases.h"

#include "base/vmath.h"
#include "light/vec3.h"

#define FIRST_TITLES                                                                               \
    "view_x,view_y,view_z,roughness,center_x,center_y,center_z,radius,u_x,u_y,u_z,f0,v_x,v_y,v_z," \
    "two_sided,"
#define VERTEX_TITLES(n) "x" #n ",y" #n ",z" #n ",w" #n ","
#define LAST_TITLES "roughness_y,shape,kind,truth"

enum { VIEW = 0, ROUGHNESS = 3, CENTER, RADIUS = 7, U, F0 = 11, V, TWO_SIDED = 15, VERTICES };
enum { ROUGHNESS_Y, SHAPE, KIND, TRUTH, LAST_COLUMNS };
enum { ORDINARY, HEAD_ON, NO_AREA, TOUCHING, ON_HORIZON, UNDER_SURFACE, HUGE_LIGHT, TINY_LIGHT };
enum { SHARP = TINY_LIGHT + 1, MIRROR, GRAZING_MIRROR, GRAZING, TURNED_AWAY, OVER_ONE, LOW_STRIP };
enum { TRUTH_SAMPLES = 1 << 14, CHECKING_SAMPLES = 1 << 12, CASES_A_JOB = 16 };

/* Files hold the truth to well under this share of its sum. */
#define MOST_TRUTH_ERROR 0.005

const char *ltc_case_kind_name(int kind) {
    // clang-format off
    static const char *const names[LTC_CASE_KINDS] = {
        "an ordinary light", "a view and a light along the normal", "a light with no area",
        "a point on the light", "a light that touches the horizon", "a light behind the surface",
        "a huge light", "a tiny, distant light", "a small light at roughness 0.02", "roughness 0",
        "a mirror at a grazing view", "a grazing view", "a normal that faces away from the eye",
        "an N.V that rounds to over 1", "a long, low light"};
    // clang-format on
    return names[kind];
}

const char *ltc_case_titles(size_t columns) {
    return columns == LTC_CASE_COLUMNS ? FIRST_TITLES LAST_TITLES
                                       : FIRST_TITLES VERTEX_TITLES(1) VERTEX_TITLES(2)
                                             VERTEX_TITLES(3) VERTEX_TITLES(4) VERTEX_TITLES(5)
                                                 VERTEX_TITLES(6) LAST_TITLES;
}

typedef struct casework {
    const ltcfit_brdf *brdf;
    ltcfit_isa isa;
    size_t count, columns;
    const ltc_case_options *options; /* these three are for writing */
    const ltc_sobol_point *numbers;
    float *written;
    const float *rows; /* and these for reading */
    ltc_case *cases;
    double *truths;
} casework;

static ltcfit_vec3 turned(ltcfit_vec3 a, ltcfit_vec3 by) {
    return (ltcfit_vec3){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x, a.z};
}

void ltc_turn_light(ltc_case *own, double angle) {
    const ltcfit_vec3 by = {cos(angle), sin(angle), 0};
    own->light.center = turned(own->light.center, by);
    own->light.u = turned(own->light.u, by);
    own->light.v = turned(own->light.v, by);
    own->light.vertices = own->vertices;
    for (size_t i = 0; i < own->light.vertex_count; i++)
        own->vertices[i] = turned(own->vertices[i], by);
}

static bool is_index(float x, int count) { return x >= 0 && x < (float)count && x == floorf(x); }

/* For an isotropic BRDF, turns the case so that the view's azimuth is 0. */
static ltcfit_status parse(const casework *job, const float *row, size_t index, ltc_case *own,
                           ltcfit_error *error) {
    const float *last = row + job->columns - LAST_COLUMNS;
    const ltcfit_vec3 view = ltc_load(row + VIEW);
    const bool polygon = last[SHAPE] == LTCFIT_SHAPE_POLYGON;
    const float fractions[] = {row[ROUGHNESS], row[F0], last[ROUGHNESS_Y]};
    bool sound = is_index(last[SHAPE], LTCFIT_SHAPES) && is_index(last[KIND], LTC_CASE_KINDS) &&
                 is_index(row[TWO_SIDED], 2) && polygon == (job->columns > LTC_CASE_COLUMNS) &&
                 fabs(ltc_length(view) - 1) < 1e-3 && isfinite(last[TRUTH]);
    for (size_t i = 0; i < LTC_COUNT(fractions); i++)
        sound = sound && fractions[i] >= 0 && fractions[i] <= 1;
    if (!sound)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "case %zu has a number out of range", index + 1);
    const double azimuth = atan2(view.y, view.x);
    const ltcfit_point point = {row[ROUGHNESS], ltc_saturate(view.z), last[ROUGHNESS_Y], azimuth};
    *own = (ltc_case){.point = ltc_point_for(job->brdf, point),
                      .light = {.shape = (ltcfit_shape)last[SHAPE],
                                .center = ltc_load(row + CENTER),
                                .u = ltc_load(row + U),
                                .v = ltc_load(row + V),
                                .radius = row[RADIUS],
                                .vertex_count = polygon ? LTC_POLYGON_VERTICES : 0,
                                .one_sided = row[TWO_SIDED] == 0},
                      .f0 = row[F0],
                      .truth = last[TRUTH],
                      .turn = ltc_is_anisotropic(job->brdf) ? 0 : azimuth,
                      .kind = (int)last[KIND],
                      .ambiguous = last[KIND] == TOUCHING || view.z < 0};
    for (size_t i = 0; i < own->light.vertex_count; i++)
        own->vertices[i] = ltc_load(row + VERTICES + 4 * i);
    ltc_turn_light(own, -own->turn);
    ltcfit_error cause;
    if (own->kind != NO_AREA && ltcfit_light_verify(&own->light, &cause) != LTCFIT_OK)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "case %zu: %s", index + 1, cause.message);
    return LTCFIT_OK;
}

/* Also fills in the case's `whole`. */
static ltcfit_status integrate(const casework *job, int samples, ltc_case *own, double *truth,
                               ltcfit_error *error) {
    ltc_closure closure;
    ltc_closure_init(&closure, job->brdf, own->point, job->isa);
    ltcfit_response lit = {0};
    ltc_integrate_lights(&closure, &own->light,
                         own->kind == NO_AREA || own->kind == TOUCHING ? 0 : 1,
                         &(ltc_truth_plan){samples, samples, .seed = 1}, &lit, &own->whole);
    *truth = fmax(ltc_weigh(job->brdf, own->f0, &lit, 0), 0);
    return ltc_closure_status(&closure, error);
}

static ltcfit_point point_of_kind(int kind, ltcfit_point point) {
    if (kind == HEAD_ON || kind == OVER_ONE)
        point.cos_theta = kind == HEAD_ON ? 1 : 1 + 0x1p-23;
    if (kind == GRAZING_MIRROR || kind == GRAZING || kind == TURNED_AWAY)
        point.cos_theta *= kind == TURNED_AWAY ? -0.3 : 0.02;
    if (kind == SHARP || kind == MIRROR || kind == GRAZING_MIRROR)
        point.roughness = point.roughness_y = kind == SHARP ? 0.02 : 0;
    return point;
}

/* Changes a rectangle that faces the point from 1 away. `side` is the sign of z on the lit side. */
static ltcfit_light rectangle_of_kind(int kind, ltcfit_light rect, double side) {
    const double size = fmin(ltc_length(rect.u), 0.5);
    const double scale = kind == NO_AREA ? 0 : kind == TINY_LIGHT ? 1e-3 : kind == SHARP ? 0.2 : 1;
    if (kind == HEAD_ON || kind == HUGE_LIGHT || kind == UNDER_SURFACE) {
        const double z = kind == UNDER_SURFACE ? -side : side,
                     half = kind == HUGE_LIGHT ? 2000 * size : size;
        return (ltcfit_light){.center = {0, 0, z}, .u = {half, 0, 0}, .v = {0, -z * half, 0}};
    }
    if (kind == ON_HORIZON)
        return (ltcfit_light){
            .center = {-1, 0, side * size}, .u = {0, side * size, 0}, .v = {0, 0, side * size}};
    rect.u = ltc_scale(rect.u, scale);
    rect.v = ltc_scale(rect.v, scale);
    return rect;
}

/* Of each 17 cases, two are degenerate and one faces away. A power of two would fall in step with
 * Sobol's points, and leave each kind a part of the roughnesses. */
static ltcfit_status write_case(const casework *job, size_t index, ltcfit_error *error) {
    const ltcfit_brdf *brdf = job->brdf;
    const ltc_sobol_point *numbers = &job->numbers[index];
    const uint64_t seed = ltc_seed_for(job->options->seed, index);
    const bool anisotropic = ltc_is_anisotropic(brdf);
    const int kind = index % 17 < 15 ? ORDINARY : 1 + (int)(index / 17 % (LTC_CASE_KINDS - 1));
    ltcfit_point point = point_of_kind(
        kind, ltc_test_point(numbers, anisotropic, ltc_least_roughness(anisotropic), 1));
    if (anisotropic && seed >> 60 & 1)
        point = (ltcfit_point){point.roughness_y, point.cos_theta, point.roughness, point.azimuth};
    const float turns = kind == ON_HORIZON ? 0 : (float)(seed & 0xffff) * 0x1p-16f;
    const double cosine = ltc_cos_turns(turns), sine = ltc_sin_turns(turns);
    point.azimuth = anisotropic ? 2 * LTC_PI * turns : 0;

    ltc_closure closure;
    ltc_closure_init(&closure, brdf, point, job->isa);
    ltc_test_lights placed;
    ltc_sobol_point aimed = *numbers;
    aimed.light[LTC_LIGHT_STRATEGY] = kind != ORDINARY || seed >> 61 & 1 ? 0.75f : 0.25f;
    ltc_place_lights(&aimed, &closure, &(ltcfit_check_options){.lights = 1}, NULL, seed, &placed);
    ltcfit_light light = rectangle_of_kind(kind, placed.lights[0], closure.side);
    if (index % 17 == 14)
        light.u = ltc_scale(light.u, -1);
    const float tilt = (float)(seed >> 16 & 0xff) / 256;
    if (kind == LOW_STRIP)
        ltc_shape_light(&light, LTCFIT_TEST_STRIP, tilt, NULL);
    ltc_shape_light(&light, job->options->light, kind == ORDINARY ? tilt : 0, placed.vertices[0]);
    if (light.shape == LTCFIT_SHAPE_TUBE)
        light.radius = fmin(light.radius, 0.5);

    /* An isotropic case is turned about the normal, and each is moved to a distance of its own. */
    const double across = sqrt(fmax(1 - point.cos_theta * point.cos_theta, 0));
    const double distance = kind == TINY_LIGHT ? 1000 : 0.5 + (double)(seed >> 24 & 0xff) / 32;
    const ltcfit_vec3 by = anisotropic ? (ltcfit_vec3){1, 0, 0} : (ltcfit_vec3){cosine, sine, 0};
    const ltcfit_vec3 origin =
        kind == TOUCHING ? ltc_combine(light.center, 1, light.u, light.radius > 0 ? 0 : -0.5)
                         : (ltcfit_vec3){0};
    float *row = job->written + index * job->columns, *last = row + job->columns - LAST_COLUMNS;
    memset(row, 0, job->columns * sizeof *row);
    ltc_store((ltcfit_vec3){across * cosine, across * sine, point.cos_theta}, row + VIEW);
    ltc_store(ltc_scale(turned(ltc_sub(light.center, origin), by), distance), row + CENTER);
    ltc_store(ltc_scale(turned(light.u, by), distance), row + U);
    ltc_store(ltc_scale(turned(light.v, by), distance), row + V);
    for (size_t i = 0; i < light.vertex_count; i++)
        ltc_store(ltc_scale(turned(ltc_sub(light.vertices[i], origin), by), distance),
                  row + VERTICES + 4 * i);
    row[RADIUS] = (float)(distance * light.radius);
    row[ROUGHNESS] = (float)point.roughness;
    row[F0] = ltc_has_fresnel(brdf) && (closure.side < 0 || seed >> 62 & 1)
                  ? (float)LTCFIT_DIELECTRIC_F0
                  : 1;
    row[TWO_SIDED] = job->options->two_sided;
    last[ROUGHNESS_Y] = (float)point.roughness_y;
    last[SHAPE] = (float)light.shape;
    last[KIND] = (float)kind;

    ltc_case own;
    double truth;
    LTC_TRY(parse(job, row, index, &own, error));
    LTC_TRY(integrate(job, TRUTH_SAMPLES, &own, &truth, error));
    last[TRUTH] = (float)truth;
    return LTCFIT_OK;
}

static ltcfit_status read_case(const casework *job, size_t index, ltcfit_error *error) {
    LTC_TRY(parse(job, job->rows + index * job->columns, index, &job->cases[index], error));
    return integrate(job, CHECKING_SAMPLES, &job->cases[index], &job->truths[index], error);
}

static ltcfit_status work_on_cases(void *context, size_t part, ltcfit_error *error) {
    const casework *job = context;
    for (size_t i = part * CASES_A_JOB; i < job->count && i < (part + 1) * CASES_A_JOB; i++)
        LTC_TRY((job->written ? write_case : read_case)(job, i, error));
    return LTCFIT_OK;
}

static ltcfit_status run(casework *job, const ltc_runner *runner, ltcfit_error *error) {
    LTC_TRY(ltcfit_brdf_verify(job->brdf, error));
    job->isa = runner->runtime.isa;
    return ltc_run(runner, (job->count + CASES_A_JOB - 1) / CASES_A_JOB, work_on_cases, job, error);
}

ltcfit_status ltc_write_cases(const ltcfit_brdf *brdf, const ltc_case_options *options,
                              const ltc_runner *runner, float *rows, ltcfit_error *error) {
    LTC_OWNED ltc_sobol_point *numbers = ltc_sobol_points(options->count, options->seed);
    casework job = {.brdf = brdf,
                    .count = options->count,
                    .options = options,
                    .numbers = numbers,
                    .columns = options->light == LTCFIT_TEST_POLYGON ? LTC_POLYGON_CASE_COLUMNS
                                                                     : LTC_CASE_COLUMNS};
    job.written = rows;
    return numbers ? run(&job, runner, error) : LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_read_cases(const ltcfit_brdf *brdf, const float *rows, size_t count,
                             size_t columns, const ltc_runner *runner, ltc_case *cases,
                             ltcfit_error *error) {
    LTC_OWNED double *truths = ltc_allocate(count, sizeof *truths);
    casework job = {.brdf = brdf,
                    .count = count,
                    .columns = columns,
                    .rows = rows,
                    .cases = cases,
                    .truths = truths};
    LTC_TRY(truths ? run(&job, runner, error) : LTC_OUT_OF_MEMORY(error));
    double off = 0, sum = 0;
    for (size_t i = 0; i < count; i++) {
        off += cases[i].kind == ORDINARY ? fabs(job.truths[i] - cases[i].truth) : 0;
        sum += cases[i].kind == ORDINARY ? job.truths[i] : 0;
    }
    if (!(sum > 0))
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "no ordinary case lights %s; write cases with its --brdf",
                        brdf->model->name);
    if (off > MOST_TRUTH_ERROR * sum)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "the truth is %.2g%% from that of the table's BRDF, %s; write cases with "
                        "its --brdf and --param",
                        100 * off / sum, brdf->model->name);
    return LTCFIT_OK;
}
