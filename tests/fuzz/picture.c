/* Fuzzes the readers of pictures, and holds them to a promise: what they read can be a light. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "io/picture.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *data = calloc(size + 1, 1); /* no longer than it must be, so an overrun is caught */
    memcpy(data, bytes, size);
    ltc_picture picture = {.path = "", .most_texels = 1 << 14};
    ltcfit_error error;
    if (ltc_picture_read(&(ltc_source){.data = data, .size = size}, &picture, &error) == LTCFIT_OK)
        for (int i = 0; i < 3 * picture.width * picture.height; i++)
            if (!isfinite(picture.rgb[i]) || picture.rgb[i] < 0)
                abort();
    ltc_picture_free(&picture);
    free(data);
    return 0;
}
