/* A picture on a light: reading it, and the `pyramid` command, which writes its mip levels. */
#include "light/pyramid.h"
#include "io/files.h"
#include "io/picture.h"
#include "layout_options.h"
#include "light_options.h"

const option_spec picture_option = {.name = "picture",
                                    .value = "FILE",
                                    .help = "A " LTC_PICTURE_KINDS
                                            " picture for the rectangular light to show"};

ltcfit_pyramid *load_picture(const char *path) {
    if (!path)
        return NULL;
    ltc_text file = {0};
    must(ltc_file_read(path, LTC_MAX_FILE_BYTES, &file, &fault));
    ltc_picture picture = {.path = path};
    const ltc_source source = {.data = file.size ? file.data : "", .size = file.size};
    const ltcfit_status status = ltc_picture_read(&source, &picture, &fault);
    ltc_text_free(&file);
    ltcfit_pyramid *pyramid;
    if (status != LTCFIT_OK || ltcfit_pyramid_create(picture.rgb, picture.width, picture.height,
                                                     &pyramid, &fault) != LTCFIT_OK)
        die(EXIT_BAD_FILE, "%s: %s", path, fault.message);
    for (size_t i = 0; i < picture.caveats.count; i++)
        fprintf(stderr, "ltcfit: warning: %s: %s\n", path, picture.caveats.items[i]);
    ltc_picture_free(&picture);
    return pyramid;
}

static const char *const encodings[] = {"half", "float", NULL};
// clang-format off
static const option_spec
    output_option = {"output", 'o', "FILE",
        .help = "The texture to write, which ends in .ktx2 or .dds"},
    texel_option = {"encoding", .value = "TYPE", .choices = encodings,
        .help = "The type of its linear RGBA texels (default: half)"};
// clang-format on

static ltc_image with_alpha(const ltc_level *level, ltcfit_encoding encoding) {
    ltc_image image = {.width = level->width,
                       .height = level->height,
                       .depth = 1,
                       .layers = 1,
                       .channels = 4,
                       .encoding = encoding};
    image.texels = allocate(ltc_image_values(&image), sizeof *image.texels);
    for (size_t i = 0; i < ltc_image_values(&image); i++)
        image.texels[i] = i % 4 < 3 ? level->rgb[i / 4 * 3 + i % 4] : 1;
    return image;
}

static int run(const arguments *call) {
    const char *path = arg_required(call, &output_option);
    const bool dds = ltc_path_has_extension(path, "dds");
    if (!dds && !ltc_path_has_extension(path, "ktx2"))
        die(EXIT_WRONG_CALL, "--output cannot be '%s'; end the name in .ktx2 or .dds", path);
    if (call->operand_count != 1)
        die(EXIT_WRONG_CALL, "pyramid takes one picture, as a " LTC_PICTURE_KINDS " file");
    const ltcfit_encoding encoding =
        arg_choice(call, &texel_option, 0) ? LTCFIT_ENCODING_FLOAT : LTCFIT_ENCODING_HALF;
    require_output(call, path, "ltcfit", NULL);
    ltcfit_pyramid *pyramid = load_picture(call->operands[0]);
    const int count = pyramid->level_count;
    ltc_image levels[LTC_MAX_LEVELS] = {0};
    for (int i = 0; i < count; i++)
        levels[i] = with_alpha(&pyramid->levels[i], encoding);
    ltcfit_pyramid_free(pyramid);
    const ltc_document document = {.images = levels, .count = (size_t)count, .mip_levels = true};
    LTC_LOCAL(ltc_text) file = {0};
    must(ltc_container_write(dds ? LTCFIT_FORMAT_DDS : LTCFIT_FORMAT_KTX2, &document, &file,
                             &fault));
    must(ltc_write_file(path, file.data, file.size, &fault));
    printf("Wrote %s: %d x %d texels, with %d mip levels\n", path, levels->width, levels->height,
           count);
    for (int i = 0; i < count; i++)
        free(levels[i].texels);
    return EXIT_SUCCESS;
}

const command_spec pyramid_command = {.name = "pyramid",
                                      .operands = "PICTURE",
                                      .summary =
                                          "Write a picture as the texture of a textured light",
                                      .example = "ltcfit pyramid screen.png -o screen.ktx2",
                                      OPTIONS(&output_option, &texel_option, &force_option),
                                      .run = run};
