/* Public declarations of src/store; include ltcfit.h instead. */
