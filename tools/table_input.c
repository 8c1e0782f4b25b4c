#include "table_input.h"

#include "base/vmath.h"
#include "brdf_options.h"
#include "check/check.h"
#include "import/explain.h"
#include "import/read.h"
#include "io/image.h"
#include "layout_options.h"
#include "light_options.h"
#include "pack/layout.h"
#include "set_input.h"
#include "table/table.h"

static const char *const matrices[] = {"W", "M", NULL};
static const char *const second_textures[] = {"none", "rg", "rgba", NULL};

// clang-format off
const option_spec
    from_option = {"from", .value = "TARGET", .choice_at = target_name_at,
        .help = "Read the files in this target's layout (default: the manifest's, or else the one "
                "that the numbers fit)"},
    from_arrays_option = {"from-arrays", .alias = "arrays", .value = "LIST",
        .help = "The arrays or files that hold the table, the matrices first; NAME:0 is a layer"},
    from_size_option = {"from-size", .alias = "size", .value = "N|WxH",
        .help = "The table's width and height in the files"},
    from_encoding_option = {"from-encoding", .alias = "encoding", .value = "NAME",
        .choice_at = ltc_encoding_name, .help = "How raw files store numbers"},
    from_binding_option = {"from-binding", .alias = "binding", .value = "NAME",
        .choice_at = ltc_binding_name, .help = "Whether one array holds both textures"},
    from_axes_option = {"from-axes", .alias = "axes", .value = "LIST", .choice_at = ltc_axis_name,
        .help = "What runs along the files' width and height"},
    from_matrix_option = {"from-matrix", .alias = "matrix", .value = "W|M", .choices = matrices,
        .help = "Whether the files hold W or its inverse M"},
    from_unit_option = {"from-unit", .alias = "unit", .value = "ENTRY", .choice_at = ltc_unit_name,
        .help = "The matrix entry that the files leave out, as it is 1"},
    from_channels_option = {"from-channels", .alias = "channels", .value = "LIST",
        .choice_at = ltc_channel_name,
        .help = "The first texture's channels; give it again for the next texture"},
    from_second_option = {"from-second", .alias = "second", .value = "KIND", .choices = second_textures,
        .help = "How much of the second texture is read"},
    from_fresnel_option = {"from-fresnel", .value = "FORM", .choice_at = ltc_fresnel_form_name,
        .help = "The Fresnel term is an integral, is divided by the magnitude, or is taken from it"},
    exchange_option = {"exchange-axes", .help = "The layout's first axis runs down the files' height"},
    reverse_option = {"reverse", .value = "LIST", .choice_at = ltc_side_name,
        .help = "The sides of the files along which an axis runs from 1 to 0"},
    bottom_up_option = {"bottom-up", .help = "The files' last row comes first"},
    transposed_option = {"transposed", .help = "The files' matrices are transposed"},
    mirrored_option = {"mirrored", .help = "The files' matrices are for a view along -x"},
    planar_option = {"planar", .help = "The files have all of one channel, and then all of the next"},
    centred_option = {"texel-centres", .help = "The files' texel i of n holds (i + 0.5) / n"},
    magnitude_scale_option = {"magnitude-scale", .value = "X",
        .help = "Multiply the files' magnitudes by a number, pi or 1/pi"};
// clang-format on

static double scale_of(const arguments *call) {
    const char *text = arg_text(call, &magnitude_scale_option);
    if (text && (ltc_same_name(text, "pi") || ltc_same_name(text, "1/pi")))
        return *text == '1' ? 1 / LTC_PI : LTC_PI;
    return arg_number(call, &magnitude_scale_option, 1e-6, 1e6, 0);
}

static ltcfit_reading reading_of(const arguments *call) {
    ltcfit_reading reading = {
        .arrays = arg_text(call, &from_arrays_option),
        .gives_encoding = arg_given(call, &from_encoding_option),
        .encoding = (ltcfit_encoding)arg_choice(call, &from_encoding_option, 0),
        .gives_binding = arg_given(call, &from_binding_option),
        .binding = (ltcfit_binding)arg_choice(call, &from_binding_option, 0),
        .gives_matrix = arg_given(call, &from_matrix_option),
        .gives_unit = arg_given(call, &from_unit_option),
        .form = {.stores_m = arg_choice(call, &from_matrix_option, 0),
                 .unit = (ltcfit_unit)arg_choice(call, &from_unit_option, 0)},
        .gives_second = arg_given(call, &from_second_option),
        .second_channels = 2 * arg_choice(call, &from_second_option, 0),
        .exchanged = arg_given(call, &exchange_option),
        .bottom_up = arg_given(call, &bottom_up_option),
        .transposed = arg_given(call, &transposed_option),
        .mirrored = arg_given(call, &mirrored_option),
        .planar = arg_given(call, &planar_option),
        .centred = arg_given(call, &centred_option),
        .magnitude_scale = scale_of(call),
        .fresnel = (ltcfit_fresnel_form)arg_choice(call, &from_fresnel_option, 0)};
    reading.size_count =
        (int)arg_sizes(call, &from_size_option, LTCFIT_MIN_SIDE, LTCFIT_MAX_SIDE, reading.sizes, 4);
    if (reading.size_count == 3)
        die(EXIT_WRONG_CALL, "--from-size needs 1, 2 or 4 numbers, not 3");
    int values[LTCFIT_MAX_AXES];
    reading.axis_count = (int)arg_choices(call, &from_axes_option, values, LTC_COUNT(values));
    for (int axis = 0; axis < reading.axis_count; axis++)
        reading.axes[axis] = (ltcfit_axis_kind)values[axis];
    for (size_t i = arg_choices(call, &reverse_option, values, LTC_COUNT(values)); i > 0; i--)
        reading.reversed[values[i - 1]] = true;
    reading.texture_count = channels_of(call, &from_channels_option, reading.textures);
    return reading;
}

