/* Keeping a picture or a report from replacing the table that it is about. */
#ifndef LTC_REPORT_INPUTS_H
#define LTC_REPORT_INPUTS_H

#include "base/error.h"
#include "base/system.h"

/* `output` may be NULL. */
static inline ltcfit_status ltc_spare_inputs(const char *output, ltcfit_names inputs,
                                             ltcfit_error *error) {
    for (size_t i = 0; output && i < inputs.count; i++)
        if (ltc_same_file(output, inputs.items[i]))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "%s is one of the table's own files; write to another name", output);
    return LTCFIT_OK;
}

#endif
