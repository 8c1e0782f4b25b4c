/* Public declarations of src/report; include ltcfit.h instead. */
