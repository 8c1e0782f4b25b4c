/* From the options of ltcfit_store to the files that they ask for. */
#include "bundle/bundle.h"
#include "io/container.h"
#include "pack/layout.h"
#include "table/table.h"

#define BIT(format) (1U << (format))

enum { BOTH_DDS = BIT(LTCFIT_FORMAT_DDS) | BIT(LTCFIT_FORMAT_DDS10) };

/* An underscore follows the prefix, and shader languages reserve names with two in a row. */
static ltcfit_status take_prefix(ltc_request *request, ltcfit_error *error) {
    const char *given = request->options.prefix ? request->options.prefix : "ltc";
    const size_t length = strlen(given);
    if (!ltc_is_identifier(given) || length > LTC_MAX_PREFIX || *given == '_' ||
        strstr(given, "__"))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the prefix cannot be '%s'; give up to %d letters, digits and single "
                        "underscores, with a letter first",
                        given, LTC_MAX_PREFIX);
    char word[LTC_MAX_PREFIX + 1];
    ltc_format(word, sizeof word, "%.*s", (int)strcspn(given, "_"), given);
    if (ltc_same_name(word, "gl") || ltc_same_name(word, "webgl"))
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the prefix cannot be '%s'; GLSL reserves the names that begin with %s_",
                        given, word);
    memcpy(request->prefix, given, given[length - 1] == '_' ? length - 1 : length);
    request->options.prefix = request->prefix;
    return LTCFIT_OK;
}

static ltcfit_status adopt_tables(ltcfit_layout *layout, const ltcfit_table *const *tables,
                                  size_t count, ltcfit_error *error) {
    for (int axis = 0; axis < LTCFIT_MAX_AXES; axis++) {
        layout->grid.axes[axis].size = tables[0]->grid.axes[axis].size;
        layout->grid.axes[axis].centred = false; /* which no manifest can say */
    }
    layout->lobe_count = tables[0]->lobe_count;
    layout->table_count = (int)count;
    for (size_t i = 0; i < count; i++) {
        const ltcfit_table *table = tables[i];
        if (!ltc_grids_equal(&table->grid, &layout->grid) ||
            !ltc_forms_equal(table->form, layout->form) || table->lobe_count != layout->lobe_count)
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "table %zu does not have the layout's grid, form and lobes; see "
                            "ltcfit_table_convert",
                            i);
    }
    return ltc_layout_verify(layout, error);
}

static ltcfit_status verify_closed_forms(const ltcfit_store_options *options,
                                         const ltcfit_table *const *tables, size_t count,
                                         ltcfit_error *error) {
    for (ltcfit_format format = 0; format < LTCFIT_FORMATS; format++)
        if (format != LTCFIT_FORMAT_H && options->formats >> format & 1)
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "a closed form has no texels to write as %s; give each its own folder",
                            ltc_format_name(format));
    if (options->target)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "the target %s reads textures, not a closed form",
                        options->target->name);
    LTC_TRY(ltc_closed_forms_verify(NULL, &options->layout, error));
    for (size_t i = 0; i < count; i++) {
        if (!tables[i]->closed_form)
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "this table has only texels; a closed form is fitted from its BRDF");
        LTC_TRY(ltc_closed_form_verify(tables[i]->closed_form, error));
    }
    return LTCFIT_OK;
}

/* How the request differs from what the engine reads, or NULL. */
static const char *departure(const ltc_target *target, const ltcfit_store_options *options) {
    const ltcfit_layout expected = ltc_target_layout(&target->public, &options->layout);
    const ltcfit_layout *asked = &options->layout, *own = &expected;
    if (!ltc_layouts_share_form(asked, own))
        return "other axes or another form of matrix";
    if (!target->any_size && !ltc_grids_equal(&asked->grid, &own->grid))
        return "another size";
    if (!ltc_layouts_share_channels(asked, own))
        return "other channels";
    if (asked->binding != own->binding)
        return "another binding";
    if (asked->encoding != own->encoding &&
        !(target->floats && asked->encoding == LTCFIT_ENCODING_FLOAT))
        return "another encoding";
    if (asked->lobe_count > 1)
        return "two lobes";
    if (asked->table_count > 1 && !strchr(target->files[0].name, '$'))
        return "several BRDFs";
    return NULL;
}

/* The target's own files answer a request for no format, or for theirs. */
static ltcfit_status choose_files(ltc_request *request, ltcfit_error *error) {
    const ltcfit_store_options *options = &request->options;
    const ltc_target *target = ltc_target_of(options->target);
    request->formats = options->formats;
    if (!target || !target->files[0].name) {
        if (!request->formats)
            request->formats = BIT(LTCFIT_FORMAT_DDS) | BIT(LTCFIT_FORMAT_H);
        return LTCFIT_OK;
    }
    const uint32_t theirs = BIT(target->format) & BOTH_DDS
                                ? BIT(LTCFIT_FORMAT_DDS) | BIT(target->format)
                                : BIT(target->format);
    const char *difference = departure(target, options);
    if (difference && !options->formats)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "the files that %s reads cannot have %s; name a format to write its layout "
                        "for a shader of your own",
                        target->public.name, difference);
    if (!difference && (!options->formats || options->formats & theirs)) {
        request->own = target;
        request->formats &= ~theirs;
    }
    return LTCFIT_OK;
}

