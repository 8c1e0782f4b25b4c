#include "testing.h"

#include "base/half.h"
#include "base/runtime.h"
#include "base/text.h"

TEST(vector_maths_matches_libm) {
    for (int i = -4000; i <= 4000; i++) {
        const float t = (float)i / 1999, x = (float)i / 50, positive = expf(x);
        assert_near(ltc_sin_turns(t), sin(2 * LTC_PI * t), 4e-7);
        assert_near(ltc_cos_turns(t), cos(2 * LTC_PI * t), 4e-7);
        assert_near(ltc_expf(x) / exp((double)x), 1, 5e-7);
        assert_near(ltc_logf(positive), log((double)positive), 2e-7 * (1 + fabsf(x)));
    }
}

TEST(every_half_round_trips_and_ties_go_to_even) {
    for (uint16_t bits = 0; bits < 0x7bff; bits++) {
        const int exponent = bits >> 10, fraction = bits & 0x3ff;
        const float value = ltc_half_to_float(bits), next = ltc_half_to_float((uint16_t)(bits + 1));
        assert_near(value, exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24),
                    0);
        assert_int_equal(ltc_half_from_float(-value), bits | 0x8000);
        assert_int_equal(ltc_half_from_float((value + next) / 2), bits + (bits & 1));
    }
    assert_true(isinf(ltc_round_to_half(65520)));
    assert_true(isnan(ltc_round_to_half(NAN)));
}

TEST(text_grows_past_one_piece) {
    ltc_text text = {0};
    ltc_text_printf(&text, "%2000s|%.2f", "a", 0.5);
    assert_int_equal(text.size, 2005);
    assert_string_equal(text.data + 1999, "a|0.50");
    ltc_text_free(&text);
}

static ltcfit_status fail_from_seven(void *context, size_t index, ltcfit_error *error) {
    (void)context;
    return index < 7 ? LTCFIT_OK : LTC_FAIL(error, LTCFIT_BAD_CALL, "job %zu", index);
}

TEST(the_first_failed_job_is_reported) {
    const ltc_runner runner = ltc_runner_of(&(ltcfit_runtime){.threads = 5});
    ltcfit_error error;
    assert_int_equal(ltc_run(&runner, 100, fail_from_seven, NULL, &error), LTCFIT_BAD_CALL);
    assert_string_equal(error.message, "job 7");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vector_maths_matches_libm),
        cmocka_unit_test(every_half_round_trips_and_ties_go_to_even),
        cmocka_unit_test(text_grows_past_one_piece),
        cmocka_unit_test(the_first_failed_job_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
