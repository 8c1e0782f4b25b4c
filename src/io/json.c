/* Building JSON, and writing an object of flat arrays. source_read.c reads that. */
#include "io/json.h"

#include "io/formats.h"

json_t *ltc_json_push(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

json_t *ltc_json_put(json_t *object, const char *key, json_t *item) {
    if (json_object_set_new(object, key, item) == 0)
        return object;
    json_decref(object);
    return NULL;
}

/* The note as a list of strings, one for each line. */
static int add_note(json_t *root, const char *note) {
    LTC_LOCAL(ltc_text) clean = {0};
    ltc_write_note(&clean, note);
    json_t *lines = json_array();
    int failed = clean.failed;
    for (size_t at = 0, length; at < clean.size; at += length + 1) {
        length = strcspn(clean.data + at, "\n");
        failed |= json_array_append_new(lines, json_stringn(clean.data + at, length));
    }
    return failed | json_object_set_new(root, "conventions", lines);
}

static int add_image(json_t *root, const ltc_image *image) {
    char key[LTC_NAME_SIZE + sizeof LTC_SHAPE_SUFFIX];
    ltc_format(key, sizeof key, "%s" LTC_SHAPE_SUFFIX, image->name);
    ltc_text shape = {0};
    ltc_write_shape(&shape, image);
    int failed = shape.failed || json_object_set_new(root, key, json_string(shape.data));
    ltc_text_free(&shape);
    json_t *values = json_array();
    for (size_t i = 0; i < ltc_image_values(image) && !failed; i++)
        failed = json_array_append_new(values, json_real(ltc_image_rounded(image, i)));
    return failed | json_object_set_new(root, image->name, values);
}

static int put_bytes(const char *bytes, size_t size, void *out) {
    ltc_text_append(out, bytes, size);
    ltc_text_flush(out, LTC_FLUSH_BYTES);
    return 0;
}

ltcfit_status ltc_json_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    json_t *root = json_object();
    bool failed = document->note && add_note(root, document->note);
    for (size_t i = 0; i < document->count && !failed; i++)
        failed = add_image(root, &document->images[i]);
    failed = failed || json_dump_callback(root, put_bytes, out,
                                          JSON_INDENT(1) | JSON_REAL_PRECISION(LTC_FLOAT_DIGITS));
    json_decref(root);
    ltc_text_puts(out, "\n");
    return failed ? LTC_OUT_OF_MEMORY(error) : LTCFIT_OK;
}
