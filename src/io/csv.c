/* Comma-separated values. We write a texel a row, led by its position. We read what spreadsheets
 * make of that, and plain rows of numbers. */
#include <math.h>
#include <stdlib.h>

#include "io/scanner.h"

#define PADDING " \t\",;|"

enum { AXES = 4, MAX_COLUMNS = 1 << 16 };

/* The titles of the columns that give a texel's position, fastest first. */
static const char *const axis_titles[AXES] = {"column", "row", "slice", "layer"};

/* A spreadsheet splits a comment into cells too, so none may start a formula or a quotation. */
static void write_note(ltc_text *out, const char *note) {
    ltc_text comment = {0};
    ltc_write_comment(&comment, "# ", note);
    bool cell_starts = false;
    for (size_t i = 0; i < comment.size; i++) {
        const char c = comment.data[i];
        if (cell_starts && strchr("=+-@", c))
            ltc_text_puts(out, "'");
        ltc_text_append(out, c == '"' ? "'" : &c, 1);
        cell_starts = c == ',' || c == ';' || (cell_starts && c == ' ');
    }
    out->failed |= comment.failed;
    ltc_text_free(&comment);
}

ltcfit_status ltc_csv_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    const ltc_image *image = document->images;
    const int texels = (int)ltc_image_values(image) / image->channels;
    const int sides[AXES] = {image->width, image->height, image->depth, image->layers};
    const int columns = image->channels + 2 + (image->depth > 1) + (image->layers > 1);
    if (ltc_check_value_count((double)texels * columns, error) != LTCFIT_OK)
        return LTCFIT_BAD_CALL;
    write_note(out, document->note);
    for (int axis = 0; axis < AXES; axis++)
        if (axis < 2 || sides[axis] > 1)
            ltc_text_printf(out, "%s%s", axis ? "," : "", axis_titles[axis]);
    for (int i = 0; i < image->channels; i++)
        if (image->channels <= LTC_TEXTURE_CHANNELS)
            ltc_text_printf(out, ",%c", "rgba"[i]);
        else
            ltc_text_printf(out, ",c%d", i);
    ltc_text_puts(out, "\n");

    char position[AXES * LTC_NUMBER_SIZE];
    const ltc_list_style style = {.line_start = position, .line_end = "\n", .separator = ","};
    for (int texel = 0; texel < texels; texel++) {
        char *at = position;
        for (int axis = 0, rest = texel; axis < AXES; rest /= sides[axis++])
            if (axis < 2 || sides[axis] > 1) {
                at = ltc_put_whole(at, (uint32_t)(rest % sides[axis]));
                *at++ = ',';
            }
        *at = '\0';
        ltc_write_number_line(out, image, (size_t)texel * (size_t)image->channels,
                              (size_t)image->channels, &style);
    }
    return LTCFIT_OK;
}

typedef struct sheet {
    ltc_scanner scanner;
    char separator;
    size_t columns;
    int axis_columns[AXES]; /* -1 where the titles lack one */
} sheet;

static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

static const char *skip_padding(const sheet *table, const char *at) {
    while (*at == '"' || *at == ' ' || (*at == '\t' && table->separator != '\t'))
        at++;
    return at;
}

/* A row of data, unlike a title, has just a number in its first cell. */
static bool is_numeric(const char *at) {
    double value;
    const char *end = ltc_scan_signed(at + strspn(at, PADDING), '.', &value);
    if (!end || !strchr(PADDING "\r\n", *end))
        return false;
    const char *next = end + strspn(end, " ");
    return next == end || strchr(PADDING "\r\n", *next) || ltc_scan_signed(next, '.', &value);
}

/* Commas part the cells unless something else does; then they are decimal commas. */
static void choose_separator(sheet *table, const char *line) {
    const size_t length = (size_t)(ltc_line_end(&table->scanner, line) - line);
    table->separator = ' ';
    for (const char *mark = ",\t|;"; *mark; mark++)
        if (memchr(line, *mark, length))
            table->separator = *mark;
}

/* Finds the position columns. Empty cells before the first title are not counted. */
static void read_titles(sheet *table, const char *at) {
    const char marks[] = {table->separator, '\r', '\n', '\0'};
    while (*at == table->separator)
        at++;
    for (int column = 0; column < MAX_COLUMNS; column++, at++) {
        at = skip_padding(table, at);
        for (int axis = 0; axis < AXES; axis++)
            if (ltc_starts_with_word(at, axis_titles[axis]))
                table->axis_columns[axis] = column;
        at += strcspn(at, marks);
        if (ends_line(*at))
            return;
    }
}

/* Passes over comments, titles and blank rows. */
static void find_numbers(sheet *table) {
    ltc_scanner *scanner = &table->scanner;
    const char *titles = NULL;
    for (; scanner->at < scanner->end && !is_numeric(scanner->at);
         scanner->at = ltc_next_line(scanner, scanner->at)) {
        const char *first = scanner->at + strspn(scanner->at, PADDING);
        if (!ends_line(*first) && *first != '#')
            titles = scanner->at;
    }
    choose_separator(table, scanner->at);
    if (titles)
        read_titles(table, titles);
}

static const char *scan_cell(const sheet *table, const char *at, double *value) {
    const char *end = ltc_scan_signed(at, '.', value);
    const bool quoted = at > table->scanner.start && at[-1] == '"';
    if (end && *end == ',' && (quoted || table->separator != ',') && ltc_is_digit(end[1]) &&
        !memchr(at, '.', (size_t)(end - at)))
        end = ltc_scan_signed(at, ',', value);
    return end;
}

