/* A BRDF of your own: here GTR1, the clear coat of Burley 2012.
 *
 *     cc -O2 -shared -fPIC -I/folder/of/ltcfit.h my_brdf.c -o my_brdf.so -lm
 *     ltcfit fit --plugin my_brdf.so --param masking=0.25 -o coat
 */
#include <ltcfit.h>
#include <math.h>

static const ltcfit_param params[] = {{"masking", "The masking term's alpha", 0.25, 0, 1, NULL}};

/* Smith's G1 for GGX, over 2 z. */
static double smith(double z, double a) { return 1 / (z + sqrt(a * a + (1 - a * a) * z * z)); }

/* Writes BRDF x cosine, with Fresnel 1, for each unit direction. The normal is +z, and what you
 * write for a direction under the surface is ignored. Several threads call this at once. */
static void evaluate(const ltcfit_surface *surface, ltcfit_batch *batch) {
    const float *view = surface->view;
    const double alpha = fmin(surface->alpha_x, 0.999), a2 = alpha * alpha; /* roughness^2, ^4 */
    const double masking = surface->params[0];
    const double scale = (a2 - 1) / (3.14159265358979 * log(a2)) * smith(view[2], masking);
    for (size_t i = 0; i < batch->count; i++) {
        const double x = view[0] + batch->x[i], y = view[1] + batch->y[i],
                     z = view[2] + batch->z[i];
        /* Not 1 + (a2 - 1) cos^2, which cancels on a smooth surface. */
        const double d = (x * x + y * y + z * z) / (x * x + y * y + a2 * z * z);
        batch->value[i] = (float)(scale * d * smith(batch->z[i], masking) * batch->z[i]);
    }
}

/* The same function for the shaders that ltcfit writes. The model's parameters follow the
 * roughness. */
static const char shader[] =
    "float smith(float z, float a) { return 1.0 / (z + sqrt(mix(z * z, 1.0, a * a))); }\n"
    "float brdf(vec3 view, vec3 light, float roughness, float masking) {\n"
    "    float a2 = pow(min(roughness * roughness, 0.999), 2.0);\n"
    "    vec3 h = view + light;\n"
    "    float d = (a2 - 1.0) / log(a2) * dot(h, h) / (dot(h.xy, h.xy) + a2 * h.z * h.z);\n"
    "    return d / 3.14159265 * smith(view.z, masking) * smith(light.z, masking) * light.z;\n"
    "}\n";

const ltcfit_model ltcfit_plugin_model = {.version = LTCFIT_MODEL_VERSION,
                                          .name = "my-coat",
                                          .params = params,
                                          .param_count = 1,
                                          .evaluate = evaluate,
                                          .shader = shader};
