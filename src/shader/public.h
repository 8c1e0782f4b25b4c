/* Public declarations of src/shader; include ltcfit.h instead. */
