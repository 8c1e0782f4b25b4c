/* Writing the table once in each format. */
#include "bundle/bundle.h"
#include "codegen/addon.h"
#include "codegen/header.h"
#include "io/container.h"
#include "io/image.h"
#include "pack/layout.h"

/* One copy in the making. */
typedef struct draft {
    ltc_copy *copy;
    float *stream;
    int image_count;
    ltc_image images[2 * LTC_MAX_BOUND_IMAGES]; /* a header has each in two encodings */
    ltc_text note;
} draft;

static ltcfit_status begin(ltc_bundle *bundle, ltcfit_format format, ltcfit_encoding encoding,
                           draft *out, ltcfit_error *error) {
    ltc_packed packed;
    LTC_TRY(ltc_bundle_texels(bundle, encoding, &packed, error));
    out->copy = &bundle->manifest.copies[bundle->manifest.copy_count++];
    *out->copy = (ltc_copy){.format = format, .layout = packed.layout};
    out->stream = packed.stream;
    out->image_count = ltc_layout_images(&packed.layout, packed.stream, out->images);
    return LTCFIT_OK;
}

/* Call this once the copy has its names. */
static const char *note_for(const ltc_bundle *bundle, draft *out, int part) {
    out->note.size = 0; /* a failure stays recorded */
    ltc_write_origin(bundle, &out->note);
    ltc_write_conventions(&out->copy->layout, &out->note);
    if (part > 0)
        ltc_manifest_write_line(&bundle->manifest, out->copy, part, &out->note);
    return out->note.data;
}

static ltcfit_status add_document(ltc_bundle *bundle, const draft *out, int file,
                                  const ltc_image *images, int count, ltcfit_error *error) {
    const ltc_document document = {
        images,
        (size_t)count,
        out->note.data,
        bundle->request.options.zstd || (bundle->request.own && bundle->request.own->zstd),
        &bundle->runner,
        false};
    ltc_text *bytes;
    LTC_TRY(ltc_bundle_add(bundle, out->copy->files[file], &bytes, error));
    return ltc_container_write(out->copy->format, &document, bytes, error);
}

/* Where a format has no layers or slices they follow each other downwards, in the same order. Where
 * it has any shape, the two axes that share a texture's depth stay apart. */
static void shape_for(const ltc_copy *copy, ltc_image *image) {
    const ltc_container *container = ltc_container_of(copy->format);
    const ltcfit_grid *grid = &copy->layout.grid;
    if (!(container->flags & LTC_HOLDS_LAYERS)) {
        image->height *= image->layers * image->depth;
        image->layers = image->depth = 1;
    } else if (image->depth > 1 && !(container->flags & LTC_IS_TEXTURE)) {
        image->rank = 0;
        if (image->depth > ltc_grid_slices(grid))
            image->shape[image->rank++] = (size_t)(image->depth / ltc_grid_slices(grid));
        for (int axis = grid->axis_count - 1; axis >= 0; axis--)
            image->shape[image->rank++] = (size_t)grid->axes[axis].size;
        image->shape[image->rank++] = (size_t)image->channels;
    }
}

static ltcfit_status add_file_for_each_image(ltc_bundle *bundle, draft *out, ltcfit_error *error) {
    for (int i = 0; i < out->image_count; i++) {
        note_for(bundle, out, i + 1);
        shape_for(out->copy, &out->images[i]);
        out->images[i].name[0] = '\0';
        LTC_TRY(add_document(bundle, out, i, &out->images[i], 1, error));
    }
    return LTCFIT_OK;
}

/* The copy lists those that are in its own encoding. */
static void name_arrays(const ltc_bundle *bundle, draft *out, int first, const char *ending) {
    ltc_copy *copy = out->copy;
    for (int i = first; i < first + out->image_count; i++) {
        ltc_image *image = &out->images[i];
        char name[LTC_NAME_SIZE];
        snprintf(name, sizeof name, "%s%.8s%s", bundle->request.options.prefix,
                 *image->name ? image->name : LTC_WHOLE_TABLE_SUFFIX, ending);
        memcpy(image->name, name, sizeof name);
        if (image->encoding == copy->layout.encoding)
            memcpy(copy->arrays[copy->array_count++], name, sizeof name);
        shape_for(copy, image);
    }
}

