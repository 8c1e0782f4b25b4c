/* Public declarations of src/brdf; include ltcfit.h instead. */

/* The model's parameter of this name, or NULL. */
LTCFIT_API const ltcfit_param *ltcfit_model_param(const ltcfit_model *model, const char *name);

/* Writes what a parameter allows, such as "0.25 to 4" or "eon, classic". `size` is at least 1. */
LTCFIT_API void ltcfit_param_allowed(const ltcfit_param *param, char *text, size_t size);

/* Checks the descriptor and the parameters, and tests a user's sampler against its density, which
 * takes some milliseconds. Fitting and checking do this themselves; ltcfit_ground_truth does not.
 */
LTCFIT_API ltcfit_status ltcfit_brdf_verify(const ltcfit_brdf *brdf, ltcfit_error *error);

/* A plug-in is a shared library that defines this descriptor. */
#ifdef _WIN32
extern __declspec(dllexport) const ltcfit_model ltcfit_plugin_model;
#else
extern LTCFIT_API const ltcfit_model ltcfit_plugin_model;
#endif

typedef struct ltcfit_plugin {
    const ltcfit_model *model; /* valid until the plug-in is closed */
    void *library;
} ltcfit_plugin;

/* Loads a plug-in, which runs its code, and checks its descriptor. A bare file name is looked for
 * in the current folder only. Nothing else in the library loads code. */
LTCFIT_API ltcfit_status ltcfit_plugin_open(const char *path, ltcfit_plugin *plugin,
                                            ltcfit_error *error);
LTCFIT_API void ltcfit_plugin_close(ltcfit_plugin *plugin);
