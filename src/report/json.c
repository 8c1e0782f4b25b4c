#include "io/files.h"
#include "report/study.h"

json_t *ltc_json_number(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *ltc_json_text(const char *text) {
    json_t *value = json_string(text);
    if (value)
        return value;
    LTC_LOCAL(ltc_text) plain = {0};
    for (const char *c = text; *c; c++)
        ltc_text_append(&plain, *c & 0x80 ? "?" : c, 1);
    return plain.failed ? NULL : json_string(plain.data);
}

json_t *ltc_json_base64(const void *bytes, size_t size) {
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const uint8_t *in = bytes;
    const size_t length = (size + 2) / 3 * 4;
    LTC_OWNED char *out = ltc_allocate(1, length + 1);
    for (size_t i = 0; out && i < size; i += 3) {
        uint32_t group = 0;
        for (size_t k = 0; k < 3; k++)
            group = group << 8 | (i + k < size ? in[i + k] : 0U);
        for (size_t k = 0; k < 4; k++)
            out[i / 3 * 4 + k] = digits[i + k <= size ? group >> (18 - 6 * k) & 63 : 64];
    }
    return json_stringn_nocheck(out, length);
}

double ltc_plot_axis_at(const ltc_plot_axis *axis, int cell) {
    return axis->from + (cell + 0.5) / axis->count * (axis->to - axis->from);
}

json_t *ltc_json_axis(const ltc_plot_axis *axis) {
    return json_pack("{ss ss so so si}", "name", axis->name, "unit", axis->unit, "from",
                     ltc_json_number(axis->from), "to", ltc_json_number(axis->to), "count",
                     axis->count);
}

ltcfit_status ltc_json_set(json_t *object, const char *key, json_t *item, ltcfit_error *error) {
    return json_object_set_new(object, key, item) == 0 ? LTCFIT_OK : LTC_OUT_OF_MEMORY(error);
}

ltcfit_status ltc_json_append(json_t *object, const char *key, json_t *item, ltcfit_error *error) {
    return json_array_append_new(json_object_get(object, key), item) == 0
               ? LTCFIT_OK
               : LTC_OUT_OF_MEMORY(error);
}

static int append_escaped(const char *piece, size_t size, void *text) {
    for (const char *bracket; (bracket = memchr(piece, '<', size)); piece = bracket + 1) {
        ltc_text_append(text, piece, (size_t)(bracket - piece));
        ltc_text_puts(text, "\\u003c");
        size -= (size_t)(bracket + 1 - piece);
    }
    ltc_text_append(text, piece, size);
    return 0;
}

void ltc_json_inline(const json_t *value, ltc_text *text) {
    if (json_dump_callback(value, append_escaped, text,
                           JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(7)) != 0)
        text->failed = true;
}

ltcfit_status ltc_save_text(ltc_text *text, const char *path, ltcfit_status status,
                            ltcfit_error *error) {
    if (status == LTCFIT_OK && path)
        status = text->failed ? LTC_OUT_OF_MEMORY(error)
                              : ltc_write_file(path, text->data, text->size, error);
    ltc_text_free(text);
    return status;
}