/* The header holds floats for its lookup function, and halves or UNORM codes to upload. */
static ltcfit_status add_header(ltc_bundle *bundle, draft *out, ltcfit_error *error) {
    const ltcfit_encoding own = out->copy->layout.encoding;
    const int count = out->image_count;
    ltc_packed plain, coded;
    LTC_TRY(ltc_bundle_texels(bundle, LTCFIT_ENCODING_FLOAT, &plain, error));
    LTC_TRY(ltc_bundle_texels(bundle, own == LTCFIT_ENCODING_FLOAT ? LTCFIT_ENCODING_HALF : own,
                              &coded, error));
    ltc_layout_images(&plain.layout, plain.stream, out->images);
    ltc_layout_images(&coded.layout, coded.stream, out->images + count);
    char ending[16];
    snprintf(ending, sizeof ending, "_%s", ltc_encoding_name(coded.layout.encoding));
    name_arrays(bundle, out, 0, "");
    name_arrays(bundle, out, count, ending);
    ltc_text *bytes;
    LTC_TRY(ltc_bundle_add(bundle, out->copy->files[0], &bytes, error));
    ltc_write_comment(bytes, "// ", note_for(bundle, out, 1));
    ltc_header_open(bundle->request.options.prefix, bytes);
    const ltc_document document = {
        .images = out->images, .count = 2 * (size_t)count, .runner = &bundle->runner};
    LTC_TRY(ltc_container_write(LTCFIT_FORMAT_H, &document, bytes, error));
    ltc_header_close(&plain.layout, bundle->manifest.brdfs, bundle->request.options.prefix, bytes);
    return LTCFIT_OK;
}

static ltcfit_status add_usual_files(ltc_bundle *bundle, ltcfit_format format, draft *out,
                                     ltcfit_error *error) {
    const ltc_container *container = ltc_container_of(format);
    LTC_TRY(begin(bundle, format, ltc_request_encoding(&bundle->request, format), out, error));
    ltc_copy *copy = out->copy;
    if (!(container->flags & LTC_HOLDS_SEVERAL)) {
        for (; copy->file_count < out->image_count; copy->file_count++)
            snprintf(copy->files[copy->file_count], LTC_NAME_SIZE, "%s%.8s.%s",
                     bundle->request.stem, out->images[copy->file_count].name,
                     container->extension);
        return add_file_for_each_image(bundle, out, error);
    }
    snprintf(copy->files[copy->file_count++], LTC_NAME_SIZE, "%s%s.%s", bundle->request.stem,
             format == LTCFIT_FORMAT_JSON ? LTC_WHOLE_TABLE_SUFFIX : "", container->extension);
    if (format == LTCFIT_FORMAT_H)
        return add_header(bundle, out, error);
    name_arrays(bundle, out, 0, "");
    note_for(bundle, out, 1);
    return add_document(bundle, out, 0, out->images, out->image_count, error);
}

static ltcfit_status add_interleaved_file(ltc_bundle *bundle, draft *out, ltcfit_error *error) {
    const ltcfit_layout *layout = &out->copy->layout;
    const size_t values = ltc_layout_values(layout);
    ltc_image image = out->images[0];
    image.channels = (int)(values / ltcfit_grid_cells(&layout->grid));
    LTC_OWNED float *texels = image.texels = ltc_allocate(values, sizeof *texels);
    if (!texels)
        return LTC_OUT_OF_MEMORY(error);
    ltc_layout_interleave(layout, false, out->stream, image.texels);
    shape_for(out->copy, &image);
    if (image.rank > 0 && image.channels == LTC_MATRIX_ENTRIES) {
        image.shape[image.rank - 1] = 3;
        image.shape[image.rank++] = 3;
    }
    return add_document(bundle, out, 0, &image, 1, error);
}

