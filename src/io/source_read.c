/* Finding the arrays of numbers in JSON or in source code of any C-like language. This is no parser
 * of a language: it remembers what the present statement has said of a name, a type and dimensions,
 * and tries each opening bracket as a list. */
#include "base/vmath.h"
#include "io/formats.h"

enum {
    LEAST_NAMED = 4, /* the values in a 2 x 2 table of one channel */
    LEAST_SURE = 16  /* a list this long is data, and not a piece of code */
};

/* Moves past one comment, if one starts here. */
static bool skip_comment(ltc_scanner *scanner) {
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
    while ((*scanner->at == '/' || *scanner->at == '#') && skip_comment(scanner));
}

/* Moves past a number and any suffix such as f, u16 or _f32, if one comes next. Formatters may part
 * it from its sign. A hexadecimal integer that is too large for a half is a float's bit pattern. */
static bool accept_number(ltc_scanner *scanner, double *value) {
    const bool negative = *scanner->at == '-';
    const char *at = ltc_skip_space(scanner->at + negative), *end = ltc_scan_number(at, value);
    if (!end)
        return false;
    if (*value > UINT16_MAX && *value <= UINT32_MAX && (at[1] | 0x20) == 'x' &&
        ltc_word_length(at) >= 8 && !memchr(at, 'p', (size_t)(end - at)))
        *value = ltc_bits_float((uint32_t)*value);
    const size_t suffix = ltc_word_length(end);
    if (suffix > 0 && (suffix > 4 || !strchr("dfhlu", end[*end == '_'] | 0x20)))
        return false;
    *value = negative ? -*value : *value;
    scanner->at = end + suffix;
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
        return ltc_scanner_fail(scanner, "brackets are nested past the limit of %d",
                                LTC_MAX_NESTING);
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

/* Collects the numbers of the list that opens here, and gives `image` the shape of its nesting, or
 * rank 0 if that is uneven. Stops with `closed` false at whatever cannot be part of a list. An
 * `unbracketed` list, as in a file to be included, ends with the text. */
static ltcfit_status read_list(ltc_scanner *scanner, bool unbracketed, ltc_image *image,
                               bool *closed) {
    nesting lists = {.depth = unbracketed};
    *closed = false;
    scanner->count = 0;
    if (!unbracketed)
        LTC_TRY(open_list(scanner, &lists));
    for (bool after_item = false; lists.depth > 0;) {
        const char *blanks = scanner->at;
        skip_blanks(scanner);
        double value;
        if (*scanner->at == lists.closers[lists.depth - 1]) {
            scanner->at += *scanner->at != '\0';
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

typedef struct word {
    const char *text;
    size_t length;
} word;

typedef struct statement {
    word name;          /* what is being assigned */
    bool name_is_typed; /* as in `let name: Type =` */
    int bits;           /* of the element type, or 0 */
    ltc_image declared; /* only its shape, which has a 0 for each unknown side */
    const char *flaw;   /* where a list broke off */
    size_t strays;      /* the numbers since then */
} statement;

enum { MAX_CONSTANTS = 64 };

typedef struct finder {
    ltc_scanner scanner;
    word last, before_last;
    char previous; /* the last token: a mark, or 'a' for a word */
    statement now;
    ltc_image described; /* the shape and mapping that our own comments give the next array */
    struct {
        word name;
        double value;
    } constants[MAX_CONSTANTS]; /* the latest names that were given a whole number */
    size_t constant_count;
} finder;

static bool is_one_of(word candidate, const char *words) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (length == candidate.length && memcmp(words, candidate.text, length) == 0)
            return true;
    }
    return false;
}

static void copy_name(word name, ltc_image *image) {
    memset(image->name, 0, sizeof image->name);
    for (size_t i = 0; i < name.length && i + 1 < sizeof image->name; i++)
        image->name[i] = (char)(ltc_is_word_character(name.text[i]) ? name.text[i] : '_');
}

static void copy_shape(const ltc_image *from, ltc_image *to) {
    to->rank = from->rank;
    to->is_product = from->is_product;
    memcpy(to->shape, from->shape, sizeof to->shape);
}

static void note_word(finder *find, word next) {
    find->before_last = find->last;
    find->last = next;
    find->previous = 'a';
}

/* Remembers a name if just a number follows, as in `size = 64;` or `#define SIZE 64`. */
static void note_constant(finder *find, word name, const char *at) {
    double value;
    const char *end = ltc_scan_number(at + strspn(at, " \t"), &value);
    if (!end || !(value >= 1) || !strchr(";,\r\n", end[strspn(end, "uU \t")]))
        return;
    const size_t index = find->constant_count++ % MAX_CONSTANTS;
    find->constants[index].name = name;
    find->constants[index].value = value;
}

/* Reads a number, or a name that was given one. Returns its end, or NULL. */
static const char *scan_factor(const finder *find, const char *at, double *value) {
    const size_t length = ltc_word_length(at);
    for (size_t i = 0; i < MAX_CONSTANTS && length > 0; i++) {
        const size_t index = (find->constant_count - 1 - i) % MAX_CONSTANTS;
        const word name = find->constants[index].name;
        if (name.length == length && memcmp(name.text, at, length) == 0) {
            *value = find->constants[index].value;
            return at + length;
        }
    }
    return ltc_scan_number(at, value);
}

static void read_word(finder *find) {
    const char *start = find->scanner.at;
    const word next = {start, ltc_word_length(start)};
    find->scanner.at += next.length;
    if (ltc_is_digit(*start)) {
        find->now.strays++;
        find->previous = '0';
        return;
    }
    note_word(find, next);
    if (is_one_of(next, "float double f32 f64 Float32Array Float64Array float32 float64"))
        find->now.bits = 32;
    else if (is_one_of(next, "ushort short uint16_t uint16 UInt16 Uint16Array u16"))
        find->now.bits = 16;
    else if (is_one_of(next, "byte char uint8_t uint8 Uint8Array u8"))
        find->now.bits = 8;
}

/* Adds the sides in `[64 * 64, 4]` to a shape, and returns where reading stopped. */
static const char *scan_sides(const finder *find, const char *at, ltc_image *image) {
    for (double factor; image->rank < LTC_MAX_RANK;) {
        const char *end = scan_factor(find, ltc_skip_space(at + 1), &factor);
        if (!end || !(factor >= 0 && factor <= UINT32_MAX))
            break;
        image->shape[image->rank++] = (size_t)factor;
        at = ltc_skip_space(end);
        image->is_product |= *at == '*';
        if (*at == ']')
            return at;
        if (*at != ',' && *at != '*')
            break;
    }
    image->rank = 1;
    image->shape[0] = 0;
    return at;
}

static void read_described_shape(finder *find, const char *at) {
    for (find->described.rank = 0; *at == '['; at++)
        if (*(at = scan_sides(find, at, &find->described)) != ']')
            break;
}

static void read_description(finder *find, const char *comment) {
    if (strncmp(comment, "#define ", 8) == 0) {
        const char *name = comment + 8 + strspn(comment + 8, " \t");
        note_constant(find, (word){name, ltc_word_length(name)}, name + ltc_word_length(name));
    }
    if (strncmp(comment, "/* ", 3) != 0 || find->scanner.at < comment + 3)
        return;
    comment += 3;
    if (strncmp(comment, LTC_SHAPE_LABEL, strlen(LTC_SHAPE_LABEL)) == 0)
        read_described_shape(find, comment + strlen(LTC_SHAPE_LABEL));
    else if (*comment == 'u')
        ltc_mapping_parse(comment, (size_t)(find->scanner.at - comment), &find->described);
}

/* JSON's members may have been sorted, so an array's shape can come before it or after. */
static void read_shape_member(finder *find, const char *at) {
    const word key = find->now.name;
    const size_t suffix = strlen(LTC_SHAPE_SUFFIX);
    if (key.length <= suffix ||
        memcmp(key.text + key.length - suffix, LTC_SHAPE_SUFFIX, suffix) != 0)
        return;
    read_described_shape(find, at);
    copy_name((word){key.text, key.length - suffix}, &find->described);
    const ltc_images *images = find->scanner.images;
    ltc_image *last = find->scanner.arrays ? &images->items[images->count - 1] : NULL;
    if (last && strcmp(last->name, find->described.name) == 0 && find->described.rank > 0 &&
        ltc_shape_values(&find->described) == last->width)
        copy_shape(&find->described, last);
}

/* A quote that its line does not close, as in Rust's 'static, starts no string. */
static void read_string(finder *find) {
    ltc_scanner *scanner = &find->scanner;
    const char *start = scanner->at++, *at = scanner->at;
    while (*at && *at != *start && *at != '\n' && *at != '\r')
        at += *at == '\\' && at[1] ? 2 : 1;
    if (*at != *start)
        return;
    scanner->at = at + 1;
    if (start[1] == '[' && find->previous == ':')
        read_shape_member(find, start + 1);
    note_word(find, (word){start + 1, (size_t)(at - start - 1)});
    find->previous = '"';
}

/* Whole numbers are bit patterns or codes if their type says so. With no type they are halves if
 * they are too large to be a table's values. */
static ltcfit_status decode_integers(const finder *find, ltc_image *image) {
    const ltc_scanner *scanner = &find->scanner;
    if (find->now.bits == 32)
        return LTCFIT_OK;
    float most = 0;
    for (size_t i = 0; i < scanner->count; i++) {
        const float value = scanner->values[i];
        if (!(value >= 0 && value <= UINT16_MAX && value == (float)(int)value))
            return LTCFIT_OK;
        most = value > most ? value : most;
    }
    size_t channels = 1;
    if (find->described.mapped) {
        channels = (size_t)find->described.channels;
        if (scanner->count % channels)
            return ltc_scanner_fail(scanner, "the mapping of %s does not suit its length",
                                    image->name);
    }
    ltc_image codes = find->described;
    if (!codes.mapped && find->now.bits == 0 && most < 1024)
        return LTCFIT_OK;
    if (!codes.mapped)
        codes.encoding = find->now.bits == 8 ? LTCFIT_ENCODING_UNORM8 : LTCFIT_ENCODING_HALF;
    for (size_t i = 0; i < scanner->count; i++)
        scanner->values[i] = ltc_code_value(&codes, i % channels, (uint16_t)scanner->values[i]);
    image->encoding = codes.encoding;
    image->mapped = codes.mapped;
    memcpy(image->scale, codes.scale, sizeof codes.scale);
    memcpy(image->bias, codes.bias, sizeof codes.bias);
    return LTCFIT_OK;
}

/* Nesting gives the shape. For a flat list of numbers or of texels, our comment or else the
 * declaration does. */
static ltcfit_status choose_shape(const finder *find, ltc_image *image) {
    const size_t count = find->scanner.count;
    const ltc_image *stated = find->described.rank ? &find->described : &find->now.declared;
    const double declared = stated->rank ? ltc_shape_values(stated) : 0;
    /* A declaration may count vectors, and C lets a short list stand for zeroes. */
    if (declared > 0 && count >= LEAST_SURE && fmod((double)count, declared) != 0)
        return ltc_scanner_fail(&find->scanner, "%s is declared with %.0f values but has %zu",
                                image->name, declared, count);
    if (image->rank <= 1 && declared == (double)count)
        copy_shape(stated, image);
    if (image->rank == 2 && stated->rank > 1 && stated->rank < LTC_MAX_RANK) {
        const size_t texels = image->shape[0], channels = image->shape[1];
        if (declared == (double)texels || (declared == (double)count && stated->rank > 2))
            copy_shape(stated, image);
        if (declared == (double)texels)
            image->shape[image->rank++] = channels;
    }
    return LTCFIT_OK;
}

static ltcfit_status add_array(finder *find, ltc_image *image) {
    copy_name(find->now.name.text ? find->now.name : find->last, image);
    if (*find->described.name && strcmp(find->described.name, image->name) != 0)
        find->described.rank = 0;
    LTC_TRY(choose_shape(find, image));
    LTC_TRY(decode_integers(find, image));
    find->now = (statement){0};
    find->described = (ltc_image){0};
    return ltc_scanner_add(&find->scanner, image);
}

static bool is_last_word(const ltc_scanner *scanner) {
    return scanner->end - scanner->at < LTC_NUMBER_SIZE && !strpbrk(scanner->at, ")]}\n");
}

static ltcfit_status try_list(finder *find) {
    ltc_scanner *scanner = &find->scanner;
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT};
    const bool assigned = find->previous == '=' || find->previous == ':';
    bool closed;
    LTC_TRY(read_list(scanner, false, &image, &closed));
    find->previous = closed ? '0' : ',';
    if (!closed && scanner->count > 0 && is_last_word(scanner))
        return ltc_scanner_fail(scanner, "the file is truncated: it ends inside an array");
    if (!closed && scanner->count >= LEAST_SURE)
        return ltc_scanner_fail_on_word(scanner);
    if (!closed && !find->now.flaw && (scanner->count > 0 || assigned)) {
        find->now.flaw = scanner->at;
        find->now.strays = 0;
    }
    const bool named = find->now.name.text && !find->now.flaw;
    if (closed && scanner->count >= (named ? LEAST_NAMED : LEAST_SURE) && !find->now.flaw)
        return add_array(find, &image);
    find->now.strays += scanner->count;
    return LTCFIT_OK;
}

static void read_mark(finder *find) {
    const char *at = find->scanner.at++;
    statement *now = &find->now;
    if (*at == '\\' && at[1]) {
        find->scanner.at++;
    } else if (*at == ':' && at[1] == ':') {
        find->scanner.at++;
        return;
    } else if (*at == ':') {
        *now =
            (statement){.name = find->last,
                        .name_is_typed = find->previous == 'a' &&
                                         is_one_of(find->before_last, "const static let var mut")};
    } else if (*at == '=') {
        now->name = now->name_is_typed ? now->name : find->last;
        note_constant(find, now->name, at + 1);
        now->name_is_typed = false;
        now->flaw = NULL;
    } else if (*at == ';' && !now->name_is_typed) { /* Rust's [f32; 4] ends no statement */
        *now = (statement){0};
    }
    find->previous = *at;
}

/* Brackets after a name hold its dimensions, or an index. */
static void read_subscript(finder *find) {
    ltc_scanner *scanner = &find->scanner;
    ltc_image *declared = &find->now.declared;
    if (find->previous != ']')
        *declared = (ltc_image){0};
    scanner->at = scan_sides(find, scanner->at, declared);
    while (*scanner->at && !strchr("];\n", *scanner->at))
        scanner->at++;
}

static ltcfit_status read_token(finder *find) {
    ltc_scanner *scanner = &find->scanner;
    const char *start = scanner->at;
    const bool opens = *start == '[' || *start == '{' || (*start == '(' && find->previous == ']');
    const bool after_name = find->previous == ']' ||
                            (find->previous == 'a' && !is_one_of(find->last, "return default"));
    if (skip_comment(scanner))
        read_description(find, start);
    else if (ltc_is_word_character(*start))
        read_word(find);
    else if (*start == '"' || *start == '\'')
        read_string(find);
    else if (!opens || find->now.name_is_typed)
        read_mark(find);
    else if (*start == '[' && after_name)
        read_subscript(find);
    else
        LTC_TRY(try_list(find));
    if (find->now.flaw && find->now.strays >= 2 * (size_t)LEAST_SURE) {
        scanner->at = find->now.flaw;
        return ltc_scanner_fail_on_word(scanner);
    }
    return LTCFIT_OK;
}

static ltcfit_status read_text(finder *find) {
    ltc_scanner *scanner = &find->scanner;
    ltc_image image = {.encoding = LTCFIT_ENCODING_FLOAT};
    bool closed;
    LTC_TRY(read_list(scanner, true, &image, &closed));
    if (scanner->count >= LEAST_SURE && closed && scanner->at == scanner->end)
        return add_array(find, &image);
    for (scanner->at = scanner->start; (scanner->at = ltc_skip_space(scanner->at)) < scanner->end;)
        LTC_TRY(read_token(find));
    return LTCFIT_OK;
}

ltcfit_status ltc_source_read(const ltc_source *source, ltc_images *images, ltcfit_error *error) {
    finder find = {.scanner = ltc_scanner_of(source, images, error)};
    const ltcfit_status status = read_text(&find);
    free(find.scanner.values);
    return status;
}
