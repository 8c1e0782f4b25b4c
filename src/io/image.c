#include "io/image.h"

size_t ltc_image_values(const ltc_image *image) {
    return (size_t)image->width * (size_t)image->height * (size_t)image->depth *
           (size_t)image->layers * (size_t)image->channels;
}

int ltc_image_shape(const ltc_image *image, size_t shape[LTC_MAX_RANK]) {
    if (image->rank > 0) {
        memcpy(shape, image->shape, sizeof image->shape);
        return image->rank;
    }
    int rank = 0;
    if (image->layers > 1)
        shape[rank++] = (size_t)image->layers;
    if (image->depth > 1)
        shape[rank++] = (size_t)image->depth;
    shape[rank++] = (size_t)image->height;
    shape[rank++] = (size_t)image->width;
    shape[rank++] = (size_t)image->channels;
    return rank;
}

double ltc_shape_values(const ltc_image *image) {
    double values = 1;
    for (int i = 0; i < image->rank; i++)
        values *= (double)image->shape[i];
    return values;
}

void ltc_write_shape(ltc_text *out, const ltc_image *image) {
    size_t shape[LTC_MAX_RANK];
    const int rank = ltc_image_shape(image, shape);
    for (int i = 0; i < rank; i++)
        ltc_text_printf(out, "[%zu]", shape[i]);
}

ltcfit_status ltc_check_value_count(double values, ltcfit_error *error) {
    if (values < 1)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "an array is empty");
    if (values > (double)LTC_MAX_IMAGE_VALUES)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "an array is past the limit of %zu values",
                        LTC_MAX_IMAGE_VALUES);
    return LTCFIT_OK;
}

ltcfit_status ltc_images_admit(const ltc_images *images, size_t values, ltcfit_error *error) {
    if (images->most_values == 0 || values <= images->most_values)
        return ltc_check_value_count((double)values, error);
    return LTC_FAIL(error, LTCFIT_BAD_FILE,
                    "an array is past the limit of %zu values: a table has up to %d texels a side",
                    images->most_values, LTCFIT_MAX_SIDE);
}

ltcfit_status ltc_image_set_size(ltc_image *image, uint32_t width, uint32_t height, uint32_t depth,
                                 uint32_t layers, ltcfit_error *error) {
    const uint32_t sides[] = {width, height, depth, layers};
    double values = image->channels;
    for (size_t i = 0; i < LTC_COUNT(sides); i++) {
        if (sides[i] < 1 || sides[i] > LTC_MAX_TEXTURE_SIDE)
            return LTC_FAIL(error, LTCFIT_BAD_FILE,
                            "a texture's side of %u is outside the limits of 1 to %d", sides[i],
                            LTC_MAX_TEXTURE_SIDE);
        values *= sides[i];
    }
    image->width = (int)width;
    image->height = (int)height;
    image->depth = (int)depth;
    image->layers = (int)layers;
    return ltc_check_value_count(values, error);
}

void ltc_image_set_length(ltc_image *image, size_t values) {
    image->width = (int)values;
    image->height = image->depth = image->layers = image->channels = 1;
    if (image->rank == 0)
        image->shape[image->rank++] = values;
}

ltcfit_status ltc_image_allocate(ltc_image *image, ltcfit_error *error) {
    LTC_TRY(ltc_check_value_count((double)image->width * image->height * image->depth *
                                      image->layers * image->channels,
                                  error));
    image->texels = calloc(ltc_image_values(image), sizeof(float));
    return image->texels ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_images_add(ltc_images *images, ltc_image *image, ltcfit_error *error) {
    ltc_image *items = realloc(images->items, (images->count + 1) * sizeof *items);
    if (items) {
        items[images->count++] = *image;
        images->items = items;
    } else {
        free(image->texels);
    }
    image->texels = NULL;
    return items ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

void ltc_images_free(ltc_images *images) {
    for (size_t i = 0; i < images->count; i++)
        free(images->items[i].texels);
    free(images->items);
    *images = (ltc_images){0};
}

const ltc_image *ltc_images_find(const ltc_images *images, const char *name) {
    for (size_t i = 0; i < images->count; i++)
        if (strcmp(images->items[i].name, name) == 0)
            return &images->items[i];
    return NULL;
}
