/* Reads a table that was fitted during the build. It needs no library. */
#include <stdio.h>

#include "ltc.h"

int main(void) {
    const ltc_lobe lobe = ltc_lookup(0.5, 0.5); /* roughness, cos theta */
    printf("magnitude %.3f\n", lobe.magnitude);
    return 0;
}
