#include "layout_options.h"

#include "bundle/bundle.h"
#include "codegen/lights.h"
#include "io/container.h"
#include "io/image.h"
#include "light/correction.h"
#include "pack/layout.h"
#include "set_options.h"
#include "table/table.h"

/* --format takes the containers, and then these. */
enum { FORMAT_GLSL = LTCFIT_FORMATS, FORMAT_HLSL, FORMAT_WGSL, FORMAT_ANALYTIC, FORMAT_CHOICES };

static const struct {
    const char *name, *summary;
} further_formats[] = {{"glsl", "Shader code for desktop GL and ES 3.0; always written"},
                       {"hlsl", "Shader code for Direct3D"},
                       {"wgsl", "Shader code for WebGPU"},
                       {"analytic", "A closed form in C, GLSL, HLSL and WGSL, with no texture"}};

static const char *format_name_at(size_t index) {
    return index < LTCFIT_FORMATS   ? ltc_format_name(index)
           : index < FORMAT_CHOICES ? further_formats[index - LTCFIT_FORMATS].name
                                    : NULL;
}

const char *target_name_at(size_t index) {
    return ltcfit_target_at(index) ? ltcfit_target_at(index)->name : NULL;
}

enum { SECOND_RGBA, SECOND_RG, SECOND_NONE };
static const char *const second_tables[] = {"rgba", "rg", "none", NULL};
static const char *const matrices[] = {"W", "M", NULL};

static const char *const sample_counts[] = {"1", "3", "5", NULL};

// clang-format off
const option_spec
    output_folder_option = {"output", 'o', "DIR", .unrecorded = true, .help = "The folder to write into"},
    target_option = {"target", .value = "NAME", .choice_at = target_name_at,
        .help = "Write this engine's own files, in its layout and size"},
    format_option = {"format", .value = "LIST", .choice_at = format_name_at,
        .help = "Formats to write (default: the target's own files, or dds,h)"},
    table_size_option = {"size", .value = "N|WxH",
        .help = "Texels a side, or along each axis; 2 to 1024 (default: the target's)"},
    encoding_option = {"encoding", .value = "NAME", .choice_at = ltc_encoding_name,
        .help = "How numbers are stored (default: halves in textures, floats in text, unorm16 in PNG)"},
    binding_option = {"binding", .value = "NAME", .choice_at = ltc_binding_name,
        .help = "Put every texture into one array or atlas, so that one sampler is enough"},
    second_table_option = {"second", .value = "KIND", .choices = second_tables,
        .help = "The second texture: all of it, only magnitude and Fresnel, or none"},
    axes_option = {"axes", .value = "LIST", .choice_at = ltc_axis_name,
        .help = "What runs along the width and the height, such as alpha,cos-theta"},
    matrix_option = {"matrix", .value = "W|M", .choices = matrices,
        .help = "Store W, which shaders use, or its inverse M"},
    unit_option = {"unit", .value = "ENTRY", .choice_at = ltc_unit_name,
        .help = "The matrix entry that is scaled to 1, and so not stored"},
    channels_option = {"channels", .value = "LIST", .choice_at = ltc_channel_name,
        .help = "The first texture's channels, by row and column, such as xx,xz,zx,zz; give it again "
                "for the next texture"},
    layout_horizon_option = {"horizon", .value = "NAME", .choice_at = ltc_horizon_name,
        .help = "How the shaders handle the lobe's horizon; clip is exact and slow (default: smooth)"},
    shapes_option = {"shapes", .value = "LIST", .choice_at = ltc_shader_shape_name,
        .help = "The lights that the shaders hold (default: all)"},
    brdf_samples_option = {"brdf-samples", .value = "N", .choices = sample_counts,
        .help = "How often ltcfit's shader reads the BRDF on a light (default: 3, or to score a "
                "table, as it was written)"},
    shared_lights_option = {"shared-lights",
        .help = "Write the shaders' types and shapes to ltc_lights, for several tables to share"},
    zstd_option = {"zstd", .help = "Compress KTX2 files"},
    prefix_option = {"prefix", .value = "NAME", .help = "Begins every identifier (default: ltc)"},
    preview_option = {"preview", .help = "Also draw the channels to ltc_preview.png"},
    force_option = {"force", .unrecorded = true,
        .help = "Write over files that ltcfit did not write, or that have been edited since"};
// clang-format on

void require_writable(const arguments *call, ltc_output output) {
    output.force = arg_given(call, &force_option);
    must(ltc_lone_output_verify(&output, &fault));
}

