#include <stdlib.h>
#define TUNE(name, value) ({ static double v_ = -1e300; if (v_ == -1e300) { const char *s_ = getenv("T_" #name); v_ = s_ ? atof(s_) : (value); } v_; })
