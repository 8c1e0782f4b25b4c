/* Naming the files, arrays and channels that were given and are no part of the table. */
#include "import/read.h"
#include "io/files.h"
#include "pack/layout.h"

enum { LIST_SIZE = 512 };

static ltcfit_status note(const char *kind, const char *list, ltcfit_loaded *loaded,
                          ltcfit_error *error) {
    return *list ? ltc_names_add(&loaded->notes, error, "these %s were not used: %s", kind, list)
                 : LTCFIT_OK;
}

ltcfit_status ltc_note_unused_files(const ltcfit_names *paths, const ltc_manifest *manifest,
                                    ltcfit_loaded *loaded, ltcfit_error *error) {
    char list[LIST_SIZE] = "";
    for (size_t i = 0; i < paths->count; i++) {
        const ltc_listed_file *file = ltc_manifest_find(manifest, ltc_path_name(paths->items[i]));
        if ((!file || file->earlier) && !ltc_names_have_file(&loaded->files, paths->items[i]))
            ltc_list_add(list, sizeof list, paths->items[i]);
    }
    return note("files", list, loaded, error);
}

const char *ltc_array_name(const ltc_image *array) {
    return *array->name ? array->name : ltc_path_name(array->path);
}

bool ltc_values_agree(const float *a, const float *b, size_t count) {
    size_t apart = 0; /* rounding may move a few texels far, to keep them regular */
    for (size_t i = 0; i < count; i++)
        apart += fabsf(a[i] - b[i]) <= 0.02f * (1 + fabsf(a[i]) + fabsf(b[i])) ? 0 : 1;
    return apart <= count / 256;
}

bool ltc_repeats_array(const ltc_image *array, const ltc_image *other) {
    const size_t length = strlen(other->name);
    bool named = false;
    if (length > 0 && strncmp(array->name, other->name, length) == 0 && array->name[length] == '_')
        for (size_t i = 0; i < LTCFIT_ENCODINGS; i++)
            named |= strcmp(array->name + length + 1, ltc_encoding_name(i)) == 0;
    return named && ltc_image_values(array) == ltc_image_values(other);
}

ltcfit_status ltc_note_unused_arrays(const ltc_images *all, const ltc_images *used,
                                     ltcfit_loaded *loaded, ltcfit_error *error) {
    char list[LIST_SIZE] = "";
    for (const ltc_image *array = all->items; array < all->items + all->count; array++) {
        bool read = ltc_image_values(array) < LTC_SMALLEST_MATRIX;
        for (const ltc_image *part = used->items; part < used->items + used->count; part++)
            read |= part->texels == array->texels ||
                    ((ltc_repeats_array(array, part) || ltc_repeats_array(part, array)) &&
                     ltc_values_agree(array->texels, part->texels, ltc_image_values(part)));
        if (!read)
            ltc_list_add(list, sizeof list, ltc_array_name(array));
    }
    return note("arrays", list, loaded, error);
}

bool ltc_channel_is_blank(const ltcfit_texels *texels, int texture, int channel) {
    const size_t cells = ltcfit_grid_cells(&texels->layout.grid);
    const size_t step = texels->planar ? 1 : (size_t)texels->layout.textures[texture].channel_count;
    const float *values = texels->values + ltc_layout_offset(&texels->layout, 0, 0, texture) +
                          (size_t)channel * (texels->planar ? cells : 1);
    for (size_t cell = 1; cell < cells; cell++)
        if (values[cell * step] != *values)
            return false;
    return true;
}

bool ltc_channel_is_unused(const ltcfit_texels *texels, const ltcfit_layout *layout, int texture,
                           int channel) {
    return (texture >= layout->texture_count ||
            layout->textures[texture].channels[channel] == LTCFIT_CHANNEL_ZERO) &&
           !ltc_channel_is_blank(texels, texture, channel);
}

ltcfit_status ltc_note_unused_channels(ltcfit_loaded *loaded, ltcfit_error *error) {
    const ltcfit_texels *texels = &loaded->input->texels;
    ltcfit_names *notes = &loaded->notes;
    if (notes->count > 0 && strstr(notes->items[notes->count - 1], "channels were not used"))
        free(notes->items[--notes->count]); /* which was of another layout */
    char list[LIST_SIZE] = "", name[32];
    for (int t = 0; t < texels->layout.texture_count; t++)
        for (int c = 0; c < texels->layout.textures[t].channel_count; c++) {
            ltc_format(name, sizeof name, "%c of texture %d", "rgba"[c], t + 1);
            if (ltc_channel_is_unused(texels, &loaded->layout, t, c))
                ltc_list_add(list, sizeof list, name);
        }
    return note("channels", list, loaded, error);
}
