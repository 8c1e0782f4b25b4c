/* ltcfit cases: test lights with their ground truth, for anyone's shader. */
#include "cases.h"

#include "base/system.h"
#include "brdf_options.h"
#include "import/manifest.h"
#include "io/container.h"
#include "io/files.h"
#include "layout_options.h"
#include "light_options.h"
#include "set_options.h"

enum { DEFAULT_CASES = 2048 };

static const char *shape_name_at(size_t index) {
    return index < LTCFIT_TEST_TEXTURED ? ltc_test_light_name(index) : NULL;
}

static const option_spec
    output_option = {"output", 'o', .value = "FILE",
                     .help = "The file to write, as .csv, .json, .npy, .h, .c, .cs, .js or .rs"},
    shape_option = {"light", .value = "SHAPE", .choice_at = shape_name_at,
                    .help = "The shape of the lights (default: rect)"},
    count_option = {"count", .value = "N", .help = "How many cases (default: 2048)"},
    seed_option = {"seed", .value = "N", .help = "Picks the cases (default: 0)"},
    two_sided_option = {"two-sided", .help = "Flat lights shine from both sides"};

const option_spec cases_option =
                      {"cases", .value = "FILE",
                       .help = "What 'ltcfit cases' wrote; with --results, tests your own shader"},
                  results_option = {"results", .value = "FILE",
                                    .help = "Your shader as a .glsl file to run, or what it "
                                            "returned for --cases, one number a line"};

/* The cases among a file's arrays, or NULL. */
static const ltc_image *find_cases(const ltc_images *images) {
    for (const ltc_image *image = images->items; image < images->items + images->count; image++) {
        const size_t columns = image->rank == 2 ? image->shape[1] : 0;
        if ((columns == LTC_CASE_COLUMNS || columns == LTC_POLYGON_CASE_COLUMNS) &&
            ltc_image_values(image) == image->shape[0] * columns &&
            (!*images->titles || strcmp(images->titles, ltc_case_titles(columns)) == 0))
            return image;
    }
    return NULL;
}

static ltcfit_format format_of(const char *path) {
    static const ltcfit_format formats[] = {
        LTCFIT_FORMAT_CSV, LTCFIT_FORMAT_JSON, LTCFIT_FORMAT_NPY, LTCFIT_FORMAT_H,
        LTCFIT_FORMAT_C,   LTCFIT_FORMAT_CS,   LTCFIT_FORMAT_JS,  LTCFIT_FORMAT_RUST};
    for (size_t i = 0; i < LTC_COUNT(formats); i++)
        if (ltc_path_has_extension(path, ltc_container_of(formats[i])->extension))
            return formats[i];
    die(EXIT_WRONG_CALL,
        "--output cannot be '%s'; end the name in .csv, .json, .npy, .h, .c, .cs, .js or .rs",
        path);
}

static ltc_image image_of_cases(float *rows, size_t count, size_t columns) {
    return (ltc_image){.name = "ltc_cases",
                       .width = (int)count,
                       .height = 1,
                       .depth = 1,
                       .layers = 1,
                       .channels = (int)columns,
                       .encoding = LTCFIT_ENCODING_FLOAT,
                       .texels = rows,
                       .rank = 2,
                       .shape = {count, columns},
                       .titles = ltc_case_titles(columns)};
}

static ltc_text bytes_of(ltc_image image, ltcfit_format format) {
    const ltc_document document = {&image, 1,
                                   .note = format == LTCFIT_FORMAT_CSV ? NULL : image.titles};
    ltc_text bytes = {0};
    must(ltc_container_write(format, &document, &bytes, &fault));
    return bytes;
}

