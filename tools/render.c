#include "arguments.h"
#include "base/system.h"
#include "brdf_options.h"
#include "check/check.h"
#include "io/files.h"
#include "layout_options.h"
#include "light_options.h"
#include "report/picture.h"
#include "table_input.h"

// clang-format off
static const option_spec
    output_option = {"output", 'o', "FILE", .help = "The picture to write, as .png or .hdr"},
    scene_option = {"scene", .value = "NAME", .choice_at = ltc_scene_name,
        .help = "What to draw (default: studio)"},
    shape_option = {"light", .value = "SHAPE", .choice_at = ltc_test_light_name,
        .help = "The shape of the lights (default: rect)"},
    pixels_option = {"size", .value = "WxH",
        .help = "The whole picture's size in pixels (default: 960x540)"},
    roughness_option = {"roughness", .value = "R",
        .help = "The roughness of the studio's floor, or of all of another scene (default: tiles "
                "of 0.25 and 0.45, or 0.3)"},
    samples_option = {"samples", .value = "N",
        .help = "Ground-truth samples for each pixel and light (default: 512, or 256 for a plug-in "
                "with no sampler)"},
    shadows_option = {"shadows", .value = "RAYS",
        .help = "Let the balls cast soft shadows, estimated with this many rays a pixel and light"};
// clang-format on

static ltcfit_render_options options_of(const arguments *call, const char *path) {
    if (!ltc_path_has_extension(path, "png") && !ltc_path_has_extension(path, "hdr"))
        die(EXIT_WRONG_CALL, "--output cannot be '%s'; end the name in .png or .hdr", path);
    int sides[2] = {0};
    if (arg_sizes(call, &pixels_option, LTCFIT_MIN_RENDER_SIDE, LTCFIT_MAX_RENDER_SIDE, sides, 2) ==
        1)
        sides[1] = sides[0];
    return (ltcfit_render_options){
        .width = sides[0],
        .height = sides[1],
        .light = (ltcfit_test_light)arg_choice(call, &shape_option, LTCFIT_TEST_RECT),
        .plain_floor = arg_given(call, &roughness_option),
        .roughness = arg_number(call, &roughness_option, 0, 1, 0),
        .samples = arg_integer(call, &samples_option, 1, LTCFIT_MAX_SAMPLES, 0),
        .scene = (ltcfit_scene)arg_choice(call, &scene_option, LTCFIT_SCENE_STUDIO),
        .has_f0 = arg_given(call, &material_option),
        .shadow_rays = arg_integer(call, &shadows_option, 1, LTCFIT_MAX_SHADOW_RAYS, 0),
        .hdr = ltc_path_has_extension(path, "hdr")};
}

static int run(const arguments *call) {
    const char *path = arg_required(call, &output_option);
    ltcfit_render_options options = options_of(call, path);
    LTC_LOCAL(ltcfit_loaded) loaded = load_table(call);
    const ltcfit_brdf brdf = brdf_for_table(call, loaded.table);
    options.integrator = integrator_of(call, &loaded, &brdf);
    refuse_unread_samples(call, &options.integrator);
    options.f0 = f0_of(call, &brdf);
    if (arg_given(call, &picture_option) && !arg_given(call, &shape_option))
        options.light = LTCFIT_TEST_TEXTURED;
    ltcfit_pyramid *picture = load_picture(arg_text(call, &picture_option));
    options.picture = picture;
    if (picture && ltc_same_file(path, arg_text(call, &picture_option)))
        die(EXIT_WRONG_CALL, "--output cannot be the light's own picture");
    double difference;
    require_output(call, path, LTC_PICTURE_MARK, &loaded.files);
    must(ltcfit_render(loaded.table, &brdf, &options, &runner.runtime, path, &difference, &fault));
    ltcfit_pyramid_free(picture);
    printf("Wrote %s; under %s shader, LTC differs from ground truth by %.2f%% of the light\n",
           path, options.integrator.stock ? "a stock" : "ltcfit's", 100 * difference);
    return 0;
}

const command_spec render_command = {
    .name = "render",
    .operands = "PATH...",
    .summary = "Draw a scene as LTC, as ground truth and as their difference",
    .example = "ltcfit render table --light disk -o disk.png",
    OPTIONS(&output_option, &scene_option, &material_option, &shape_option, &pixels_option,
            &roughness_option, &samples_option, &shadows_option, &picture_option,
            INTEGRATOR_OPTIONS, INPUT_OPTIONS, BRDF_OPTIONS, RUNNING_OPTIONS, &force_option),
    .run = run};
