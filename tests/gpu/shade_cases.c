/* The C code's answers for tests/gpu: shade_cases FOLDER BRDF CASES RESULTS PICTURE LEVELS.
 * CASES holds the rows of cases.py, and RESULTS gets a colour for each. PICTURE holds that file's
 * picture, and LEVELS gets its pyramid. BRDF may be empty. */
#include <stdio.h>
#include <stdlib.h>

#include "brdf/brdf.h"
#include "light/light.h"
#include "light/shapes.h"
#include "table/table.h"

enum { MAX_CORNERS = 10, PICTURE_WIDTH = 48, PICTURE_HEIGHT = 20 };
enum { TEXTURED = LTCFIT_SHAPES, BARN_DOORS };
enum { LAMBERT = 1, RECT_VECTOR = 3, STOCK, FRESNEL_ONLY, TRUTH };

typedef struct row {
    float normal[3], shape, view[3], flag, tangent[3], horizon;
    float roughness[2], clip_to_surface, count, center[3], radius;
    float u[3], material, v[3], table, f0[3], f90;
    float corners[MAX_CORNERS][4];
} row;

typedef struct frame {
    ltcfit_vec3 x, y, z;
} frame;

static void expect(bool holds, const char *message) {
    if (holds)
        return;
    fprintf(stderr, "shade_cases: %s\n", message);
    exit(EXIT_FAILURE);
}

static FILE *opened(const char *path, const char *mode) {
    FILE *file = fopen(path, mode);
    expect(file, path);
    return file;
}

static ltcfit_vec3 widened(const float a[3]) { return (ltcfit_vec3){a[0], a[1], a[2]}; }

static ltcfit_vec3 in_frame(const frame *f, const float a[3]) {
    const ltcfit_vec3 wide = widened(a);
    return (ltcfit_vec3){ltc_dot(f->x, wide), ltc_dot(f->y, wide), ltc_dot(f->z, wide)};
}

static frame frame_of(const float normal[3], const float towards[3]) {
    const ltcfit_vec3 z = ltc_unit(widened(normal)), across = ltc_cross(z, widened(towards));
    const ltcfit_vec3 y = ltc_length(across) > 1e-9 ? ltc_unit(across) : ltc_perpendicular(z);
    return (frame){ltc_cross(y, z), y, z};
}

static ltcfit_response truth_of(const ltcfit_table *table, ltcfit_point point,
                                const ltcfit_light *light) {
    ltcfit_brdf brdf;
    ltcfit_response truth;
    ltcfit_error error;
    expect(ltc_brdf_of_label(&table->brdf, &brdf), "the table's BRDF is not built in");
    expect(!ltcfit_ground_truth(&brdf, point, light, &(ltcfit_truth_options){.samples = 4096},
                                &truth, &error),
           error.message);
    return truth;
}

/* As ltc_with_correction(surface, LTC_FRESNEL) leaves the material. */
static ltcfit_response shade_by_fresnel(const ltcfit_table *table, ltcfit_point point,
                                        const ltcfit_light *light, ltcfit_integrator integrator) {
    ltcfit_lobe lobes[LTCFIT_MAX_LOBES];
    expect(ltcfit_table_lookup(table, point, lobes) == LTCFIT_OK, "the point is off the table");
    ltc_material material;
    ltc_material_init(&material, table, lobes, point, &integrator);
    material.traits[3] = 1;
    ltc_shader_prepare(&material);
    return ltc_shade(&material, light);
}

