/* A BRDF as data: the `directions` command, and reading the values that a user found for them. */
#include "brdf/tabulated.h"
#include "brdf_options.h"
#include "io/container.h"
#include "io/files.h"
#include "layout_options.h"

static const option_spec output_option = {
    .name = "output", .letter = 'o', .value = "FILE.npy", .help = "The array to write"};
static const option_spec counts_option = {.name = "size",
                                          .value = "RxVxAxB",
                                          .help = "Roughnesses, views, and lights along and across "
                                                  "the plane of incidence (default 24x24x49x24)"};

static int run(const arguments *call) {
    const char *path = arg_required(call, &output_option);
    if (!ltc_path_has_extension(path, "npy"))
        die(EXIT_WRONG_CALL, "--output must end in .npy, and '%s' does not", path);
    require_output(call, path, ", 7), }", NULL); /* the end of its shape, which values lack */
    int sizes[LTC_TABULATED_AXES];
    const size_t given =
        arg_sizes(call, &counts_option, LTC_TABULATED_MIN_SIZE, 1024, sizes, LTC_TABULATED_AXES);
    if (given != 0 && given != LTC_TABULATED_AXES)
        die(EXIT_WRONG_CALL, "--size takes four numbers, as in 24x24x49x24");
    ltc_image nodes = {.encoding = LTCFIT_ENCODING_FLOAT, .rank = LTC_TABULATED_AXES + 1};
    for (int axis = 0; axis < LTC_TABULATED_AXES; axis++)
        nodes.shape[axis] = given ? (size_t)sizes[axis] : ltc_tabulated_default_sizes[axis];
    nodes.shape[LTC_TABULATED_AXES] = LTC_NODE_FLOATS;
    if (ltc_shape_values(&nodes) > LTC_MAX_IMAGE_VALUES)
        die(EXIT_WRONG_CALL, "--size gives more than %zu directions",
            LTC_MAX_IMAGE_VALUES / LTC_NODE_FLOATS);
    ltc_image_set_length(&nodes, (size_t)ltc_shape_values(&nodes));
    must(ltc_image_allocate(&nodes, &fault));
    ltc_tabulated_nodes(nodes.shape, nodes.texels);
    LTC_LOCAL(ltc_text) file = {0};
    must(ltc_container_write(LTCFIT_FORMAT_NPY, &(ltc_document){.images = &nodes, .count = 1},
                             &file, &fault));
    must(ltc_write_file(path, file.data, file.size, &fault));
    printf("Wrote %s. Its last axis is roughness, view x y z and light x y z; save BRDF x cosine "
           "with the shape (%zu, %zu, %zu, %zu), and give that to --plugin\n",
           path, nodes.shape[0], nodes.shape[1], nodes.shape[2], nodes.shape[3]);
    free(nodes.texels);
    return EXIT_SUCCESS;
}

const command_spec directions_command = {
    .name = "directions",
    .summary = "Write the directions at which to evaluate a BRDF of your own",
    .example = "ltcfit directions -o directions.npy",
    OPTIONS(&output_option, &counts_option, &force_option),
    .run = run};

static void require_grid(const char *path, const ltc_image *values) {
    bool sound = values->rank == LTC_TABULATED_AXES;
    for (int axis = 0; axis < values->rank; axis++)
        sound &= values->shape[axis] >= LTC_TABULATED_MIN_SIZE;
    if (sound)
        return;
    ltc_text shape = {0};
    ltc_write_shape(&shape, values);
    die(EXIT_BAD_FILE,
        "%s has the shape %s; a BRDF's values have the first four axes of the array that `ltcfit "
        "directions` writes, such as [24][24][49][24]",
        path, shape.data);
}

ltcfit_model *model_of_values(const char *path, const char *name) {
    ltc_images file = {0};
    must(ltc_images_load(path, LTCFIT_ENCODING_FLOAT, &file, NULL, &fault));
    require_grid(path, file.items);
    ltcfit_model *model;
    ltc_unresolved sharp;
    const ltcfit_status status =
        ltc_tabulated_create(name, file.items->shape, file.items->texels, &model, &sharp, &fault);
    ltc_images_free(&file);
    if (status != LTCFIT_OK)
        die(EXIT_WRONG_CALL, "%s: %s", path, fault.message);
    if (sharp.share > 0)
        fprintf(stderr,
                "ltcfit: %s: the lobe is too sharp or too noisy for its directions at %.0f%% of "
                "the points, with roughness %.2f to %.2f and cos theta %.2f to %.2f. It may be "
                "%.0f%% off there; a larger `directions --size` helps\n",
                path, fmax(100 * sharp.share, 1), sharp.roughness[0], sharp.roughness[1],
                sharp.cos_theta[0], sharp.cos_theta[1], 100 * sharp.error);
    return model;
}
