#include "table/table.h"

_Static_assert(LTCFIT_COEFFICIENTS == LTC_TERMS * LTC_FIELDS + LTC_LOGS, "the count is public");

#define MOST_COEFFICIENT 1e6f

ltcfit_status ltc_closed_form_verify(const ltcfit_closed_form *closed_form, ltcfit_error *error) {
    for (int i = 0; i < LTCFIT_COEFFICIENTS; i++)
        if (!(fabsf(closed_form->coefficients[i]) <= MOST_COEFFICIENT))
            return LTC_FAIL(error, LTCFIT_BAD_CALL,
                            "coefficient %d of the closed form is not a number within a million "
                            "of 0",
                            i);
    return LTCFIT_OK;
}

ltcfit_status ltc_closed_forms_verify(const ltcfit_closed_form *closed_forms,
                                      const ltcfit_layout *layout, ltcfit_error *error) {
    if (ltcfit_grid_symmetry(&layout->grid) == LTCFIT_ANISOTROPIC)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a closed form cannot hold an anisotropic table");
    if (layout->lobe_count != 1)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "a closed form holds one lobe, not %d",
                        layout->lobe_count);
    for (int i = 0; closed_forms && i < layout->table_count; i++)
        LTC_TRY(ltc_closed_form_verify(&closed_forms[i], error));
    return LTCFIT_OK;
}

ltcfit_lobe ltc_closed_form_lobe(const ltcfit_closed_form *closed_form, ltcfit_point point) {
    const ltc_lobe found = ltc_evaluate(closed_form->coefficients, closed_form->transmits ? -1 : 1,
                                        point.roughness, point.cos_theta);
    ltcfit_lobe lobe = {.magnitude = found.magnitude, .fresnel = found.fresnel};
    memcpy(lobe.matrix, found.w, sizeof lobe.matrix);
    return lobe;
}

/* With A the unit axis and T square to it in the view's plane, W's first row is T across / along
 * and its last is A across + skew times the first. */
void ltc_closed_form_fields(const ltcfit_lobe *lobe, bool transmits, double cos_theta,
                            double fields[LTC_FIELDS]) {
    assert(lobe->matrix[1] == 0 && lobe->matrix[7] == 0 && cos_theta >= 0 && cos_theta <= 1);
    const double xx = lobe->matrix[0], xz = lobe->matrix[2];
    const double zx = lobe->matrix[6], zz = lobe->matrix[8];
    const double aspect = sqrt(xx * xx + xz * xz), across = (xx * zz - xz * zx) / aspect;
    fields[LTC_TURN] = tan((acos(cos_theta) - atan2(xz, transmits ? -xx : xx)) / 4);
    fields[LTC_SPREAD] = log(across / aspect);
    fields[LTC_ASPECT] = log(aspect);
    fields[LTC_SKEW] = (xx * zx + xz * zz) / (aspect * aspect);
    fields[LTC_ROOT] = sqrt(sqrt((double)lobe->magnitude));
    fields[LTC_SCHLICK] = lobe->magnitude > 0 ? lobe->fresnel / lobe->magnitude : 0;
}

ltcfit_status ltc_closed_form_table(const ltcfit_closed_form *closed_form, ltcfit_table **table,
                                    ltcfit_error *error) {
    static const ltcfit_grid grid = {2,
                                     {{.kind = LTCFIT_AXIS_ROUGHNESS, .size = 64},
                                      {.kind = LTCFIT_AXIS_SQRT_ONE_MINUS_COS, .size = 64}}};
    *table = NULL;
    LTC_TRY(ltc_closed_form_verify(closed_form, error));
    ltcfit_closed_form *copy = malloc(sizeof *copy);
    if (!copy)
        return LTC_OUT_OF_MEMORY(error);
    *copy = *closed_form;
    const ltcfit_status status = ltcfit_table_create(&grid, (ltcfit_form){0}, 1, table, error);
    if (status != LTCFIT_OK) {
        free(copy);
        return status;
    }
    (*table)->closed_form = copy;
    for (size_t cell = 0; cell < ltcfit_grid_cells(&grid); cell++)
        (*table)->lobes[cell] = ltc_closed_form_lobe(copy, ltcfit_grid_point(&grid, cell));
    return LTCFIT_OK;
}
