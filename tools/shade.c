/* ltcfit shade: one light through a table, beside its ground truth. */
#include "brdf_options.h"
#include "check/check.h"
#include "light/light.h"
#include "light/truth.h"
#include "light_options.h"
#include "pack/layout.h"
#include "scores.h"
#include "table_input.h"

#define RADIANS_PER_DEGREE 0.017453292519943295

// clang-format off
static const option_spec
    roughness_option = {"roughness", .value = "R",
        .help = "The square root of alpha, from 0 to 1; along x if anisotropic"},
    roughness_y_option = {"roughness-y", .value = "R",
        .help = "The roughness along y, for an anisotropic table"},
    cos_theta_option = {"cos-theta", .value = "C",
        .help = "The view is (sin theta, 0, cos theta), with the normal on +z"},
    azimuth_option = {"azimuth", .value = "DEGREES",
        .help = "Turn the view about the normal, from x towards y"},
    polygon_option = {"polygon", .value = "POINTS",
        .help = "A flat polygon's vertices, as \"x,y,z x,y,z x,y,z ...\""},
    rect_option = {"rect", .value = "POINTS",
        .help = "A rectangle's centre and two half-edges, each as x,y,z"},
    disk_option = {"disk", .value = "POINTS",
        .help = "An ellipse's centre and two semi-axes, each as x,y,z"},
    sphere_option = {"sphere", .value = "POINT", .help = "A sphere's centre, as x,y,z"},
    tube_option = {"tube", .value = "POINTS", .help = "A tube's two ends, each as x,y,z"},
    radius_option = {"radius", .value = "R", .help = "The radius of a sphere or a tube"},
    one_sided_option = {"one-sided",
        .help = "Shine only along u x v, or where vertices run counter-clockwise"},
    barn_length_option = {"barn-length", .value = "L",
        .help = "Give a rectangle's front barn doors of this length"},
    barn_angle_option = {"barn-angle", .value = "DEGREES",
        .help = "How far they open, from 0 (straight out) to 90 (flat)"},
    no_caps_option = {"no-caps", .help = "Leave a tube's ends dark"},
    json_option = {"json", .help = "Print the results as JSON"};
// clang-format on

static const struct {
    const option_spec *option;
    size_t points; /* 0 for any number */
} shapes[LTCFIT_SHAPES] = {[LTCFIT_SHAPE_RECT] = {&rect_option, 3},
                           [LTCFIT_SHAPE_DISK] = {&disk_option, 3},
                           [LTCFIT_SHAPE_SPHERE] = {&sphere_option, 1},
                           [LTCFIT_SHAPE_TUBE] = {&tube_option, 2},
                           [LTCFIT_SHAPE_POLYGON] = {&polygon_option, 0}};

/* Reads "x,y,z x,y,z ...". Brackets and semicolons may stand between points, and a list with no
 * commas at all is read in threes. */
static size_t read_points(const option_spec *option, const char *text, ltcfit_vec3 *points) {
    const char *const spaces = " \t\r\n", *const between = " \t\r\n,;()[]{}";
    const bool commas = strchr(text, ',');
    size_t count = 0;
    for (const char *at = text; *(at += strspn(at, between));) {
        if (count == LTCFIT_MAX_VERTICES)
            die(EXIT_WRONG_CALL, "--%s has more than %d points", option->name, LTCFIT_MAX_VERTICES);
        const char *start = at;
        double xyz[3];
        for (int i = 0; i < 3; i++) {
            char *end;
            xyz[i] = strtod(at, &end);
            const bool read = end != at && isfinite(xyz[i]) && strchr(between, *end);
            at = end + strspn(end, spaces);
            if (!read || (i < 2 && commas && *at++ != ','))
                die(EXIT_WRONG_CALL, "point %d of --%s, at '%.*s', is not three numbers x,y,z",
                    (int)count + 1, option->name, (int)fmin(40, (double)strcspn(start, spaces)),
                    start);
        }
        points[count++] = (ltcfit_vec3){xyz[0], xyz[1], xyz[2]};
    }
    return count;
}

static ltcfit_shape the_one_shape(const arguments *call) {
    int found = 0, count = 0;
    for (int shape = 0; shape < LTCFIT_SHAPES; shape++)
        if (arg_given(call, shapes[shape].option)) {
            found = shape;
            count += arg_nth(call, shapes[shape].option, 1) ? 2 : 1;
        }
    if (count != 1)
        die(EXIT_WRONG_CALL, "give one light: --polygon, --rect, --disk, --sphere or --tube");
    return (ltcfit_shape)found;
}

