/* Fuzzes what `check --results` reads. The numbers of any text stand in for a shader's results, and
 * for the first columns of a case. A result that is not finite must fail. */
#include "check/cases.h"
#include "io/container.h"

enum { CASES = 17, COLUMNS = LTC_CASE_COLUMNS };

static void judge(const float *numbers, size_t count) {
    static const ltcfit_runtime one_thread = {.threads = 1};
    static ltcfit_brdf ggx;
    static ltcfit_table *table;
    static float sound[CASES][COLUMNS];
    static ltc_case cases[CASES];
    const ltc_runner runner = ltc_runner_of(&one_thread);
    if (!table) {
        ggx = ltcfit_brdf_of(ltcfit_model_at(0));
        const ltcfit_fit_options options = {
            .grid = {2, {{LTCFIT_AXIS_ROUGHNESS, 4}, {LTCFIT_AXIS_SQRT_ONE_MINUS_COS, 4}}}};
        if (ltcfit_fit(&ggx, &options, &one_thread, &table, NULL) != LTCFIT_OK ||
            ltc_write_cases(&ggx, &(ltc_case_options){.count = CASES}, &runner, sound[0], NULL) !=
                LTCFIT_OK ||
            ltc_read_cases(&ggx, sound[0], CASES, COLUMNS, &runner, cases, NULL) != LTCFIT_OK)
            abort();
    }
    float row[COLUMNS];
    ltc_case own;
    for (size_t i = 0; i < COLUMNS; i++)
        row[i] = i < count ? numbers[i] : sound[0][i];
    const bool is_case = ltc_read_cases(&ggx, row, 1, COLUMNS, &runner, &own, NULL) == LTCFIT_OK;
    const size_t judged = is_case ? 1 : count < CASES ? count : CASES;
    const ltcfit_integrator stock = ltcfit_integrator_for(NULL, NULL, true);
    static ltcfit_verdict verdict;
    ltc_shader_scores scores;
    verdict.failure_count = 0;
    ltc_judge_results(table, &ggx, &stock, 1, is_case ? &own : cases, numbers, judged, &scores,
                      &verdict);
    for (size_t i = 0; i < judged; i++)
        if (!isfinite(numbers[i]) && verdict.failure_count == 0)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    char *data = calloc(size + 1, 1); /* no longer than it must be, so an overrun is caught */
    memcpy(data, bytes, size);
    const ltc_source source = {data, size, LTCFIT_ENCODING_FLOAT};
    ltc_images images = {0};
    ltcfit_format format;
    if (ltc_container_recognise(size % 2 ? "results.txt" : "results.csv", data, size, &format,
                                NULL) == LTCFIT_OK &&
        ltc_container_read(format, &source, &images, NULL) == LTCFIT_OK)
        judge(images.items->texels, ltc_image_values(images.items));
    ltc_images_free(&images);
    free(data);
    return 0;
}
