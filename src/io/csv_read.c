/* Reading what spreadsheets make of our CSV, whose titles place each number, and plain rows of
 * numbers. */
#include <math.h>
#include <stdlib.h>

#include "io/scanner.h"

#define PADDING " \t\",;|"

enum { AXES = LTC_CSV_AXES, MAX_TITLES = LTC_CSV_COLUMNS, UNUSED = -1 };

typedef struct sheet {
    ltc_scanner scanner;
    char separator;
    size_t width; /* the numbers kept from each row */
    /* With titles, those are the positions, slowest first, and then the channels. */
    int title_count, axis_count;
    int places[MAX_TITLES]; /* of each column among them, or UNUSED */
} sheet;

static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0' || c == '\x1a'; }

static const char *skip_padding(const sheet *table, const char *at) {
    while (*at == '"' || *at == ' ' || (*at == '\t' && table->separator != '\t'))
        at++;
    return at;
}

/* The start of the next cell, or the end of the line. */
static const char *skip_cell(const sheet *table, const char *at) {
    at += strspn(at, " ");
    for (bool quoted = false; !ends_line(*at) && (quoted || *at != table->separator); at++)
        quoted ^= *at == '"';
    return at + !ends_line(*at);
}

/* Commas part the cells unless something else does; then they are decimal commas. */
static void choose_separator(sheet *table, const char *line) {
    const size_t length = (size_t)(ltc_line_end(&table->scanner, line) - line);
    table->separator = ' ';
    for (const char *mark = ",\t|;"; *mark; mark++)
        if (memchr(line, *mark, length))
            table->separator = *mark;
}

/* Reads the number in the cell at `at`, and returns the start of the next cell, or NULL. */
static const char *scan_cell(const sheet *table, const char *at, double *value) {
    const char *start = skip_padding(table, at);
    const bool commas = table->separator != ',' || (start > at && start[-1] == '"');
    const bool minus = *start == '\xe2' && strncmp(start, "\xe2\x88\x92", 3) == 0; /* U+2212 */
    start += minus ? 3 : 0;
    const char *end = ltc_scan_signed(start, '.', value);
    if (end && commas && *end == ',' && !memchr(start, '.', (size_t)(end - start)))
        end = ltc_scan_signed(start, ',', value);
    if (!end)
        return NULL;
    *value = minus ? -*value : *value;
    const char *next = skip_padding(table, end);
    if (*next == table->separator)
        return next + 1;
    return ends_line(*next) || (table->separator == ' ' && next[-1] == ' ') ? next : NULL;
}

/* The channel that a title names (r, g, b, a, or c0 and on), or UNUSED. */
static int channel_of(const char *title) {
    for (int i = 0; i < MAX_TITLES; i++) {
        char name[LTC_NUMBER_SIZE] = "c";
        *ltc_put_whole(name + 1, (uint32_t)i) = '\0';
        if (ltc_starts_with_word(title, name) ||
            (i < LTC_TEXTURE_CHANNELS && ltc_starts_with_word(title, (char[]){"rgba"[i], 0})))
            return i;
    }
    return UNUSED;
}

static int find_title(const char *const *titles, int count, const char *word) {
    while (count > 0 && !ltc_starts_with_word(titles[count - 1], word))
        count--;
    return count - 1;
}

/* Channels go by their titles. If none has one of ours, all other columns are channels in turn. */
static ltcfit_status place_channels(sheet *table, const char *const *titles, int count) {
    bool named = false, taken[MAX_TITLES] = {false};
    for (int i = 0; i < count; i++)
        named |= channel_of(titles[i]) != UNUSED;
    int channels = 0;
    for (int i = 0; i < count; i++) {
        const int channel = named ? channel_of(titles[i]) : channels;
        if (table->places[i] != UNUSED || channel == UNUSED || !ltc_is_word_character(*titles[i]))
            continue;
        table->places[i] = table->axis_count + channel;
        taken[channel] = true;
        channels++;
    }
    if (channels == 0 || memchr(taken, false, (size_t)channels))
        return ltc_scanner_fail(&table->scanner, "a channel's title is missing or repeated");
    table->width = (size_t)table->axis_count + (size_t)channels;
    return LTCFIT_OK;
}

/* Takes the present line as the titles if it has those of a column and a row. */
static ltcfit_status read_titles(sheet *table) {
    const char *titles[MAX_TITLES];
    int count = 0;
    for (const char *at = table->scanner.at; !ends_line(*at) && count < MAX_TITLES;
         at = skip_cell(table, at))
        titles[count++] = skip_padding(table, at);
    if (find_title(titles, count, ltc_csv_axes[0]) < 0 ||
        find_title(titles, count, ltc_csv_axes[1]) < 0)
        return LTCFIT_OK;
    for (int i = 0; i < MAX_TITLES; i++)
        table->places[i] = UNUSED;
    for (int axis = AXES - 1; axis >= 0; axis--) {
        const int column = find_title(titles, count, ltc_csv_axes[axis]);
        if (column >= 0)
            table->places[column] = table->axis_count++;
    }
    table->title_count = count;
    return place_channels(table, titles, count);
}

/* A row of data has a number in its first cell or, under our titles, in any. */
static bool holds_data(const sheet *table) {
    double value;
    const char *at = table->scanner.at;
    while (*at == table->separator)
        at++;
    while (table->axis_count && !ends_line(*at) && !scan_cell(table, at, &value))
        at = skip_cell(table, at);
    const char *next = scan_cell(table, at, &value);
    return next && (table->separator != ' ' || ends_line(*next) || scan_cell(table, next, &value));
}