static ltcfit_vec3 shade(const ltcfit_table *table, const ltcfit_pyramid *pyramid, const row *r) {
    const frame f =
        frame_of(r->normal, table->symmetry == LTCFIT_ANISOTROPIC ? r->tangent : r->view);
    ltcfit_vec3 corners[MAX_CORNERS];
    for (int i = 0; i < MAX_CORNERS; i++)
        corners[i] = in_frame(&f, r->corners[i]);
    const bool textured = (int)r->shape == TEXTURED, doors = (int)r->shape == BARN_DOORS;
    const ltcfit_light light = {.shape =
                                    textured || doors ? LTCFIT_SHAPE_RECT : (ltcfit_shape)r->shape,
                                .center = in_frame(&f, r->center),
                                .u = in_frame(&f, r->u),
                                .v = in_frame(&f, r->v),
                                .radius = r->radius,
                                .vertices = corners,
                                .vertex_count = (size_t)r->count,
                                .one_sided = r->flag == 0,
                                .capless = r->flag == 0,
                                .texture = textured ? pyramid : NULL,
                                .barn_angle = doors ? r->count : 0,
                                .barn_length = doors ? r->radius : 0};
    if ((int)r->material == RECT_VECTOR) {
        const ltcfit_vec3 vector = ltc_vector_form_factor(NULL, &light, NULL);
        return ltc_add(ltc_combine(f.x, vector.x, f.y, vector.y), ltc_scale(f.z, vector.z));
    }
    const ltcfit_vec3 view = ltc_unit(in_frame(&f, r->view));
    const ltcfit_point point = {r->roughness[0], view.z, r->roughness[1], atan2(view.y, view.x)};
    const ltcfit_integrator integrator = {.horizon = (ltcfit_horizon)r->horizon,
                                          .ignore_surface = r->clip_to_surface == 0,
                                          .stock = (int)r->material == STOCK};
    const ltcfit_response response =
        (int)r->material == TRUTH          ? truth_of(table, point, &light)
        : (int)r->material == FRESNEL_ONLY ? shade_by_fresnel(table, point, &light, integrator)
        : (int)r->material == LAMBERT
            ? ltc_shade_lambert(&light, integrator.horizon == LTCFIT_HORIZON_CLIP
                                            ? LTCFIT_HORIZON_CLIP
                                            : LTCFIT_HORIZON_SMOOTH)
            : ltcfit_shade(table, point, &light, &integrator);
    double rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = r->f0[i] * response.value[i] + (r->f90 - r->f0[i]) * response.fresnel[i];
    return (ltcfit_vec3){rgb[0], rgb[1], rgb[2]};
}

static ltcfit_pyramid *make_pyramid(const char *picture_path, const char *levels_path) {
    float rgb[3 * PICTURE_WIDTH * PICTURE_HEIGHT];
    FILE *in = opened(picture_path, "rb"), *out = opened(levels_path, "wb");
    expect(fread(rgb, sizeof rgb, 1, in) == 1, "the picture is short");
    ltcfit_pyramid *pyramid = NULL;
    ltcfit_error error;
    expect(!ltcfit_pyramid_create(rgb, PICTURE_WIDTH, PICTURE_HEIGHT, &pyramid, &error),
           error.message);
    int width, height;
    const float *texels;
    for (int level = 0; (texels = ltcfit_pyramid_level(pyramid, level, &width, &height)); level++)
        fwrite(texels, 3 * sizeof *texels, (size_t)width * (size_t)height, out);
    fclose(in);
    fclose(out);
    return pyramid;
}

int main(int argc, char **argv) {
    expect(argc == 7, "give FOLDER BRDF CASES RESULTS PICTURE LEVELS");
    const char *folder = argv[1];
    const ltcfit_load_options options = {.brdf = *argv[2] ? argv[2] : NULL, .stacked = true};
    ltcfit_loaded loaded;
    ltcfit_error error;
    expect(!ltcfit_load(&folder, 1, &options, &loaded, &error), error.message);
    /* The shaders use the sphere channel's closed form. */
    free(loaded.table->sphere);
    loaded.table->sphere = NULL;
    const ltcfit_span *span = ltc_grid_span(&loaded.table->grid);
    ltcfit_pyramid *pyramid = make_pyramid(argv[5], argv[6]);
    FILE *in = opened(argv[3], "rb"), *out = opened(argv[4], "wb");
    for (row r; fread(&r, sizeof r, 1, in) == 1;) {
        /* A rectangle's radius stands for the parameter that a table varies. */
        ltcfit_table *slice = NULL;
        expect(!span ||
                   !ltcfit_table_slice(loaded.table, fmin(fmax(r.radius, span->low), span->high),
                                       &slice, &error),
               error.message);
        const ltcfit_vec3 color = shade(span ? slice : loaded.table, pyramid, &r);
        ltcfit_table_free(slice);
        fwrite(&color, sizeof color, 1, out);
    }
    fclose(in);
    fclose(out);
    ltcfit_pyramid_free(pyramid);
    ltcfit_loaded_free(&loaded);
    return EXIT_SUCCESS;
}