/* Writes one table's file in an engine's syntax. */
static ltcfit_status add_source_file(ltc_bundle *bundle, const ltc_own_file *file, int table,
                                     draft *out, ltcfit_error *error) {
    const char *brdf = bundle->manifest.brdfs[table].name;
    char name[LTC_NAME_SIZE];
    if (!ltc_name_for_brdf(file->name, brdf, name) && strchr(file->name, '$'))
        LTC_TRY(ltc_names_add(&bundle->notes, error,
                              "the engine has no lighting model for %s; add one that reads %s",
                              brdf, name));
    ltc_image textures[LTCFIT_MAX_TEXTURES];
    for (int t = 0; t < out->image_count; t++) {
        textures[t] = out->images[t];
        textures[t].layers = 1;
        textures[t].texels = out->stream + ltc_layout_offset(&out->copy->layout, table, 0, t);
    }
    ltc_text *bytes;
    LTC_TRY(ltc_bundle_add(bundle, name, &bytes, error));
    if (!out->note.data)
        return LTC_OUT_OF_MEMORY(error);
    if (ltc_bundle_writes_coefficients(bundle)) {
        ltc_write_comment(bytes, "// ", out->note.data);
        ltc_write_threejs_table(bundle->tables[0]->closed_form, bytes);
        return LTCFIT_OK;
    }
    return ltc_syntax_write(file->syntax, textures, brdf, out->note.data, bytes, error);
}

static ltcfit_status add_source_files(ltc_bundle *bundle, const ltc_own_file *file, draft *out,
                                      ltcfit_error *error) {
    ltc_copy *copy = out->copy;
    for (int table = 0; table < copy->layout.table_count; table++) {
        const char *brdf = bundle->manifest.brdfs[table].name;
        ltc_name_for_brdf(file->name, brdf, copy->files[copy->file_count++]);
        for (int t = 0; t < out->image_count; t++)
            ltc_name_for_brdf(file->syntax->arrays[t], brdf, copy->arrays[copy->array_count++]);
    }
    for (int table = 0; table < copy->layout.table_count; table++) {
        note_for(bundle, out, table + 1);
        LTC_TRY(add_source_file(bundle, file, table, out, error));
    }
    return LTCFIT_OK;
}

static ltcfit_status add_own_files(ltc_bundle *bundle, draft *out, ltcfit_error *error) {
    const ltc_target *target = bundle->request.own;
    LTC_TRY(begin(bundle, target->format == LTCFIT_FORMATS ? LTCFIT_FORMAT_C : target->format,
                  target->floats ? LTCFIT_ENCODING_FLOAT : target->public.layout.encoding, out,
                  error));
    if (target->files[0].syntax)
        return add_source_files(bundle, &target->files[0], out, error);
    ltc_copy *copy = out->copy;
    copy->interleaved = target->interleaved;
    for (; copy->file_count < (copy->interleaved ? 1 : out->image_count); copy->file_count++)
        snprintf(copy->files[copy->file_count], LTC_NAME_SIZE, "%s",
                 target->files[copy->file_count].name);
    LTC_TRY(copy->interleaved ? add_interleaved_file(bundle, out, error)
                              : add_file_for_each_image(bundle, out, error));
    note_for(bundle, out, 0);
    for (int i = copy->file_count; i < LTC_MAX_OWN_FILES && target->files[i].name; i++)
        LTC_TRY(add_source_file(bundle, &target->files[i], 0, out, error));
    return LTCFIT_OK;
}

ltcfit_status ltc_bundle_add_formats(ltc_bundle *bundle, ltcfit_error *error) {
    draft out = {0};
    ltcfit_status status = bundle->request.own ? add_own_files(bundle, &out, error) : LTCFIT_OK;
    for (ltcfit_format format = 0; format < LTCFIT_FORMATS && status == LTCFIT_OK; format++)
        if (bundle->request.formats >> format & 1)
            status = add_usual_files(bundle, format, &out, error);
    if (status == LTCFIT_OK && out.note.failed)
        status = LTC_OUT_OF_MEMORY(error);
    ltc_text_free(&out.note);
    return status;
}
