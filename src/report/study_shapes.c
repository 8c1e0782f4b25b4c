/* The lighting error for each shape of light, beside that of the representative point. */
#include "report/study.h"

/* Rectangles have been scored in full; the other shapes get a shorter check. */
ltcfit_status ltc_study_shapes(ltc_study *study, ltcfit_error *error) {
    static const ltcfit_test_light lights[] = {LTCFIT_TEST_RECT, LTCFIT_TEST_DISK,
                                               LTCFIT_TEST_SPHERE, LTCFIT_TEST_TUBE};
    if (isnan(study->scores[0].metrics[LTCFIT_METRIC_REPRESENTATIVE]))
        return LTCFIT_OK;
    for (size_t k = 0; k < LTC_COUNT(lights); k++) {
        const ltcfit_check_options options = {.points = 512, .light = lights[k]};
        ltcfit_scores scores[LTC_MAX_SUBJECTS] = {study->scores[0], study->scores[1]};
        for (size_t i = 0; i < study->count && lights[k] != LTCFIT_TEST_RECT; i++)
            LTC_TRY(ltcfit_check(study->subjects[i].table, study->brdf, &options, &study->runtime,
                                 &scores[i], error));
        json_t *ltc = json_array();
        for (size_t i = 0; i < study->count; i++)
            ltc = ltc_json_push(ltc, ltc_json_number(scores[i].metrics[LTCFIT_METRIC_LIGHT]));
        LTC_TRY(ltc_json_append(
            study->data, "shapes",
            json_pack("{ss so so}", "light", ltcfit_test_light_name(lights[k]), "ltc", ltc,
                      "representative",
                      ltc_json_number(scores[0].metrics[LTCFIT_METRIC_REPRESENTATIVE])),
            error));
    }
    return LTCFIT_OK;
}