void read_sizes(const arguments *call, const option_spec *option, ltcfit_grid *grid) {
    int values[LTCFIT_MAX_AXES];
    const size_t axes = (size_t)grid->axis_count,
                 count = arg_sizes(call, option, LTCFIT_MIN_SIDE, LTCFIT_MAX_SIDE, values,
                                   LTC_COUNT(values));
    if (count > 1 && count != axes)
        die(EXIT_WRONG_CALL, "--%s needs 1 or %zu numbers for this table, not %zu", option->name,
            axes, count);
    for (size_t axis = 0; count > 0 && axis < axes; axis++)
        grid->axes[axis].size = values[count > 1 ? axis : 0];
}

static void read_grid(const arguments *call, ltcfit_grid *grid) {
    int values[LTCFIT_MAX_AXES];
    const size_t axes = (size_t)grid->axis_count;
    const size_t count = arg_choices(call, &axes_option, values, LTC_COUNT(values));
    if (count != 0 && count != axes)
        die(EXIT_WRONG_CALL, "--axes needs %zu names for this table, not %zu", axes, count);
    for (size_t axis = 0; axis < count; axis++)
        grid->axes[axis].kind = (ltcfit_axis_kind)values[axis];
    read_sizes(call, &table_size_option, grid);
}

static void read_form(const arguments *call, ltcfit_layout *layout) {
    ltcfit_form form = layout->form;
    form.stores_m = arg_choice(call, &matrix_option, form.stores_m);
    form.unit = (ltcfit_unit)arg_choice(call, &unit_option, (int)form.unit);
    if (form.unit != layout->form.unit) {
        const ltcfit_layout usual = ltcfit_layout_for(&layout->grid, form);
        layout->texture_count = usual.texture_count;
        memcpy(layout->textures, usual.textures, sizeof usual.textures);
    }
    layout->form = form;
}

int channels_of(const arguments *call, const option_spec *option, ltcfit_texture *textures) {
    given_option use = {option, NULL};
    const arguments one_use = {.command = call->command, .options = &use, .option_count = 1};
    int t = 0;
    for (; (use.value = arg_nth(call, option, (size_t)t)); t++) {
        if (t == LTCFIT_MAX_TEXTURES)
            die(EXIT_WRONG_CALL, "--%s can be given for up to %d textures", option->name, t);
        int channels[4];
        textures[t].channel_count = (int)arg_choices(&one_use, option, channels, 4);
        for (int c = 0; c < textures[t].channel_count; c++)
            textures[t].channels[c] = (ltcfit_channel)channels[c];
    }
    return t;
}

static void read_channels(const arguments *call, ltcfit_layout *layout) {
    const int count = channels_of(call, &channels_option, layout->textures);
    layout->texture_count = count > layout->texture_count ? count : layout->texture_count;
}

static void read_second_table(const arguments *call, ltcfit_layout *layout) {
    const int kind = arg_choice(call, &second_table_option, -1);
    if (kind < 0)
        return;
    if (ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC ||
        layout->form.unit == LTCFIT_UNIT_NONE)
        die(EXIT_WRONG_CALL, "--second cannot apply, as this matrix needs more than one texture; "
                             "use --channels");
    layout->texture_count = kind == SECOND_NONE ? 1 : 2;
    layout->textures[1] = ltcfit_layout_for(&layout->grid, layout->form).textures[1];
    layout->textures[1].channel_count = kind == SECOND_RG ? 2 : 4;
}

static void read_horizon(const arguments *call, ltcfit_layout *layout) {
    layout->horizon =
        (ltcfit_horizon)arg_choice(call, &layout_horizon_option, (int)layout->horizon);
    if (layout->horizon != LTCFIT_HORIZON_SPHERE || ltc_layout_holds(layout, LTCFIT_CHANNEL_SPHERE))
        return;
    if (arg_given(call, &layout_horizon_option))
        die(EXIT_WRONG_CALL, "--horizon sphere needs the sphere channel, which this layout lacks");
    layout->horizon = LTCFIT_HORIZON_SMOOTH;
}

static void read_formats(const arguments *call, ltcfit_store_options *options) {
    int formats[2 * FORMAT_CHOICES];
    const size_t count = arg_choices(call, &format_option, formats, LTC_COUNT(formats));
    for (size_t i = 0; i < count; i++) {
        options->hlsl |= formats[i] == FORMAT_HLSL;
        options->wgsl |= formats[i] == FORMAT_WGSL;
        options->closed_form |= formats[i] == FORMAT_ANALYTIC;
        if (formats[i] < LTCFIT_FORMATS)
            options->formats |= 1U << formats[i];
    }
}

static void refuse_texture_options(const arguments *call) {
    static const option_spec *const specs[] = {
        &target_option, &table_size_option, &encoding_option, &binding_option, &second_table_option,
        &axes_option,   &matrix_option,     &unit_option,     &channels_option};
    for (size_t i = 0; i < LTC_COUNT(specs); i++)
        if (arg_given(call, specs[i]))
            die(EXIT_WRONG_CALL, "--%s describes textures, and --format analytic writes none",
                specs[i]->name);
}