static ltcfit_status verify_formats(const ltc_request *request, ltcfit_error *error) {
    if (request->formats >= BIT(LTCFIT_FORMATS))
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a format is of no known kind");
    if ((request->formats & BOTH_DDS) == BOTH_DDS)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "dds and dds10 write the same names; choose one");
    for (ltcfit_format format = 0; format < LTCFIT_FORMATS; format++)
        if (request->formats & BIT(format))
            LTC_TRY(ltc_container_check_encoding(ltc_container_of(format),
                                                 ltc_request_encoding(request, format), error));
    return LTCFIT_OK;
}

/* Gives a layout that has no textures those of the target, or the usual ones. What it does set
 * holds. */
static void complete_layout(const ltcfit_target *target, const ltcfit_table *table,
                            ltcfit_layout *layout) {
    const ltcfit_layout given = *layout;
    *layout = (target ? target : ltcfit_target_at(0))->layout;
    if (!target && table)
        *layout = ltcfit_layout_for(&table->grid, table->form);
    else if (!target && given.grid.axis_count > 0 && given.grid.axis_count <= LTCFIT_MAX_AXES)
        *layout = ltcfit_layout_for(&given.grid, given.form);
    if (given.grid.axis_count != 0)
        layout->grid = given.grid;
    if (!ltc_forms_equal(given.form, (ltcfit_form){0}))
        layout->form = given.form;
    layout->encoding = given.encoding ? given.encoding : layout->encoding;
    layout->horizon = given.horizon ? given.horizon
                      : target      ? layout->horizon
                                    : LTCFIT_HORIZON_SMOOTH;
    ltc_layout_bind(layout, given.binding ? given.binding : layout->binding);
}

ltcfit_status ltc_request_of(const ltcfit_store_options *options, const ltcfit_table *const *tables,
                             size_t count, ltc_request *request, ltcfit_error *error) {
    *request =
        (ltc_request){.stem = "ltc", .options = options ? *options : (ltcfit_store_options){0}};
    ltcfit_store_options *filled = &request->options;
    if (filled->layout.texture_count == 0)
        complete_layout(filled->target, count ? tables[0] : NULL, &filled->layout);
    if (filled->closed_form)
        LTC_TRY(verify_closed_forms(filled, tables, count, error));
    LTC_TRY(count > 0 ? adopt_tables(&filled->layout, tables, count, error)
                      : ltc_layout_verify(&filled->layout, error));
    if (filled->preset && filled->layout.binding == LTCFIT_BINDING_SEPARATE)
        return LTC_FAIL(error, LTCFIT_BAD_CALL,
                        "a preset's shader needs the binding array or atlas");
    if (filled->preset && !(ltc_layout_holds(&filled->layout, LTCFIT_CHANNEL_MAGNITUDE) &&
                            ltc_layout_holds(&filled->layout, LTCFIT_CHANNEL_FRESNEL)))
        return LTC_FAIL(
            error, LTCFIT_BAD_CALL,
            "a preset's shader weighs its layers by the magnitude and the Fresnel term, "
            "so the layout must hold both");
    LTC_TRY(take_prefix(request, error));
    LTC_TRY(choose_files(request, error));
    for (size_t i = 0; request->own && i < count; i++)
        LTC_TRY(ltc_target_verify_brdf(request->own, &tables[i]->brdf, error));
    return verify_formats(request, error);
}

/* Text and npy are read by people and scripts, who expect plain numbers. */
ltcfit_encoding ltc_request_encoding(const ltc_request *request, ltcfit_format format) {
    const ltc_container *container = ltc_container_of(format);
    const ltcfit_encoding encoding = request->options.layout.encoding;
    const bool suits = container->preferred != LTCFIT_ENCODING_FLOAT &&
                       (container->encodings & LTC_ENCODING_BIT(encoding));
    return suits || request->options.exact_encoding ? encoding : container->preferred;
}

ltcfit_encoding ltc_request_first_encoding(const ltc_request *request) {
    return request->own
               ? request->own->public.layout.encoding
               : ltc_request_encoding(request, (ltcfit_format)__builtin_ctz(request->formats));
}

ltcfit_status ltc_store_verify(const ltcfit_store_options *options, ltcfit_error *error) {
    ltc_request request;
    return ltc_request_of(options, NULL, 0, &request, error);
}