/* The call's operands, or `others` unless that is NULL. */
static table_source source_of(const arguments *call, const char *const *others, size_t count,
                              size_t index, bool accept_changed) {
    table_source source = {
        others ? others : call->operands,
        others ? count : call->operand_count,
        {.brdf = brdf_asked_for(call), .index = index, .accept_changed = accept_changed}};
    const int from = arg_choice(call, &from_option, -1);
    if (!others) {
        source.options.from = from < 0 ? NULL : ltcfit_target_at((size_t)from);
        source.options.reading = reading_of(call);
        keep_set_whole(call, &source);
    }
    return source;
}

/* Our own files need no diagnosis, unless it is `for_verdict`. */
static diagnosed_table load(const arguments *call, table_source source, bool for_verdict) {
    diagnosed_table found = {.diagnosis.recognised = true};
    ltcfit_loaded *loaded = &found.loaded;
    must(ltcfit_load(source.paths, source.count, &source.options, loaded, &fault));
    found.brdf_detected = !brdf_asked_for(call) && !*loaded->table->brdf.name;
    if (for_verdict || !loaded->from_manifest || ltc_restates(&source.options.reading)) {
        found.brdf = brdf_for_table(call, loaded->table);
        must(ltcfit_diagnose(loaded, found.brdf_detected ? NULL : &found.brdf, &runner.runtime,
                             &found.diagnosis, &fault));
    }
    for (size_t i = 0; i < loaded->notes.count && source.options.index == 0; i++)
        fprintf(stderr, "ltcfit: %s\n", loaded->notes.items[i]);
    blend_layers(call, source, loaded);
    return found;
}

static ltcfit_loaded load_ready(const arguments *call, table_source source) {
    const diagnosed_table found = load(call, source, false);
    const ltcfit_loaded *loaded = &found.loaded;
    for (size_t i = 0; i < loaded->faults.count && source.options.index == 0; i++)
        fprintf(stderr, "ltcfit: %s\n", loaded->faults.items[i]);
    for (int i = 0; i < found.diagnosis.mistake_count; i++)
        fprintf(stderr, "ltcfit: %s seems wrong: %s\n", loaded->files.items[0],
                found.diagnosis.mistakes[i].text);
    char advice[LTC_OPTIONS_SIZE + 100];
    ltc_advise(loaded, &found.diagnosis, advice, sizeof advice);
    if (*advice)
        fprintf(stderr, "ltcfit: %s\n", advice);
    if (!found.diagnosis.recognised)
        fprintf(stderr, "ltcfit: %s seems wrong: its numbers resemble no BRDF in any layout\n",
                loaded->files.items[0]);
    return found.loaded;
}

ltcfit_loaded load_table(const arguments *call) {
    const ltcfit_loaded loaded = load_nth_table(call, 0);
    if (loaded.brdfs.count > 1 && !brdf_asked_for(call))
        fprintf(
            stderr,
            "ltcfit: the files hold %zu tables, and this is the first, %s; --brdf names another\n",
            loaded.brdfs.count, loaded.table->brdf.name);
    return loaded;
}

ltcfit_loaded load_nth_table(const arguments *call, size_t index) {
    return load_ready(call, source_of(call, NULL, 0, index, false));
}

diagnosed_table load_diagnosed(const arguments *call, const char *const *others, size_t count,
                               size_t index) {
    diagnosed_table found = load(call, source_of(call, others, count, index, true), true);
    found.brdf = brdf_for_table(call, found.loaded.table);
    /* An array's name may have given the BRDF, though another fits better. */
    found.brdf_detected &= found.brdf.model == found.diagnosis.best_brdf.model;
    found.label = found.loaded.table->brdf;
    return found;
}

void judge_halfway(const arguments *call, const diagnosed_table *layer, ltcfit_verdict *verdict) {
    const ltcfit_brdf_label *label = &layer->label;
    if (label->layer + 1 >= label->layer_count || verdict->failure_count > 0)
        return;
    static ltcfit_loaded whole; /* kept for the next layer */
    if (!whole.table || strcmp(ltc_label_title(&whole.table->brdf), ltc_label_title(label)) != 0) {
        table_source source = source_of(call, NULL, 0, 0, true);
        source.options.brdf = ltc_label_title(label);
        source.options.stacked = true;
        ltcfit_loaded_free(&whole);
        must(ltcfit_load(source.paths, source.count, &source.options, &whole, &fault));
    }
    const double value =
        ltc_span_value(&label->span, (label->layer + 0.5) / (label->layer_count - 1));
    ltcfit_loaded blend = layer->loaded;
    must(ltcfit_table_slice(whole.table, value, &blend.table, &fault));
    const ltcfit_brdf brdf = brdf_for_table(call, blend.table);
    const ltc_candidate candidate = {blend.table, integrator_of(call, &blend, &brdf)};
    ltcfit_verdict found;
    must(ltc_judge_blend(&candidate, &brdf, &runner.runtime, &found, &fault));
    if (found.failure_count > 0) {
        ltc_verdict_fail(verdict, "halfway to the next layer, at %s = %.4g, %s", label->span.name,
                         value, found.failures[0]);
        ltc_verdict_break(verdict, "The table is broken between this layer and the next.");
    }
    ltcfit_table_free(blend.table);
}
