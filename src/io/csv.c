/* Comma-separated values. An image is written a texel a row, led by the texel's position. Any other
 * file is read as plain rows of numbers. */
#include "io/formats.h"

enum { AXES = 4, CELL_SIZE = 128 };

/* The titles of an image's columns, such as "column,row,r,g". */
static void write_titles(ltc_text *out, bool slices, bool layers, size_t channels) {
    ltc_text_printf(out, "column,row%s%s", slices ? ",slice" : "", layers ? ",layer" : "");
    for (size_t i = 0; i < channels; i++)
        if (channels <= LTC_TEXTURE_CHANNELS)
            ltc_text_printf(out, ",%c", "rgba"[i]);
        else
            ltc_text_printf(out, ",c%zu", i);
}

/* A spreadsheet splits a comment into cells too, so none may start a formula or a quotation. */
static void write_note(ltc_text *out, const char *note) {
    LTC_LOCAL(ltc_text) comment = {0};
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
}

ltcfit_status ltc_csv_write(const ltc_document *document, ltc_text *out, ltcfit_error *error) {
    static const ltc_list_style style = {.line_start = "", .line_end = "\n", .separator = ","};
    const ltc_image *image = document->images;
    const size_t channels = (size_t)image->channels, texels = ltc_image_values(image) / channels;
    const int sides[AXES] = {image->width, image->height, image->depth, image->layers};
    if (ltc_check_value_count((double)(texels * (channels + AXES)), error) != LTCFIT_OK)
        return LTCFIT_BAD_CALL;
    write_note(out, document->note);
    if (image->titles)
        ltc_text_puts(out, image->titles);
    else
        write_titles(out, image->depth > 1, image->layers > 1, channels);
    ltc_text_puts(out, "\n");
    for (size_t texel = 0; texel < texels; texel++) {
        for (int axis = 0, rest = (int)texel; axis < AXES; rest /= sides[axis++])
            if (!image->titles && (axis < 2 || sides[axis] > 1))
                ltc_text_printf(out, "%d,", rest % sides[axis]);
        ltc_write_number_line(out, image, texel * channels, channels, &style);
    }
    return LTCFIT_OK;
}

typedef struct csv_reader {
    ltc_scanner scanner;
    char separator;
    size_t columns, title_count;
} csv_reader;

static bool ends_line(char c) { return c == '\n' || c == '\r' || c == '\0'; }

/* Whether the rest of a line is empty cells, or a comment. Unlike #N/A, that has a space. */
static bool is_blank(const char *at) {
    at += strspn(at, " \t\",;");
    return ends_line(*at) || (at[0] == '#' && (unsigned char)at[1] <= ' ');
}

/* Commas part the cells unless semicolons or tabs do. With none of these, spaces do. */
static void choose_separator(csv_reader *table) {
    const char *line = table->scanner.at + strspn(table->scanner.at, " ");
    table->separator = ' ';
    for (const char *mark = ",\t;"; *mark; mark++)
        if (memchr(line, *mark, strcspn(line, "\r\n")))
            table->separator = *mark;
}

/* Copies a cell without its quotes and outer spaces, in lower case, and returns the next cell. A
 * comma within a cell is a decimal comma. */
static const char *read_cell(const csv_reader *table, const char *at, char cell[CELL_SIZE]) {
    size_t length = 0;
    at += strspn(at, " ");
    for (bool quoted = false; !ends_line(*at) && (quoted || *at != table->separator); at++) {
        quoted ^= *at == '"';
        if (*at != '"' && length + 2 < CELL_SIZE)
            cell[length++] = (char)(*at == ',' ? '.' : *at >= 'A' && *at <= 'Z' ? *at | 0x20 : *at);
    }
    if (length + 2 == CELL_SIZE)
        cell[length++] = '~'; /* cut short, and so no number */
    while (length > 0 && (cell[length - 1] == ' ' || cell[length - 1] == '\t'))
        length--;
    cell[length] = '\0';
    return at + !ends_line(*at);
}

static bool is_number(const char *cell, double *value) {
    const char *end = ltc_scan_number(ltc_skip_space(cell), value);
    return end && !*end;
}

static bool names_positions(const char *titles) {
    return strstr(titles, "column") && strstr(titles, "row");
}

/* Takes the present line as a heading, unless a cell is a number. The last heading gives the
 * titles, but for a line of units under an image's. */
