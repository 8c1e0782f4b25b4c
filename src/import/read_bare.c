/* Choosing a table's arrays among those of files that nothing describes. */
#include "brdf/brdf.h"
#include "import/read.h"
#include "io/container.h"
#include "io/files.h"
#include "pack/layout.h"
#include "pack/targets.h"

enum { MAX_BRDFS = 16 };

typedef struct reading {
    const ltcfit_load_options *options;
    ltcfit_loaded *loaded;
    ltc_images files;  /* own the values */
    ltc_images arrays; /* the same, with each layer apart; one of no width needs no note */
    ltc_images chosen; /* those that are part of the table, the matrix first */
    ltc_image room[2][LTC_MAX_IMAGES];
} reading;

/* Read as halves, the low 16 bits of floats are often huge, which a table's values seldom are. */
static bool were_floats(const ltc_image *halves) {
    const size_t count = ltc_image_values(halves);
    size_t huge = 0;
    for (size_t i = 0; i < count; i += 2)
        huge += halves->texels[i] > -100 ? 0 : 1;
    return count % 2 == 0 && huge > count / 100;
}

/* Layer i of an array texture, or of [layers][rows][columns][channels], is called NAME:i. */
static ltcfit_status add_layers(reading *in, ltc_image array, ltcfit_error *error) {
    size_t layers = (size_t)array.layers;
    if (array.rank == 4 && array.shape[3] <= 4 && !array.is_product &&
        !ltc_holds_whole_matrices(&array)) {
        layers = array.shape[0];
        memmove(array.shape, array.shape + 1, (size_t)--array.rank * sizeof *array.shape);
        array.width /= (int)layers;
    }
    array.layers = 1;
    if (layers > LTC_MAX_IMAGES - in->arrays.count)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: the files hold over %d arrays", array.path,
                        LTC_MAX_IMAGES);
    for (size_t i = 0; i < layers; i++, array.texels += ltc_image_values(&array)) {
        ltc_image *layer = &in->arrays.items[in->arrays.count++];
        *layer = array;
        if (layers > 1)
            ltc_format(layer->name, sizeof layer->name, "%.120s:%zu", ltc_array_name(&array), i);
    }
    return LTCFIT_OK;
}

static ltcfit_status read_file(reading *in, const char *path, ltcfit_error *error) {
    const size_t before = in->files.count;
    ltcfit_format format;
    const ltcfit_reading *stated = &in->options->reading;
    LTC_TRY(ltc_images_load(path, stated->gives_encoding ? stated->encoding : LTCFIT_ENCODING_HALF,
                            &in->files, &format, error));
    if (format == LTCFIT_FORMAT_RAW && !stated->gives_encoding &&
        were_floats(&in->files.items[before])) {
        free(in->files.items[--in->files.count].texels);
        LTC_TRY(ltc_images_load(path, LTCFIT_ENCODING_FLOAT, &in->files, NULL, error));
    }
    LTC_TRY(ltc_expand_coefficients(path, &in->files, error));
    /* Said now, so that no further file is read. */
    const ltc_image *first = &in->files.items[before];
    if (first->rank == 0 && first->width > LTCFIT_MAX_SIDE && !stated->size_count)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: it is %d texels wide, past the limit of %d",
                        path, first->width, LTCFIT_MAX_SIDE);
    return LTCFIT_OK;
}

/* The reference fitter's Octave file has an array for each entry of M, by column and row. This
 * makes them one array of whole matrices. */