/* The checksum of what would be written for the cases in a file, or 0 if it holds none. */
static uint64_t checksum_as_written(const char *path, ltcfit_format format) {
    LTC_LOCAL(ltc_images) images = {0};
    const bool read =
        ltc_path_inspect(path).kind == LTC_PATH_FILE &&
        ltc_images_load(path, LTCFIT_ENCODING_FLOAT, &images, NULL, NULL) == LTCFIT_OK;
    const ltc_image *rows = read ? find_cases(&images) : NULL;
    LTC_LOCAL(ltc_text) own = {0};
    if (rows && ltc_image_check_range(rows, NULL) == LTCFIT_OK)
        own = bytes_of(image_of_cases(rows->texels, rows->shape[0], rows->shape[1]), format);
    return own.data ? ltc_checksum(own.data, own.size) : 0;
}

static ltc_image make_cases(const ltcfit_brdf *brdf, const ltc_case_options *options) {
    const size_t columns =
        options->light == LTCFIT_TEST_POLYGON ? LTC_POLYGON_CASE_COLUMNS : LTC_CASE_COLUMNS;
    float *rows = allocate(options->count * columns, sizeof *rows);
    must(ltc_write_cases(brdf, options, &runner, rows, &fault));
    return image_of_cases(rows, options->count, columns);
}

static int run(const arguments *call) {
    const char *path = arg_required(call, &output_option);
    const ltcfit_format format = format_of(path);
    const ltc_case_options options = {
        .count =
            (size_t)arg_integer(call, &count_option, LTC_MIN_CASES, LTC_MAX_CASES, DEFAULT_CASES),
        .seed = (uint64_t)arg_integer(call, &seed_option, 0, INT_MAX, 0),
        .light = (ltcfit_test_light)arg_choice(call, &shape_option, LTCFIT_TEST_RECT),
        .two_sided = arg_given(call, &two_sided_option)};
    if (options.two_sided &&
        (options.light == LTCFIT_TEST_SPHERE || options.light == LTCFIT_TEST_TUBE))
        die(EXIT_WRONG_CALL, "--two-sided applies only to a flat light");
    static brdf_set set;
    read_set(call, &set);
    if (set.count > 1)
        die(EXIT_WRONG_CALL, "cases are of one BRDF");
    require_writable(call, (ltc_output){path, .checksum = checksum_as_written(path, format)});
    const ltc_image image = make_cases(&set.members[0].brdf, &options);
    LTC_LOCAL(ltc_text) bytes = bytes_of(image, format);
    must(ltc_write_file(path, bytes.data, bytes.size, &fault));
    printf("Wrote %zu cases of %s to %s. Give your shader's results to 'ltcfit check TABLE --cases "
           "%s --results FILE'.\n",
           options.count, set.members[0].brdf.model->name, path, path);
    free(image.texels);
    return EXIT_SUCCESS;
}

static ltc_images images_of(const char *path) {
    ltc_images images = {0};
    must(ltc_images_load(path, LTCFIT_ENCODING_FLOAT, &images, NULL, &fault));
    return images;
}

typedef struct shader_list {
    size_t count;
    ltcfit_integrator items[LTC_MAX_SHADERS];
} shader_list;

/* The expected shader, and then each other correct one that the call's options allow. */
static shader_list list_shaders(const arguments *call, const ltcfit_integrator *expected) {
    static const shader_list usual = {
        6,
        {{LTCFIT_HORIZON_CLIP, .ignore_surface = true, .stock = true},
         {LTCFIT_HORIZON_RATIO, .ignore_surface = true, .stock = true},
         {LTCFIT_HORIZON_SPHERE, .ignore_surface = true, .stock = true},
         {LTCFIT_HORIZON_CLIP, .stock = true},
         {.horizon = LTCFIT_HORIZON_SMOOTH},
         {.horizon = LTCFIT_HORIZON_CLIP}}};
    shader_list list = {1, {*expected}};
    for (const ltcfit_integrator *other = usual.items; other < usual.items + usual.count; other++) {
        if ((arg_given(call, &shader_option) && other->stock != expected->stock) ||
            (arg_given(call, &horizon_option) && other->horizon != expected->horizon) ||
            (arg_given(call, &ignore_surface_option) && !other->ignore_surface))
            continue;
        list.items[list.count] = *other;
        list.items[list.count].brdf_samples = expected->brdf_samples;
        list.items[list.count++].brdf = expected->brdf;
    }
    return list;
}

