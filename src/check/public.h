/* Public declarations of src/check; include ltcfit.h instead. */