static ltcfit_status join_entries(ltc_images *files, ltcfit_error *error) {
    const ltc_image *first = ltc_images_find(files, "tab00");
    if (!first)
        return LTCFIT_OK;
    const size_t cells = ltc_image_values(first);
    ltc_image joined = {"tabM", first->path, .encoding = LTCFIT_ENCODING_FLOAT};
    ltc_image_set_length(&joined, cells * LTC_MATRIX_ENTRIES);
    LTC_TRY(ltc_image_allocate(&joined, error));
    LTC_TRY(ltc_images_add(files, &joined, error));
    for (size_t entry = 0; entry < LTC_MATRIX_ENTRIES; entry++) {
        char name[] = {'t', 'a', 'b', (char)('0' + entry / 3), (char)('0' + entry % 3), '\0'};
        ltc_image *part = (ltc_image *)ltc_images_find(files, name);
        if (!part || ltc_image_values(part) != cells)
            return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: it is truncated: %s is missing or short",
                            joined.path, name);
        for (size_t cell = 0; cell < cells; cell++)
            files->items[files->count - 1].texels[cell * 9 + entry] = part->texels[cell];
        part->width = 0;
    }
    return LTCFIT_OK;
}

static void choose(reading *in, const ltc_image *array) {
    in->chosen.items[in->chosen.count++] = *array;
}

/* An engine that names an array for each BRDF, which is then the engine's kind of it. */
static ltcfit_status choose_by_brdf(reading *in, const ltcfit_target *target, const char *pattern,
                                    ltcfit_error *error) {
    ltc_image *found[MAX_BRDFS];
    ltcfit_brdf_label labels[MAX_BRDFS];
    const ltcfit_brdf_label *listed[MAX_BRDFS];
    size_t count = 0, index;
    for (ltc_image *array = in->arrays.items; array < in->arrays.items + in->arrays.count;
         array++) {
        const char *name = ltc_brdf_for_name(pattern, array->name);
        const ltcfit_model *model;
        if (count < MAX_BRDFS && ltcfit_model_find(name, &model, NULL) == LTCFIT_OK) {
            ltcfit_brdf brdf = ltcfit_brdf_of(model);
            ltc_target_set_brdf(target, &brdf);
            labels[count] = ltcfit_brdf_label_of(&brdf);
            listed[count] = &labels[count];
            found[count++] = array;
        } else if (!name && strncmp(array->name, pattern, strcspn(pattern, "$")) == 0) {
            LTC_TRY(ltc_names_add(&in->loaded->notes, error,
                                  "%s is for no BRDF that ltcfit knows, so it is %s", array->name,
                                  in->arrays.count > 1 ? "left out" : "taken for another"));
        }
    }
    if (count == 0)
        return LTCFIT_OK;
    LTC_TRY(ltc_pick_table(listed, count, in->options, in->loaded, &index, error));
    in->loaded->input->texels.brdf = labels[index];
    choose(in, found[index]); // NOLINT(clang-analyzer-core.CallAndMessage): it is below the count
    while (count > 0)
        found[--count]->width = 0;
    return LTCFIT_OK;
}

static bool is_named(const char *path, const char *part) {
    return ltc_name_contains(ltc_path_name(path), part);
}

/* Names hint at a target. An engine's source may hold other tables too, and then they pick. */
static ltcfit_status choose_by_target(reading *in, ltcfit_error *error) {
    const ltcfit_target *target, **named = &in->loaded->input->named;
    const char *path = in->arrays.items->path;
    for (size_t i = 0; in->chosen.count == 0 && (target = ltcfit_target_at(i)); i++) {
        const ltc_own_file *files = ltc_target_of(target)->files;
        for (int f = 0; f < LTC_MAX_OWN_FILES && in->chosen.count == 0; f++) {
            const char *const *names = files[f].syntax ? files[f].syntax->arrays : NULL;
            const ltc_image *array;
            if (names && strchr(*names, '$'))
                LTC_TRY(choose_by_brdf(in, target, *names, error));
            for (int t = 0; names && t < LTCFIT_MAX_TEXTURES && names[t] &&
                            (array = ltc_images_find(&in->arrays, names[t]));
                 t++)
                choose(in, array);
        }
        /* The usual names of files are the reference's, though other engines keep them. */
        if (in->chosen.count > 0 || (!*named && ltc_target_names_file(target, path) &&
                                     !is_named(path, "ltc_1.") && !is_named(path, "ltc_2.")))
            *named = target;
    }
    return LTCFIT_OK;
}

