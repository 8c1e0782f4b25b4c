/* A BRDF as GLSL, which OpenGL evaluates at each direction that the library asks for. */
#include "brdf/brdf.h"
#include "brdf_options.h"
#include "codegen/own_code.h"
#include "opengl.h"

#define NO_BRDF                                                                                    \
    "%s must define `float brdf(vec3 view, vec3 light, float roughness)`, or the same with `vec2 " \
    "roughness`"

enum { COSINES = 512 };

typedef struct glsl_model {
    ltcfit_model model;
    gl_program program;
    float fresnel[2][COSINES + 1]; /* of a dielectric and of a metal */
} glsl_model;

static float least_roughness(const ltcfit_model *model) {
    return model->flags & LTCFIT_MODEL_HELD ? LTCFIT_HELD_ROUGHNESS : 0;
}

static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {
    glsl_model *own = (glsl_model *)surface->model;
    const float *view = surface->view, least = least_roughness(surface->model),
                along = fmaxf(surface->roughness, least),
                across = fmaxf(sqrtf(surface->alpha_y), least);
    float rows[LTCFIT_BATCH][8];
    for (size_t i = 0; i < batch->count; i++) {
        const float row[] = {view[0],     view[1],     view[2],     along,
                             batch->x[i], batch->y[i], batch->z[i], across};
        memcpy(rows[i], row, sizeof row);
    }
    gl_run(&own->program, rows[0], batch->count, batch->value);
}

/* Walks through the smoothest lobe in the plane of incidence, 16 alpha to each side of the mirror
 * direction, and sets the flags that describe its peak. Returns whether rounding has spoilt it,
 * which shows as a NaN, a flat top, or second differences that no lobe of that width has. */
static bool probe_mirror(ltcfit_model *model) {
    enum { MIRROR = LTCFIT_BATCH / 2, STEPS_PER_ALPHA = 8 };
    const ltcfit_brdf brdf = ltcfit_brdf_of(model);
    const double roughness = least_roughness(model);
    const ltcfit_surface surface =
        ltc_surface_at(&brdf, (ltcfit_point){roughness, 0.8, roughness, 0});
    ltcfit_batch line = {.count = LTCFIT_BATCH};
    for (int i = 0; i < LTCFIT_BATCH; i++) {
        const double angle = acos(0.8) + (double)surface.alpha_x * (i - MIRROR) / STEPS_PER_ALPHA;
        line.x[i] = (float)-sin(angle);
        line.z[i] = (float)cos(angle);
    }
    model->evaluate(&surface, &line);
    const float *f = line.value;
    double sum = 0, jitter = 0;
    for (int i = 1; i + 1 < LTCFIT_BATCH; i++) {
        sum += f[i];
        jitter += fabsf(f[i - 1] - 2 * f[i] + f[i + 1]);
    }
    model->flags &= LTCFIT_MODEL_ANISOTROPIC | LTCFIT_MODEL_HELD;
    if (f[MIRROR] > 100 * ltc_brdf_evaluate(&brdf, &surface, 0, 0, 1).value)
        model->flags |=
            LTCFIT_MODEL_MIRRORED | (f[0] < 1e-6f * f[MIRROR] ? LTCFIT_MODEL_GAUSSIAN : 0U);
    return !(jitter <= 0.1 * sum) ||
           (model->flags & LTCFIT_MODEL_MIRRORED && f[MIRROR] == f[MIRROR + 4 * STEPS_PER_ALPHA]);
}

void give_shader(ltcfit_model *model, const char *path) {
    model->shader = read_glsl(path);
    if (!ltc_code_declares(model->shader, "brdf"))
        die(EXIT_WRONG_CALL, NO_BRDF, path);
    model->flags |= LTCFIT_MODEL_HELD; /* as the values are */
    probe_mirror(model);
}

static float read_fresnel(const ltcfit_model *model, float v_dot_h, float f0) {
    const float *values = ((const glsl_model *)model)->fresnel[f0 == 1],
                at = fminf(fmaxf(v_dot_h, 0), 0.999999f) * COSINES;
    return values[(int)at] + (at - floorf(at)) * (values[(int)at + 1] - values[(int)at]);
}

static void tabulate_fresnel(glsl_model *own) {
    gl_program program = own->program;
    program.call = "dot(fresnel(ltc_row[0].x, ltc_row[0].yyy, vec3(1.0)), vec3(1.0 / 3.0))";
    if (!gl_accepts(&program))
        die(EXIT_WRONG_CALL,
            "%s: fresnel must be `vec3 fresnel(float v_dot_h, vec3 f0, vec3 f90)`; give a helper "
            "another name",
            program.path);
    for (int i = 0; i < 2 * (COSINES + 1); i++) {
        const int metal = i % 2, step = i / 2;
        const float row[8] = {fmaxf((float)step / COSINES, 1e-4f),
                              metal ? 1 : (float)LTCFIT_DIELECTRIC_F0};
        gl_run(&program, row, 1, &own->fresnel[metal][step]);
        if (!isfinite(own->fresnel[metal][step]))
            die(EXIT_WRONG_CALL, "%s: fresnel gave NaN or infinity for v_dot_h %g, f0 %g and f90 1",
                program.path, row[0], row[1]);
    }
    own->model.fresnel = read_fresnel;
}

static bool accepts(glsl_model *own, const char *call) {
    own->program.call = call;
    return gl_accepts(&own->program);
}

ltcfit_model *model_of_glsl(const char *path, const char *name) {
    static glsl_model models[MAX_PLUGINS];
    static size_t count;
    glsl_model *own = &models[count++];
    const char *text = read_glsl(path);
    own->model =
        (ltcfit_model){LTCFIT_MODEL_VERSION, 0, name, "A BRDF given as GLSL", .evaluate = evaluate,
                       .shader = text};
    own->program = (gl_program){path, text, .vectors = 2,
                                .advice = "give --plugin its values as well, as in a.npy+a.glsl "
                                          "(see `ltcfit directions`), or a library in C"};
    if (ltc_code_declares(text, "fresnel"))
        tabulate_fresnel(own);
    if (!accepts(own, "brdf(ltc_row[0].xyz, ltc_row[1].xyz, ltc_row[0].w)")) {
        own->model.flags = LTCFIT_MODEL_ANISOTROPIC;
        if (!accepts(own, "brdf(ltc_row[0].xyz, ltc_row[1].xyz, vec2(ltc_row[0].w, ltc_row[1].w))"))
            die(EXIT_WRONG_CALL, NO_BRDF, path);
    }
    if (probe_mirror(&own->model)) {
        own->model.flags |= LTCFIT_MODEL_HELD;
        probe_mirror(&own->model);
    }
    return &own->model;
}