static bool read_titles(csv_reader *table) {
    char cell[CELL_SIZE], titles[LTC_TITLES_SIZE] = "";
    size_t count = 0;
    choose_separator(table);
    for (const char *at = table->scanner.at; !is_blank(at); count++) {
        double value;
        at = read_cell(table, at, cell);
        if (is_number(cell, &value) && (count == 0 || table->separator != ' '))
            return false;
        const size_t used = strlen(titles);
        ltc_format(titles + used, sizeof titles - used, "%s%s", count ? "," : "", cell);
    }
    if (!names_positions(table->scanner.images->titles))
        memcpy(table->scanner.images->titles, titles, sizeof titles);
    table->title_count = table->separator == ' ' ? 0 : count;
    return true;
}

static ltcfit_status read_row(csv_reader *table) {
    ltc_scanner *scanner = &table->scanner;
    size_t cells = 0;
    for (; !is_blank(scanner->at); cells++) {
        char cell[CELL_SIZE];
        double value;
        const char *next = read_cell(table, scanner->at, cell);
        if (!is_number(cell, &value))
            return *cell ? ltc_scanner_fail_on_word(scanner)
                         : ltc_scanner_fail(scanner, "a cell is empty");
        LTC_TRY(ltc_scanner_push(scanner, value));
        scanner->at = next;
    }
    if (cells < table->title_count)
        return ltc_scanner_fail(scanner, "a cell is empty: there are %zu titles",
                                table->title_count);
    table->columns = table->columns ? table->columns : cells;
    if (cells != table->columns)
        return ltc_scanner_fail(scanner, "the row has %zu numbers, and those above have %zu", cells,
                                table->columns);
    return LTCFIT_OK;
}

/* Turns rows that are led by their positions into an image. The last row gives its size. */
static ltcfit_status drop_positions(csv_reader *table, size_t axes, ltc_image *image) {
    ltc_scanner *scanner = &table->scanner;
    const size_t rows = scanner->count / table->columns, channels = table->columns - axes;
    const float *last = scanner->values + scanner->count - table->columns;
    size_t sides[AXES];
    for (size_t axis = 0; axis < axes; axis++) {
        sides[axis] = last[axis] >= 0 && last[axis] < (float)rows ? (size_t)last[axis] + 1 : rows;
        image->shape[axes - 1 - axis] = sides[axis];
    }
    for (size_t row = 0; row < rows; row++) {
        const float *cells = scanner->values + row * table->columns;
        for (size_t axis = 0, rest = row; axis < axes; rest /= sides[axis++])
            if (cells[axis] != (float)(axis + 1 < axes ? rest % sides[axis] : rest))
                return LTC_FAIL(scanner->error, LTCFIT_BAD_FILE,
                                "the file is truncated, or its rows are not sorted by row and then "
                                "by column: texel %zu is out of place",
                                row);
        memmove(scanner->values + row * channels, cells + axes, channels * sizeof *cells);
    }
    image->shape[axes] = channels;
    image->rank = (int)axes + 1;
    scanner->count = rows * channels;
    return LTCFIT_OK;
}

/* A file with the title "row" must have all the titles that an image is written with. */
static ltcfit_status read_image(csv_reader *table, ltc_image *image) {
    const char *titles = table->scanner.images->titles;
    const bool slices = strstr(titles, ",slice"), layers = strstr(titles, ",layer");
    const size_t axes = 2U + slices + layers;
    LTC_LOCAL(ltc_text) expected = {0};
    write_titles(&expected, slices, layers, table->columns > axes ? table->columns - axes : 1);
    return expected.failed ? LTC_OUT_OF_MEMORY(table->scanner.error)
           : table->columns > axes && strncmp(titles, expected.data, LTC_TITLES_SIZE - 1) == 0
               ? drop_positions(table, axes, image)
               : LTC_FAIL(table->scanner.error, LTCFIT_BAD_FILE,
                          "its rows have %zu numbers, so its titles should be %.99s, in that order",
                          table->columns, expected.data);
}

static ltcfit_status read_rows(csv_reader *table) {
    ltc_scanner *scanner = &table->scanner;
    char *titles = scanner->images->titles;
    *titles = '\0';
    for (; scanner->at < scanner->end; scanner->at = ltc_next_line(scanner, scanner->at))
        if (!is_blank(scanner->at) && (scanner->count > 0 || !read_titles(table)))
            LTC_TRY(read_row(table));
    if (table->columns == 0)
        return LTCFIT_OK;
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT,
                       .rank = 2,
                       .shape = {scanner->count / table->columns, table->columns}};
    if (names_positions(titles))
        LTC_TRY(read_image(table, &image));
    return ltc_scanner_add(scanner, &image);
}

ltcfit_status ltc_csv_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    csv_reader table = {.scanner = ltc_scanner_of(source, images, error)};
    const ltcfit_status status = read_rows(&table);
    free(table.scanner.values);
    return status;
}