/* A name may be that of an array, of one of its layers, or of a file with a single array. */
static bool answers_to(const ltc_image *array, const char *name) {
    const char *own = ltc_array_name(array);
    const size_t folder = (size_t)(ltc_path_name(name) - name), length = strlen(name + folder);
    return strncmp(array->path, name, folder) == 0 && strncmp(own, name + folder, length) == 0 &&
           (own[length] == '\0' || own[length] == ':');
}

static ltcfit_status choose_by_name(reading *in, const char *names, ltcfit_error *error) {
    for (size_t length; *names; names += length + (names[length] == ',')) {
        char name[LTC_PATH_SIZE], known[512] = "";
        length = strcspn(names, ",");
        ltc_format(name, sizeof name, "%.*s", (int)length, names);
        const char *path = NULL; /* of the first file that has the name */
        for (const ltc_image *array = in->arrays.items; array < in->arrays.items + in->arrays.count;
             array++) {
            ltc_list_add(known, sizeof known, ltc_array_name(array));
            if (!answers_to(array, name) ||
                (path && (path != array->path || !strchr(array->name, ':'))))
                continue;
            for (size_t i = 0; i < in->chosen.count; i++)
                if (in->chosen.items[i].texels == array->texels)
                    return LTC_FAIL(error, LTCFIT_BAD_CALL, "%.99s is named twice", name);
            path = array->path;
            choose(in, array);
        }
        if (!path)
            return LTC_FAIL(error, LTCFIT_BAD_CALL, "the files hold no array '%.99s'; they hold %s",
                            name, known);
    }
    return in->chosen.count > 0 ? LTCFIT_OK
                                : LTC_FAIL(error, LTCFIT_BAD_CALL, "the list of arrays is empty");
}

/* The matrix is the largest array. Of several that large it is the first with negative values, or
 * of whole matrices the inverse, which has more of its digits printed. */
static bool is_likelier_matrix(const ltc_image *array, const ltc_image *best) {
    const size_t count = ltc_image_values(array);
    if (count != ltc_image_values(best) || count == 0)
        return count > ltc_image_values(best);
    if (ltc_holds_whole_matrices(best))
        return ltc_name_contains(array->name, "inv") && !ltc_name_contains(best->name, "inv");
    return array->depth == 1 && array->rank < 5 && !ltc_could_be_matrices(best->texels, count) &&
           ltc_could_be_matrices(array->texels, count);
}

static void choose_by_size(reading *in) {
    const ltc_image *first = in->arrays.items, *end = first + in->arrays.count, *matrix = first;
    for (const ltc_image *array = first + 1; array < end; array++)
        matrix = is_likelier_matrix(array, matrix) ? array : matrix;
    choose(in, matrix);
    for (const ltc_image *array = first; array < end; array++) {
        bool left = array == matrix || strcmp(array->name, "tabM") == 0 ||
                    (*array->name && ltc_image_values(array) < ltc_image_values(matrix) / 16);
        for (const ltc_image *other = first; other < end; other++)
            left |= ltc_repeats_array(array, other);
        if (!left)
            choose(in, array);
    }
}

/* Whether the words of a model's name, such as disney-diffuse, start here as in DisneyDiffuse_2. */
static bool spells(const char *at, const char *name) {
    for (; *name; name++, at++) {
        at += *name == '-' && (*at == '-' || *at == '_');
        name += *name == '-';
        if ((*at | 0x20) != *name)
            return false;
    }
    return *at < 'a' || *at > 'z';
}