/* Empty cells may pad a row at either end, but not part its numbers. */
static ltcfit_status read_row(sheet *table) {
    ltc_scanner *scanner = &table->scanner;
    const size_t before = scanner->count;
    for (bool gap = false; !ends_line(*(scanner->at = skip_padding(table, scanner->at)));) {
        if (*scanner->at == table->separator) {
            gap = scanner->count > before;
            scanner->at++;
            continue;
        }
        /* A comment, unlike a spreadsheet's #N/A, has a space after its mark. */
        if ((scanner->at[0] == '#' && (unsigned char)scanner->at[1] <= ' ') ||
            *scanner->at == '\x1a')
            break;
        if (gap)
            return ltc_scanner_fail(scanner, "a cell is empty");
        double value;
        const char *end = scan_cell(table, scanner->at, &value);
        const char *next = end ? skip_padding(table, end) : NULL;
        if (!end || !(*next == table->separator || ends_line(*next) ||
                      (table->separator == ' ' && next > end)))
            return ltc_scanner_fail_on_word(scanner);
        LTC_TRY(ltc_scanner_push(scanner, value));
        scanner->at = next + (*next == table->separator);
    }
    const size_t cells = scanner->count - before;
    table->columns = table->columns ? table->columns : cells;
    if (cells > 0 && cells != table->columns)
        return ltc_scanner_fail(scanner, "the row has %zu numbers, and those above have %zu", cells,
                                table->columns);
    scanner->at = ltc_next_line(scanner, scanner->at);
    return LTCFIT_OK;
}

static bool is_axis(const sheet *table, size_t column) {
    for (int axis = 0; axis < AXES; axis++)
        if (table->axis_columns[axis] == (int)column)
            return true;
    return false;
}

/* The shape that the position columns span, which the rows must fill. */
static ltcfit_status read_shape(const sheet *table, ltc_image *image) {
    const ltc_scanner *scanner = &table->scanner;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        const int column = table->axis_columns[axis];
        if (column < 0)
            continue;
        if ((size_t)column >= table->columns)
            return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE,
                            "it has more titles than numbers in a row");
        float last = 0;
        for (size_t i = (size_t)column; i < scanner->count; i += table->columns) {
            const float position = scanner->values[i];
            if (!(position >= 0 && position < (float)LTC_MAX_IMAGE_VALUES &&
                  position == floorf(position)))
                return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE, "%g is not the number of a %s",
                                (double)position, axis_titles[axis]);
            last = position > last ? position : last;
        }
        image->shape[image->rank++] = (size_t)last + 1;
    }
    const size_t rows = scanner->count / table->columns;
    if (ltc_shape_values(image) != (double)rows)
        return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE,
                        "the file is truncated or edited: it has %zu rows for %.0f texels", rows,
                        ltc_shape_values(image));
    image->shape[image->rank] = table->columns - (size_t)image->rank;
    image->rank++;
    return ltc_check_value_count(ltc_shape_values(image), scanner->error);
}

/* Puts each row at its position, so that a sorted sheet reads the same. */
static ltcfit_status place_rows(const sheet *table, const ltc_image *image, float *texels,
                                bool *seen) {
    const ltc_scanner *scanner = &table->scanner;
    for (const float *row = scanner->values; row < scanner->values + scanner->count;
         row += table->columns) {
        size_t texel = 0;
        for (int axis = AXES - 1, i = 0; axis >= 0; axis--)
            if (table->axis_columns[axis] >= 0)
                texel = texel * image->shape[i++] + (size_t)row[table->axis_columns[axis]];
        if (seen[texel])
            return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE, "two rows give texel %zu", texel);
        seen[texel] = true;
        float *to = texels + texel * image->shape[image->rank - 1];
        for (size_t column = 0; column < table->columns; column++)
            if (!is_axis(table, column))
                *to++ = row[column];
    }
    return LTCFIT_OK;
}

static ltcfit_status arrange_texels(sheet *table, ltc_image *image) {
    ltc_scanner *scanner = &table->scanner;
    LTC_TRY(read_shape(table, image));
    const size_t count = (size_t)ltc_shape_values(image);
    float *texels = malloc(count * sizeof *texels);
    bool *seen = calloc(scanner->count / table->columns, sizeof *seen);
    const ltcfit_status status =
        texels && seen ? place_rows(table, image, texels, seen) : LTC_OUT_OF_MEMORY(scanner->error);
    free(seen);
    free(scanner->values);
    scanner->values = texels;
    scanner->count = count;
    return status;
}

static ltcfit_status read_sheet(sheet *table) {
    ltc_scanner *scanner = &table->scanner;
    find_numbers(table);
    while (scanner->at < scanner->end)
        LTC_TRY(read_row(table));
    if (table->columns == 0)
        return LTCFIT_OK;
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT};
    if (table->axis_columns[0] >= 0 && table->axis_columns[1] >= 0) {
        LTC_TRY(arrange_texels(table, &image));
    } else {
        image.shape[image.rank++] = scanner->count / table->columns;
        image.shape[image.rank++] = table->columns;
    }
    return ltc_scanner_add(scanner, &image);
}

ltcfit_status ltc_csv_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    sheet table = {.scanner = ltc_scanner_of(source, images, error),
                   .axis_columns = {-1, -1, -1, -1}};
    const ltcfit_status status = read_sheet(&table);
    free(table.scanner.values);
    return status;
}
