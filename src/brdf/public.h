/* Public declarations of src/brdf; include ltcfit.h instead. */