int brdf_samples_of(const arguments *call, int otherwise) {
    return 1 + 2 * arg_choice(call, &brdf_samples_option, ltc_brdf_samples(otherwise) / 2);
}

const ltcfit_target *target_of(const arguments *call) {
    const int index = arg_choice(call, &target_option, -1);
    return index < 0 ? NULL : ltcfit_target_at((size_t)index);
}

/* Starts from the target's layout, or else from `usual`, whose counts hold in any case. */
static ltcfit_store_options options_from(const arguments *call, const ltcfit_layout *usual) {
    arg_required(call, &output_folder_option);
    ltcfit_store_options options = {.target = target_of(call),
                                    .exact_encoding = arg_given(call, &encoding_option),
                                    .zstd = arg_given(call, &zstd_option),
                                    .prefix = arg_text(call, &prefix_option),
                                    .command = recorded_command(call),
                                    .preview = arg_given(call, &preview_option),
                                    .force = arg_given(call, &force_option),
                                    .threads = runner.runtime.threads};
    const int preset = arg_choice(call, &preset_option, -1);
    options.preset = preset < 0 ? NULL : ltc_preset_name((size_t)preset);
    read_formats(call, &options);
    int shapes[4 * LTCFIT_SHAPES];
    for (size_t i = arg_choices(call, &shapes_option, shapes, LTC_COUNT(shapes)); i-- > 0;)
        options.shapes |= 1U << shapes[i];
    options.brdf_samples = brdf_samples_of(call, 0);
    options.shared_lights = arg_given(call, &shared_lights_option);
    options.engine_horizon = arg_given(call, &layout_horizon_option);
    if (options.closed_form)
        refuse_texture_options(call);
    ltcfit_layout *layout = &options.layout;
    *layout = options.target ? options.target->layout : *usual;
    if (ltcfit_grid_symmetry(&layout->grid) != ltcfit_grid_symmetry(&usual->grid))
        die(EXIT_WRONG_CALL, "of the table and --target %s, only one is anisotropic",
            arg_text(call, &target_option));
    layout->lobe_count = usual->lobe_count;
    layout->table_count = usual->table_count;
    read_grid(call, &layout->grid);
    read_form(call, layout);
    read_second_table(call, layout);
    read_channels(call, layout);
    read_horizon(call, layout);
    layout->encoding = (ltcfit_encoding)arg_choice(call, &encoding_option, (int)layout->encoding);
    ltc_layout_bind(layout,
                    (ltcfit_binding)arg_choice(call, &binding_option, (int)layout->binding));
    if (options.zstd && !(options.formats >> LTCFIT_FORMAT_KTX2 & 1))
        die(EXIT_WRONG_CALL, "--zstd compresses KTX2 files; add --format ktx2");
    must(ltc_store_verify(&options, &fault));
    return options;
}

ltcfit_store_options store_options_to_fit(const arguments *call, bool anisotropic, int lobe_count,
                                          size_t table_count) {
    const ltcfit_target *target;
    must(ltcfit_target_find(anisotropic ? "aniso" : "reference", &target, &fault));
    ltcfit_layout usual = target->layout;
    usual.horizon = LTCFIT_HORIZON_SMOOTH;
    usual.binding = arg_given(call, &preset_option) ? LTCFIT_BINDING_ARRAY : usual.binding;
    usual.lobe_count = lobe_count;
    usual.table_count = (int)table_count;
    return options_from(call, &usual);
}

ltcfit_store_options store_options_to_convert(const arguments *call, const ltcfit_loaded *loaded,
                                              size_t table_count) {
    ltcfit_layout usual = loaded->layout;
    usual.table_count = (int)table_count;
    usual.binding = LTCFIT_BINDING_SEPARATE;
    if (loaded->target || !loaded->described)
        usual.horizon = LTCFIT_HORIZON_SMOOTH;
    /* Floats keep what UNORM codes stand for. */
    if (usual.encoding != LTCFIT_ENCODING_HALF)
        usual.encoding = LTCFIT_ENCODING_FLOAT;
    /* Few formats or GPUs have three channels. */
    for (ltcfit_texture *t = usual.textures; t < usual.textures + usual.texture_count; t++)
        if (t->channel_count == 3)
            t->channels[t->channel_count++] = LTCFIT_CHANNEL_ZERO;
    ltcfit_store_options options = options_from(call, &usual);
    options.inputs = loaded->files;
    return options;
}

void print_targets(void) {
    const ltcfit_target *target;
    for (size_t i = 0; (target = ltcfit_target_at(i)); i++)
        printf("%-16s %s\n", target->name, target->summary);
}

void print_formats(void) {
    for (size_t i = 0; i < FORMAT_CHOICES; i++)
        printf("%-10s %s\n", format_name_at(i),
               i < LTCFIT_FORMATS ? ltc_format_summary(i)
                                  : further_formats[i - LTCFIT_FORMATS].summary);
}