static void refuse_unless(bool applies, const arguments *call, const option_spec *option,
                          const char *what) {
    if (!applies && arg_given(call, option))
        die(EXIT_WRONG_CALL, "--%s applies only to %s", option->name, what);
}

static double required_number(const arguments *call, const option_spec *option, double max) {
    arg_required(call, option);
    return arg_number(call, option, 0, max, 0);
}

/* The call's light, turned about the normal by `angle`. A polygon refers to `points`. */
static ltcfit_light light_of(const arguments *call, double angle, ltcfit_vec3 *points) {
    const ltcfit_shape shape = the_one_shape(call);
    const option_spec *option = shapes[shape].option;
    const size_t count = read_points(option, arg_text(call, option), points);
    if (shapes[shape].points && count != shapes[shape].points)
        die(EXIT_WRONG_CALL, "--%s takes %d points, not %d; see 'ltcfit shade --help'",
            option->name, (int)shapes[shape].points, (int)count);
    for (size_t i = 0; i < count; i++)
        points[i] = (ltcfit_vec3){points[i].x * cos(angle) - points[i].y * sin(angle),
                                  points[i].x * sin(angle) + points[i].y * cos(angle), points[i].z};
    const bool tube = shape == LTCFIT_SHAPE_TUBE, solid = tube || shape == LTCFIT_SHAPE_SPHERE;
    refuse_unless(solid, call, &radius_option, "a sphere or a tube");
    refuse_unless(!solid, call, &one_sided_option, "a flat light");
    refuse_unless(tube, call, &no_caps_option, "a tube");
    const bool doors = arg_given(call, &barn_length_option) || arg_given(call, &barn_angle_option);
    const ltcfit_vec3 a = points[0], b = points[1];
    const ltcfit_light light = {
        .shape = shape,
        .center = tube ? (ltcfit_vec3){(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2} : a,
        .u = tube ? (ltcfit_vec3){(b.x - a.x) / 2, (b.y - a.y) / 2, (b.z - a.z) / 2} : b,
        .v = points[2],
        .radius = solid ? required_number(call, &radius_option, 1e15) : 0,
        .vertices = points,
        .vertex_count = count,
        .one_sided = arg_given(call, &one_sided_option),
        .capless = arg_given(call, &no_caps_option),
        .barn_angle =
            doors ? required_number(call, &barn_angle_option, 90) * RADIANS_PER_DEGREE : 0,
        .barn_length = doors ? required_number(call, &barn_length_option, 1e15) : 0};
    must(ltcfit_light_verify(&light, &fault));
    return light;
}

/* The lobe as JSON, which is also printed unless `as_json`. */
static json_t *show_lobe(const ltcfit_lobe *lobe, int index, double form_factor, bool as_json) {
    const float *w = lobe->matrix;
    if (!as_json)
        printf("\nlobe %d: magnitude %.6g, fresnel %.6g, form factor %.6g\n", index + 1,
               lobe->magnitude, lobe->fresnel, form_factor);
    for (int row = 0; row < 9 && !as_json; row += 3)
        printf("  %-3s %12.6g %12.6g %12.6g\n", row ? "" : "W =", w[row], w[row + 1], w[row + 2]);
    return json_pack("{s[fffffffff] sf sf sf}", "w", w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
                     w[8], "magnitude", lobe->magnitude, "fresnel", lobe->fresnel, "form_factor",
                     form_factor);
}

/* The channels differ only under a picture. */
static double mean_of(const double rgb[3]) { return (rgb[0] + rgb[1] + rgb[2]) / 3; }

static void shade(const arguments *call, ltcfit_loaded *loaded, const ltcfit_brdf *brdf,
                  ltcfit_point point) {
    static ltcfit_vec3 points[LTCFIT_MAX_VERTICES];
    const ltcfit_table *table = loaded->table;
    const bool anisotropic = table->symmetry == LTCFIT_ANISOTROPIC && ltc_is_anisotropic(brdf);
    refuse_unless(anisotropic, call, &roughness_y_option, "an anisotropic table and BRDF");
    ltcfit_light light = light_of(call, anisotropic ? 0 : -point.azimuth, points);
    refuse_unless(light.shape == LTCFIT_SHAPE_RECT, call, &picture_option, "a rectangle");
    ltcfit_pyramid *picture = load_picture(arg_text(call, &picture_option));
    light.texture = picture;
    point.azimuth = anisotropic ? point.azimuth : 0;
    ltcfit_integrator integrator = integrator_of(call, loaded, brdf);
    refuse_unread_samples(call, &integrator);
    integrator.table = table;

    /* Every sample is tested against every edge, so large polygons get fewer. */
    const ltcfit_truth_options sampling = {
        .samples = light.vertex_count > 128 ? (1 << 27) / (int)light.vertex_count : 0};
    ltcfit_response exact;
    must(ltc_brdf_suits(table, brdf, &fault));
    must(ltcfit_ground_truth(brdf, point, &light, &sampling, &exact, &fault));
    ltc_closure closure;
    ltc_closure_init(&closure, brdf, point, LTCFIT_ISA_BEST);
    const ltcfit_response whole = ltc_integrate_whole(&closure, 1 << 16);
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    ltc_look_up_filled(table, point, &whole, lobes);
    for (int i = 0; i < 9 * table->lobe_count; i++)
        if (!isfinite(lobes[i / 9].matrix[i % 9] + lobes[i / 9].magnitude + lobes[i / 9].fresnel))
            die(EXIT_FAILED_CHECK, "the table is singular or not finite here; run 'ltcfit check'");
    const ltcfit_response lit = ltc_shade_lobes(table, lobes, point, &light, &integrator);
    const double f0 = f0_of(call, brdf), lambert = mean_of(ltcfit_shade_lambert(&light).value);
    double rgb[2][3];
    for (int i = 0; i < 6; i++)
        rgb[i / 3][i % 3] = ltc_weigh(brdf, f0, i < 3 ? &lit : &exact, i % 3);
    const double ltc = mean_of(rgb[0]), truth = mean_of(rgb[1]);

    const bool as_json = arg_given(call, &json_option);
    if (!as_json) {
        print_shader(&integrator);
        printf("          F0 = %-8g Fresnel part\nltc       %-13.6g %.6g\ntruth     %-13.6g %.6g\n",
               f0, ltc, mean_of(lit.fresnel), truth, mean_of(exact.fresnel));
        if (truth > 0)
            printf("error     %+.3g%%\n", 100 * (ltc / truth - 1));
        printf("lambert   %.6g\n", lambert);
        for (int k = 0; picture && k < 2; k++)
            printf("%-9s %-13.6g %-13.6g %.6g\n", k ? "truth RGB" : "ltc RGB", rgb[k][0], rgb[k][1],
                   rgb[k][2]);
        if (!table->has_magnitude || !table->has_fresnel)
            printf("The table holds no %s; what it lacks is taken from the BRDF.\n",
                   table->has_magnitude ? "Fresnel term" : "magnitude");
    }
    json_t *shown = json_array();
    for (int k = 0; k < table->lobe_count; k++)
        json_array_append_new(
            shown, show_lobe(&lobes[k], k, ltc_form_factor(lobes[k].matrix, &light, &integrator),
                             as_json));
    if (as_json)
        print_json(json_pack("{sf sf sf sf sf sf ss ss sO s[fff] s[fff]}", "ltc", ltc, "truth",
                             truth, "lambert", lambert, "ltc_fresnel", mean_of(lit.fresnel),
                             "truth_fresnel", mean_of(exact.fresnel), "f0", f0, "shader",
                             shader_option.choices[integrator.stock], "horizon",
                             ltc_horizon_name(integrator.horizon), "lobes", shown, "ltc_rgb",
                             rgb[0][0], rgb[0][1], rgb[0][2], "truth_rgb", rgb[1][0], rgb[1][1],
                             rgb[1][2]),
                   9);
    json_decref(shown);
    ltcfit_pyramid_free(picture);
}

static int run(const arguments *call) {
    const double roughness = required_number(call, &roughness_option, 1);
    const ltcfit_point point = {
        .roughness = roughness,
        .cos_theta = required_number(call, &cos_theta_option, 1),
        .roughness_y = arg_number(call, &roughness_y_option, 0, 1, roughness),
        .azimuth = arg_number(call, &azimuth_option, -360, 360, 0) * RADIANS_PER_DEGREE};
    LTC_LOCAL(ltcfit_loaded) loaded = load_table(call);
    const ltcfit_brdf brdf = brdf_for_table(call, loaded.table);
    shade(call, &loaded, &brdf, point);
    return EXIT_SUCCESS;
}

const command_spec shade_command = {
    .name = "shade",
    .operands = "PATH...",
    .summary = "Evaluate one light beside its ground truth",
    .example = "ltcfit shade table --roughness 0.5 --cos-theta 0.8 --polygon \"-1,-1,1 0,-1,1 "
               "0,1,1\"",
    OPTIONS(&roughness_option, &cos_theta_option, &roughness_y_option, &azimuth_option,
            &polygon_option, &rect_option, &disk_option, &sphere_option, &tube_option,
            &radius_option, &one_sided_option, &no_caps_option, &barn_length_option,
            &barn_angle_option, &picture_option, &material_option, INTEGRATOR_OPTIONS,
            INPUT_OPTIONS, BRDF_OPTIONS, &json_option),
    .run = run};
