/* Running a user's light shader on the cases. */
#include "cases.h"
#include "opengl.h"
#include "pack/layout.h"
#include "pack/pack.h"

/* The table stands in every place of its set, so that any index reads it. */
static ltc_packed pack_again(const ltcfit_loaded *loaded) {
    static const ltcfit_table *tables[LTCFIT_MAX_TABLES];
    for (size_t i = 0; i < LTC_COUNT(tables); i++)
        tables[i] = loaded->table;
    ltcfit_layout layout = loaded->layout;
    layout.encoding = LTCFIT_ENCODING_FLOAT;
    ltc_packed packed;
    must(ltc_pack(tables, &layout, &runner, &packed, &fault));
    return packed;
}

void run_own_shader(const char *path, const ltcfit_loaded *loaded, const ltc_image *cases,
                    float *results) {
    ltc_image textures[LTC_MAX_BOUND_IMAGES];
    const ltc_packed packed = pack_again(loaded);
    gl_program program = {path,
                          read_glsl(path),
                          "shade(ltc_row)",
                          (int)cases->shape[1] / 4,
                          textures,
                          .advice =
                              "run it on `ltcfit cases` yourself, and give --results the numbers"};
    if (!ltc_encoding_is_unorm(loaded->layout.encoding))
        program.texture_count = ltc_layout_images(&packed.layout, packed.stream, textures);
    if (!gl_accepts(&program))
        program.call = "shade(vec3(0.0, 0.0, 1.0), ltc_row[0].xyz, ltc_row[0].w, ltc_row[2].w, "
                       "ltc_row[1].xyz, ltc_row[2].xyz, ltc_row[3].xyz)";
    if (!gl_accepts(&program))
        die(EXIT_WRONG_CALL,
            "%s must define `float shade(vec3 normal, vec3 view, float roughness, float f0, vec3 "
            "center, vec3 u, vec3 v)` or `float shade(vec4 row[%d])`",
            path, program.vectors);
    gl_run(&program, cases->texels, cases->shape[0], results);
    free(packed.stream);
}
