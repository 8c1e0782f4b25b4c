/* Public declarations of src/light; include ltcfit.h instead. */