/* The built-in model with the longest name that starts a word of this one, or NULL. */
static const ltcfit_model *model_in_name(const char *name, bool anisotropic) {
    const ltcfit_model *found = NULL, *model;
    for (const char *at = name; *at; at++) {
        const bool after_letter = at > name && (at[-1] | 0x20) >= 'a' && (at[-1] | 0x20) <= 'z';
        if (after_letter && !(at[-1] >= 'a' && *at < 'a'))
            continue;
        for (size_t i = 0; (model = ltcfit_model_at(i)); i++)
            if (spells(at, model->name) && (!found || strlen(model->name) > strlen(found->name)))
                found = model;
    }
    return found && !(found->flags & LTCFIT_MODEL_ANISOTROPIC) != anisotropic ? found : NULL;
}

/* Whether a shader would look for the matrices in the other file. */
static bool is_second_file(const char *path) {
    bool second = is_named(path, "ltc_2.");
    for (size_t i = 0; ltcfit_target_at(i); i++) {
        const ltc_own_file *file = &ltc_target_of(ltcfit_target_at(i))->files[1];
        second |= file->name && strcmp(file->name, ltc_path_name(path)) == 0;
    }
    return second;
}

static ltcfit_status read_all(reading *in, const ltcfit_names *paths, ltcfit_error *error) {
    const ltcfit_reading *stated = &in->options->reading;
    bool as_stated = !stated->gives_encoding;
    for (size_t i = 0; i < paths->count; i++)
        LTC_TRY(read_file(in, paths->items[i], error));
    LTC_TRY(join_entries(&in->files, error));
    for (size_t i = 0; i < in->files.count; i++) {
        as_stated |= in->files.items[i].encoding == stated->encoding;
        if (in->files.items[i].width > 0)
            LTC_TRY(add_layers(in, in->files.items[i], error));
    }
    LTC_TRY(stated->arrays ? choose_by_name(in, stated->arrays, error)
                           : choose_by_target(in, error));
    if (in->chosen.count == 0)
        choose_by_size(in);
    const ltc_image *matrix = in->chosen.items;
    const char *encoding = ltc_encoding_name(matrix->encoding);
    if (!as_stated)
        return LTC_FAIL(error, LTCFIT_BAD_CALL, "%s is not as stated: its encoding is %s",
                        matrix->path, encoding);
    if (ltc_image_values(matrix) < LTC_SMALLEST_MATRIX)
        return LTC_FAIL(error, LTCFIT_BAD_FILE, "%s: it is not a table: it holds too few numbers",
                        matrix->path);
    if (ltc_encoding_is_unorm(matrix->encoding) && !matrix->mapped)
        return LTC_FAIL(error, LTCFIT_BAD_FILE,
                        "%s: it holds %s codes, and neither it nor a manifest says which values "
                        "they stand for",
                        matrix->path, encoding);
    if (!stated->arrays && in->chosen.count > 1 && is_second_file(matrix->path))
        LTC_TRY(ltc_names_add(&in->loaded->faults, error,
                              "the matrices are in %s, though shaders look for them in %s",
                              matrix->path, matrix[1].path));
    LTC_TRY(ltc_note_unused_arrays(&in->arrays, &in->chosen, in->loaded, error));
    LTC_TRY(ltc_arrays_to_texels(&in->chosen, in->loaded, error));
    ltcfit_input *input = in->loaded->input;
    input->model = model_in_name(ltc_array_name(matrix), input->texels.layout.grid.axis_count > 2);
    return LTCFIT_OK;
}

ltcfit_status ltc_read_bare(const ltcfit_names *paths, const ltcfit_load_options *options,
                            ltcfit_loaded *loaded, ltcfit_error *error) {
    LTC_OWNED reading *in = ltc_allocate(1, sizeof *in);
    if (!in)
        return LTC_OUT_OF_MEMORY(error);
    in->options = options;
    in->loaded = loaded;
    in->files.most_values = LTC_MAX_BARE_VALUES;
    in->arrays.items = in->room[0];
    in->chosen.items = in->room[1];
    const ltcfit_status status = read_all(in, paths, error);
    ltc_images_free(&in->files);
    return status;
}
