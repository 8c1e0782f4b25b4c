/* three.js's table file may hold a closed form, from which it builds its textures at start-up. */
#include "import/read.h"
#include "pack/layout.h"
#include "pack/pack.h"
#include "pack/targets.h"
#include "table/table.h"

ltcfit_status ltc_texels_of(const ltcfit_table *table, ltcfit_layout layout, ltcfit_texels *texels,
                            ltcfit_error *error) {
    const ltc_runner runner = ltc_runner_of(&(ltcfit_runtime){.threads = 1});
    ltc_packed packed;
    layout.encoding = LTCFIT_ENCODING_FLOAT;
    const ltcfit_status status = ltc_pack(&table, &layout, &runner, &packed, error);
    *texels = (ltcfit_texels){.layout = layout, .values = packed.stream};
    return status;
}

static ltcfit_status add_textures(const ltcfit_texels *texels, const char *path, ltc_images *images,
                                  ltcfit_error *error) {
    ltc_image textures[LTC_MAX_BOUND_IMAGES];
    const int count = ltc_layout_images(&texels->layout, texels->values, textures);
    for (int t = 0; t < count; t++) {
        ltc_image image = {.path = path, .encoding = LTCFIT_ENCODING_FLOAT};
        snprintf(image.name, sizeof image.name, "%s", ltc_syntax_threejs.arrays[t]);
        ltc_image_set_length(&image, ltc_image_values(&textures[t]));
        LTC_TRY(ltc_image_allocate(&image, error));
        memcpy(image.texels, textures[t].texels, ltc_image_values(&image) * sizeof *image.texels);
        LTC_TRY(ltc_images_add(images, &image, error));
    }
    return LTCFIT_OK;
}

ltcfit_status ltc_expand_coefficients(const char *path, ltc_images *images, ltcfit_error *error) {
    const ltc_image *array = ltc_images_find(images, LTC_COEFFICIENTS_ARRAY);
    if (!array || ltc_images_find(images, ltc_syntax_threejs.arrays[0]))
        return LTCFIT_OK;
    ltcfit_closed_form closed_form = {0};
    if (ltc_image_values(array) != LTCFIT_COEFFICIENTS)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: its closed form has %zu coefficients, not %d",
                        path, ltc_image_values(array), LTCFIT_COEFFICIENTS);
    memcpy(closed_form.coefficients, array->texels, sizeof closed_form.coefficients);
    /* The textures take the array's place. */
    ltc_image *spent = images->items + (array - images->items);
    free(spent->texels);
    memmove(spent, spent + 1, (size_t)(images->items + --images->count - spent) * sizeof *spent);
    if (ltc_closed_form_verify(&closed_form, NULL) != LTCFIT_OK)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "%s: a coefficient of its closed form is huge or not a number", path);
    ltcfit_table *table;
    LTC_TRY(ltc_closed_form_table(&closed_form, &table, error));
    ltcfit_texels texels;
    ltcfit_status status = ltc_texels_of(table, ltcfit_target_at(0)->layout, &texels, error);
    if (status == LTCFIT_OK)
        status = add_textures(&texels, path, images, error);
    free(texels.values);
    ltcfit_table_free(table);
    return status;
}
