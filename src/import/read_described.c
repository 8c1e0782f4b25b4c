/* Reading the files that a manifest describes. */
#include "import/read.h"
#include "io/container.h"
#include "pack/layout.h"
#include "pack/targets.h"

/* Whether a file's own header says what the manifest does. A format without layers stacks them. */
static bool header_agrees(const ltc_image *held, const ltc_image *listed, bool is_text) {
    const size_t channels = (size_t)listed->channels;
    if (ltc_image_values(held) != ltc_image_values(listed) ||
        (!is_text && held->encoding != listed->encoding))
        return false;
    for (size_t c = 0; c < channels && held->mapped; c++)
        if (held->scale[c] != listed->scale[c] || held->bias[c] != listed->bias[c])
            return false;
    if (held->rank == 0)
        return held->width == listed->width && held->channels == listed->channels &&
               ((held->height == listed->height && held->layers == listed->layers) ||
                held->layers * held->depth == 1);
    return held->rank == 1 || (held->shape[held->rank - 1] == channels &&
                               held->shape[held->rank - 2] == (size_t)listed->width);
}

/* Finds the images that make up the stream. Returns whether together they are as long as it. */
static bool gather(const ltc_copy *copy, const ltc_images *images, ltc_images *parts) {
    parts->count = (size_t)(copy->array_count ? copy->array_count : copy->file_count);
    if (!copy->array_count && images->count != parts->count)
        return false;
    size_t values = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const ltc_image *image =
            copy->array_count ? ltc_images_find(images, copy->arrays[i]) : &images->items[i];
        if (!image)
            return false;
        parts->items[i] = *image;
        values += ltc_image_values(image);
    }
    return values == ltc_layout_values(&copy->layout);
}

static ltcfit_status join(const ltc_copy *copy, const ltc_images *parts, float *stream,
                          ltcfit_error *error) {
    if (copy->interleaved && parts->count == 1) {
        ltc_layout_interleave(&copy->layout, true, parts->items->texels, stream);
        return LTCFIT_OK;
    }
    ltc_image bound[LTC_MAX_BOUND_IMAGES];
    const bool one_each = (size_t)ltc_layout_images(&copy->layout, stream, bound) == parts->count;
    const bool is_text = ltc_container_of(copy->format)->flags & LTC_IS_TEXT;
    for (size_t i = 0; i < parts->count; i++) {
        const ltc_image *part = &parts->items[i];
        const size_t values = ltc_image_values(part);
        if (one_each && !copy->array_count && !header_agrees(part, &bound[i], is_text))
            return LTC_FAIL(error, LTCFIT_BAD_FILE,
                            "%s: its header gives another size, format or mapping than the "
                            "manifest: one of them is edited or from another run",
                            part->path);
        memcpy(stream, part->texels, values * sizeof *stream);
        stream += values;
        /* Only the manifest has the mapping of a format that holds no text. */
        if (one_each && bound[i].mapped && !part->mapped && values == ltc_image_values(&bound[i])) {
            const ltc_image mapping = bound[i];
            bound[i].mapped = false;
            ltc_image_apply_mapping(&bound[i], mapping.scale, mapping.bias);
        }
    }
    return LTCFIT_OK;
}

static ltcfit_status read_stream(const ltc_manifest *manifest, const ltc_copy *copy,
                                 const ltcfit_names *paths, ltc_images *images, float **stream,
                                 ltcfit_loaded *loaded, ltcfit_error *error) {
    for (size_t i = 0; i < paths->count; i++)
        LTC_TRY(ltc_images_load(paths->items[i], copy->layout.encoding, images, NULL, error));
    LTC_TRY(ltc_expand_coefficients(paths->items[0], images, error));
    ltc_syntax_read(manifest->target, images);
    ltc_image room[LTCFIT_MAX_TABLES];
    ltc_images parts = {.items = room};
    if (!gather(copy, images, &parts))
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "%s: its table is not of the size that the manifest gives: it is "
                        "truncated, edited or from another run",
                        paths->items[0]);
    *stream = malloc(ltc_layout_values(&copy->layout) * sizeof **stream);
    if (!*stream)
        return LTC_OUT_OF_MEMORY(error);
    LTC_TRY(join(copy, &parts, *stream, error));
    return ltc_note_unused_arrays(images, &parts, loaded, error);
}

ltcfit_status ltc_read_described(const ltc_manifest *manifest, const ltc_copy *copy,
                                 const ltcfit_names *paths, size_t table, ltcfit_loaded *loaded,
                                 ltcfit_error *error) {
    const ltcfit_layout *layout = &copy->layout;
    /* Twice over, since a row of CSV holds its position too. */
    const size_t most = 2 * ltc_layout_values(layout);
    ltc_images images = {.most_values = most > LTC_MAX_BARE_VALUES ? most : LTC_MAX_BARE_VALUES};
    ltcfit_texels *texels = &loaded->input->texels;
    float *stream = NULL;
    ltcfit_status status = read_stream(manifest, copy, paths, &images, &stream, loaded, error);
    ltc_images_free(&images);
    if (status == LTCFIT_OK)
        status = ltc_texels_extract(layout, stream, (int)table, texels, error);
    free(stream);
    LTC_TRY(status);
    ltc_layout_round(&texels->layout, texels->values);
    texels->brdf = manifest->brdfs[table];
    texels->f0 = manifest->f0[table];
    loaded->layout = *layout;
    loaded->target = loaded->input->named = manifest->target;
    loaded->described = true;
    return LTCFIT_OK;
}
