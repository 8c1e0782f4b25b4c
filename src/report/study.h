/* The report's sections. Each measures one thing and adds it to the JSON that the page draws. */
#ifndef LTC_REPORT_STUDY_H
#define LTC_REPORT_STUDY_H

#include "base/vmath.h"
#include "report/json.h"

#define LTC_MAX_SUBJECTS 2
#define LTC_DEGREE (LTC_PI / 180)
#define LTC_DEGREE_SIGN "\xc2\xb0"

typedef struct ltc_study {
    const ltcfit_subject *subjects;
    size_t count;
    const ltcfit_brdf *brdf;
    ltcfit_runtime runtime;
    ltcfit_table *shaded[LTC_MAX_SUBJECTS]; /* from ltc_table_for_shading */
    ltcfit_scores scores[LTC_MAX_SUBJECTS];
    ltcfit_verdict verdicts[LTC_MAX_SUBJECTS];
    json_t *data;
} ltc_study;

/* The object in `data` that describes one table. */
static inline json_t *ltc_study_table(const ltc_study *study, size_t index) {
    return json_array_get(json_object_get(study->data, "tables"), index);
}

/* This one comes first: the others read its scores. */
ltcfit_status ltc_study_scores(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_maps(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_lobes(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_renders(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_split(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_shapes(ltc_study *study, ltcfit_error *error);
ltcfit_status ltc_study_live(ltc_study *study, ltcfit_error *error);

#endif
