#include "io/list.h"

#include "base/system.h"
#include "base/vmath.h"

bool ltc_skip_comment(ltc_scanner *scanner) {
    const char *at = scanner->at;
    if (at[0] == '/' && at[1] == '*') {
        for (at += 2; at < scanner->end && !(at[0] == '*' && at[1] == '/');)
            at++;
        scanner->at = at < scanner->end ? at + 2 : at;
        return true;
    }
    /* # begins a directive or a Python comment, but not in Rust's #[ or Microsoft's 1.#INF. */
    const bool hash = at[0] == '#' && at[1] != '[' && (at == scanner->start || at[-1] != '.');
    if (hash || (at[0] == '/' && at[1] == '/')) {
        scanner->at = ltc_line_end(scanner, at);
        return true;
    }
    return false;
}

static void skip_blanks(ltc_scanner *scanner) {
    do
        scanner->at = ltc_skip_space(scanner->at);
    while ((*scanner->at == '/' || *scanner->at == '#') && ltc_skip_comment(scanner));
}

/* A half's or a float's bit pattern, or a hexadecimal float. */
static const char *scan_hex(const char *at, double *value) {
    const char *end = at + 2;
    uint64_t bits = 0;
    for (; ltc_is_digit(*end) || ((*end | 0x20) >= 'a' && (*end | 0x20) <= 'f'); end++)
        bits = bits << 4 | (uint64_t)(*end <= '9' ? *end - '0' : (*end | 0x20) - 'a' + 10);
    if (*end == '.' || (*end | 0x20) == 'p') {
        char *after;
        *value = ltc_parse_number(at, &after);
        return after;
    }
    *value = bits > UINT16_MAX ? ltc_bits_float((uint32_t)bits) : (double)bits;
    return end > at + 2 && bits <= UINT32_MAX ? end : NULL;
}

/* Digits in groups, such as 0.123_456. */
static const char *scan_grouped(const char *at, double *value) {
    char plain[64] = "";
    for (size_t length = 0; length + 1 < sizeof plain && *at && strchr("0123456789._eE+-", *at);
         at++)
        if (*at != '_')
            plain[length++] = *at;
    const char *end = ltc_scan_decimal(plain, '.', value);
    return end && !*end ? at : NULL;
}

static const char *skip_suffix(const char *at) {
    static const char *const suffixes[] = {"f",  "u",   "h",   "d",   "l",  "lf",  "hf",
                                           "ul", "f16", "f32", "f64", "u8", "u16", "u32"};
    at += *at == '_';
    for (size_t i = 0; i < LTC_COUNT(suffixes); i++)
        if (ltc_starts_with_word(at, suffixes[i]))
            return at + strlen(suffixes[i]);
    return ltc_is_word_character(*at) ? NULL : at;
}

/* Moves past a number, if one comes next. Minifiers and formatters may part it from its sign. */
static bool accept_number(ltc_scanner *scanner, double *value) {
    const char *at = scanner->at;
    const bool negative = *at == '-';
    if (negative || *at == '+')
        at = ltc_skip_space(at + 1);
    const bool hex = at[0] == '0' && (at[1] | 0x20) == 'x';
    const char *end = hex ? scan_hex(at, value) : ltc_scan_decimal(at, '.', value);
    if (end && !hex && *end == '_' && ltc_is_digit(end[1]))
        end = scan_grouped(at, value);
    if (end && *end == 'f' && end[1] == ',')
        end++;
    else if (end && *end != ',')
        end = skip_suffix(end);
    if (!end)
        return false;
    *value = negative ? -*value : *value;
    scanner->at = end;
    return true;
}

static const char *skip_name(const char *at) {
    if (!ltc_is_digit(*at))
        while (ltc_is_word_character(*at) || *at == '.' || (at[0] == ':' && at[1] == ':'))
            at += *at == ':' ? 2 : 1;
    return at;
}

/* Moves past a cast, or up to the bracket of a constructor such as `vec4(` or `new float[] {`. */
static bool accept_type(ltc_scanner *scanner) {
    const char *at = scanner->at;
    if (*at == '(') {
        const char *end = skip_name(at + 1);
        const bool cast = end > at + 1 && *end == ')' && at[1] != '.';
        scanner->at = cast ? end + 1 : at;
        return cast;
    }
    if (ltc_starts_with_word(at, "new"))
        at = ltc_skip_space(at + 3);
    const char *end = skip_name(at);
    if (end == at)
        return false;
    end = ltc_skip_space(end + (strncmp(end, "[]", 2) ? 0 : 2));
    if (*end == '(' || *end == '{')
        scanner->at = end;
    return scanner->at == end;
}

/* The open lists, and whether all those at one depth have been alike. */
typedef struct nesting {
    int depth, number_depth;
    bool uneven;
    char closers[LTC_MAX_NESTING];
    size_t items[LTC_MAX_NESTING], lengths[LTC_MAX_NESTING];
} nesting;

static char closer_of(char opener) {
    return (char)(opener == '{' ? '}' : opener == '[' ? ']' : opener == '(' ? ')' : '\0');
}

static ltcfit_status open_list(ltc_scanner *scanner, nesting *lists) {
    if (lists->depth == LTC_MAX_NESTING)
        return ltc_scanner_fail(scanner, LTC_TOO_DEEP, LTC_MAX_NESTING);
    lists->items[lists->depth] = 0;
    lists->closers[lists->depth++] = closer_of(*scanner->at++);
    return LTCFIT_OK;
}

static void close_list(nesting *lists) {
    const int depth = --lists->depth;
    const size_t items = lists->items[depth];
    lists->uneven |= items == 0 || (lists->lengths[depth] && lists->lengths[depth] != items);
    lists->lengths[depth] = items;
    if (depth > 0)
        lists->items[depth - 1]++;
}

static void take_shape(const nesting *lists, ltc_image *image) {
    image->rank = 0;
    for (int depth = 0; depth < lists->number_depth && !lists->uneven; depth++) {
        if (image->rank == LTC_MAX_RANK) {
            image->rank = 0;
            return;
        }
        if (image->rank > 0 || lists->lengths[depth] > 1)
            image->shape[image->rank++] = lists->lengths[depth];
    }
}

ltcfit_status ltc_read_list(ltc_scanner *scanner, ltc_image *image, bool *closed) {
    nesting lists = {0};
    *closed = false;
    LTC_TRY(open_list(scanner, &lists));
    for (bool after_item = false; lists.depth > 0;) {
        const char *blanks = scanner->at;
        skip_blanks(scanner);
        double value;
        if (*scanner->at == lists.closers[lists.depth - 1]) {
            scanner->at++;
            close_list(&lists);
            after_item = true;
        } else if (after_item) {
            if (*scanner->at != ',')
                return LTCFIT_OK;
            scanner->at++;
            after_item = false;
        } else if (accept_number(scanner, &value)) {
            LTC_TRY(ltc_scanner_push(scanner, value));
            lists.uneven |= lists.number_depth && lists.number_depth != lists.depth;
            lists.number_depth = lists.depth;
            lists.items[lists.depth - 1]++;
            after_item = *scanner->at != ',';
            scanner->at += !after_item;
        } else if (!accept_type(scanner)) {
            if (!closer_of(*scanner->at)) {
                /* This was a block of code, and its first comments may describe an array. */
                scanner->at = scanner->count == 0 ? blanks : scanner->at;
                return LTCFIT_OK;
            }
            LTC_TRY(open_list(scanner, &lists));
        }
    }
    take_shape(&lists, image);
    *closed = true;
    return LTCFIT_OK;
}