static float *copy_of(const ltc_image *image) {
    const size_t size = ltc_image_values(image) * sizeof(float);
    return memcpy(allocate(1, size), image->texels, size);
}

/* The rows of --cases. A shader that is run here needs no such file. */
static ltc_image cases_for(const arguments *call, const ltcfit_brdf *brdf,
                           const ltcfit_check_options *scored, bool runs) {
    if (runs && !arg_given(call, &cases_option)) {
        if (scored->light == LTCFIT_TEST_TEXTURED || scored->light == LTCFIT_TEST_BARN_DOORS)
            die(EXIT_WRONG_CALL, "--light %s has no cases for --results",
                ltc_test_light_name(scored->light));
        return make_cases(brdf, &(ltc_case_options){.count = DEFAULT_CASES,
                                                    .seed = scored->seed,
                                                    .light = scored->light});
    }
    const char *path = arg_required(call, &cases_option);
    LTC_LOCAL(ltc_images) file = images_of(path);
    const ltc_image *rows = find_cases(&file);
    if (!rows || rows->shape[0] > LTC_MAX_CASES)
        die(EXIT_BAD_FILE,
            "%s: it does not hold up to %d rows with the columns that 'ltcfit cases' writes", path,
            LTC_MAX_CASES);
    return image_of_cases(copy_of(rows), rows->shape[0], rows->shape[1]);
}

static float *read_results(const char *path, size_t count) {
    LTC_LOCAL(ltc_images) file = images_of(path);
    if (file.count > 1)
        die(EXIT_BAD_FILE, "%s: it holds %zu lists; give one number a line", path, file.count);
    if (ltc_image_values(file.items) != count)
        die(EXIT_BAD_FILE,
            "%s: it holds %zu numbers, and there are %zu cases; give one number a line, with a "
            "decimal point, for each case in order",
            path, ltc_image_values(file.items), count);
    return copy_of(file.items);
}

ltc_shader_scores judge_results(const arguments *call, const ltcfit_loaded *loaded,
                                const ltcfit_brdf *brdf, const ltcfit_check_options *scored,
                                ltcfit_verdict *verdict) {
    const char *path = arg_required(call, &results_option);
    const bool runs = ltc_path_has_extension(path, "glsl");
    const ltc_image rows = cases_for(call, brdf, scored, runs);
    const size_t count = rows.shape[0];
    LTC_OWNED float *results = runs ? allocate(count, sizeof *results) : read_results(path, count);
    if (runs)
        run_own_shader(path, loaded, &rows, results);
    LTC_OWNED ltc_case *cases = allocate(count, sizeof *cases);
    const ltcfit_status status =
        ltc_read_cases(brdf, rows.texels, count, rows.shape[1], &runner, cases, &fault);
    if (status == LTCFIT_BAD_FILE && arg_given(call, &cases_option))
        die(EXIT_BAD_FILE, "%s: %s", arg_text(call, &cases_option), fault.message);
    must(status);
    const shader_list shaders = list_shaders(call, scored->integrator);
    ltc_shader_scores scores;
    ltc_judge_results(loaded->table, brdf, shaders.items, shaders.count, cases, results, count,
                      &scores, verdict);
    free(rows.texels);
    return scores;
}

const command_spec cases_command = {
    .name = "cases",
    .summary = "Write test lights with their ground truth, for your own shader",
    .example = "ltcfit cases --light disk -o cases.csv",
    OPTIONS(&output_option, &shape_option, &two_sided_option, &count_option, &seed_option,
            &force_option, BRDF_OPTIONS, RUNNING_OPTIONS),
    .run = run};