/* A comment, unlike a spreadsheet's #N/A, has a space after its mark. */
static bool is_blank(const char *line) {
    line += strspn(line, PADDING);
    return ends_line(*line) || (line[0] == '#' && (unsigned char)line[1] <= ' ');
}

static ltcfit_status fail_on_cell(sheet *table) {
    const char first = *skip_padding(table, table->scanner.at);
    return first == table->separator || ends_line(first)
               ? ltc_scanner_fail(&table->scanner, "a cell is empty")
               : ltc_scanner_fail_on_word(&table->scanner);
}

static ltcfit_status read_titled_row(sheet *table) {
    ltc_scanner *scanner = &table->scanner;
    double row[AXES + MAX_TITLES] = {0};
    for (int column = 0; column < table->title_count; column++) {
        const int place = table->places[column];
        const char *next = place == UNUSED ? skip_cell(table, scanner->at)
                                           : scan_cell(table, scanner->at, &row[place]);
        if (!next)
            return fail_on_cell(table);
        scanner->at = next;
    }
    if (!is_blank(scanner->at))
        return ltc_scanner_fail(scanner, "the row has more cells than there are titles");
    for (size_t i = 0; i < table->width; i++)
        LTC_TRY(ltc_scanner_push(scanner, row[i]));
    return LTCFIT_OK;
}

/* Empty cells may pad a row at either end, but not part its numbers. */
static ltcfit_status read_plain_row(sheet *table) {
    ltc_scanner *scanner = &table->scanner;
    size_t cells = 0;
    while (*scanner->at == table->separator)
        scanner->at++;
    for (const char *next;; scanner->at = next, cells++) {
        double value;
        next = scan_cell(table, scanner->at, &value);
        if (!next)
            break;
        LTC_TRY(ltc_scanner_push(scanner, value));
    }
    if (!is_blank(scanner->at))
        return fail_on_cell(table);
    table->width = table->width ? table->width : cells;
    if (cells != table->width)
        return ltc_scanner_fail(scanner, "the row has %zu numbers, and those above have %zu", cells,
                                table->width);
    return LTCFIT_OK;
}

/* Until the first row of data, any line may be a heading. */
static ltcfit_status read_line(sheet *table) {
    const bool heading = table->scanner.count == 0;
    if (heading && !table->axis_count)
        choose_separator(table, table->scanner.at);
    if (heading && !holds_data(table))
        return table->axis_count ? LTCFIT_OK : read_titles(table);
    return table->axis_count ? read_titled_row(table) : read_plain_row(table);
}

/* The shape that the positions span, which the rows must fill. */
static ltcfit_status read_shape(const sheet *table, ltc_image *image) {
    const ltc_scanner *scanner = &table->scanner;
    for (image->rank = 0; image->rank < table->axis_count; image->rank++) {
        float last = 0;
        for (size_t i = (size_t)image->rank; i < scanner->count; i += table->width) {
            const float position = scanner->values[i];
            if (!(position >= 0 && position < (float)LTC_MAX_IMAGE_VALUES &&
                  position == floorf(position)))
                return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE,
                                "%g is not the number of a row or a column", (double)position);
            last = position > last ? position : last;
        }
        image->shape[image->rank] = (size_t)last + 1;
    }
    const size_t rows = scanner->count / table->width;
    if (ltc_shape_values(image) != (double)rows)
        return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE,
                        "the file is truncated or edited: it has %zu rows for %.0f texels", rows,
                        ltc_shape_values(image));
    image->shape[image->rank++] = table->width - (size_t)table->axis_count;
    return LTCFIT_OK;
}

/* Puts each row at its position, so that a sorted sheet reads the same. */
static ltcfit_status place_rows(const sheet *table, const ltc_image *image, float *texels,
                                bool *seen) {
    const ltc_scanner *scanner = &table->scanner;
    const size_t channels = image->shape[table->axis_count];
    for (const float *row = scanner->values; row < scanner->values + scanner->count;
         row += table->width) {
        size_t texel = 0;
        for (int axis = 0; axis < table->axis_count; axis++)
            texel = texel * image->shape[axis] + (size_t)row[axis];
        if (seen[texel])
            return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE, "two rows give texel %zu", texel);
        seen[texel] = true;
        memcpy(texels + texel * channels, row + table->axis_count, channels * sizeof *row);
    }
    return LTCFIT_OK;
}

static ltcfit_status arrange_texels(sheet *table, ltc_image *image) {
    ltc_scanner *scanner = &table->scanner;
    LTC_TRY(read_shape(table, image));
    const size_t count = (size_t)ltc_shape_values(image);
    float *texels = malloc(count * sizeof *texels);
    bool *seen = calloc(scanner->count / table->width, sizeof *seen);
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
    for (; scanner->at < scanner->end; scanner->at = ltc_next_line(scanner, scanner->at))
        if (!is_blank(scanner->at))
            LTC_TRY(read_line(table));
    if (scanner->count == 0 || table->width == 0)
        return LTCFIT_OK;
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT,
                       .rank = 2,
                       .shape = {scanner->count / table->width, table->width}};
    if (table->axis_count)
        LTC_TRY(arrange_texels(table, &image));
    return ltc_scanner_add(scanner, &image);
}

ltcfit_status ltc_csv_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    sheet table = {.scanner = ltc_scanner_of(source, images, error)};
    const ltcfit_status status = read_sheet(&table);
    free(table.scanner.values);
    return status;
}
