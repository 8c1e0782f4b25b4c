/* GLSL as HLSL or WGSL, by recursive descent. It keeps the source's spacing and comments, tracks
 * the type of each expression, and refuses whatever has no rule here. The source is taken to be
 * valid GLSL. Names that start with "ltc" may be declared elsewhere; their type is unknown, "". */
#include <setjmp.h>

#include "codegen/translate.h"

enum { MAX_SYMBOLS = 1024, MAX_DEPTH = 200, MAX_ARGUMENTS = 32, POOL_PER_BYTE = 256 };
enum { OR = 1, AND, EQUALITY, RELATION, SUM, PRODUCT, PRIMARY }; /* how tightly each binds */

/* A token or an expression, after the space and comments of `gap`. An array of T has type "[T". */
typedef struct piece {
    const char *gap, *text, *type;
    int binding;
} piece;

typedef enum kind { GLOBAL, LOCAL, PARAMETER, MEMBER, FUNCTION, STRUCT } kind;

typedef struct symbol {
    const char *name, *spelling, *type; /* a member's name is "Struct.member" */
    kind role;
    unsigned floats; /* a bit for each of a function's parameters that is a float */
    size_t let;      /* where a local's `let` stands in the output, or 0 */
} symbol;

typedef struct parser {
    const char *source, *at,
        *previous; /* the text, the end of `next`, and that of the last token */
    piece next;
    bool wgsl;
    ltc_text out;
    const char *result, *copies; /* the function's type, and WGSL that lets it set its parameters */
    symbol symbols[MAX_SYMBOLS];
    int count, depth;
    jmp_buf refused;
    ltcfit_error *error;
    size_t used, capacity;
    char pool[]; /* holds every string */
} parser;

/* Words that GLSL spells otherwise than HLSL and WGSL. */
static const char *const spellings[][3] = {
    {"float", "float", "f32"},
    {"int", "int", "i32"},
    {"vec2", "float2", "vec2f"},
    {"vec3", "float3", "vec3f"},
    {"vec4", "float4", "vec4f"},
    {"sampler", "SamplerState", "sampler"},
    {"sampler2D", "Texture2D", "texture_2d<f32>"},
    {"sampler2DArray", "Texture2DArray", "texture_2d_array<f32>"},
    {"sampler3D", "Texture3D", "texture_3d<f32>"},
    {"mix", "lerp", "mix"},
    {"fract", "frac", "fract"},
    {"inversesqrt", "rsqrt", "inverseSqrt"}};

static const char types[] = "bool float int vec2 vec3 vec4 sampler sampler2D sampler2DArray "
                            "sampler3D";
static const char built_in[] =
    "abs acos asin atan ceil clamp cos cosh cross degrees distance dot exp exp2 floor fract "
    "inversesqrt length log log2 max min mix mod normalize pow radians reflect refract round sign "
    "sin sinh smoothstep sqrt step tan tanh textureLod trunc";
/* Free in GLSL, but taken in HLSL or WGSL. */
static const char reserved[] =
    "abstract alias all any array as async atan2 auto await become catch cbuffer char compile "
    "concept crate debugger delete diagnostic dword enable explicit export extends f16 f32 final "
    "float2 float3 float4 fn frac friend from get i32 impl import inverseSqrt lerp let line linear "
    "loop macro match matrix meta module move mut mutable new nil null of operator override pass "
    "point private protected ptr pub ref register require requires resource rsqrt sample select "
    "self set shared signed snorm std string super target technique texture throw trait triangle "
    "try type typeof u32 unless unorm use var vec2f vec3f vec4f vector virtual where with yield";

static bool same(const char *a, const char *b) { return *a == *b && strcmp(a, b) == 0; }

static bool among(const char *word, const char *words) {
    const size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

static _Noreturn void refuse(parser *p, const char *at, const char *what) {
    int line = 1;
    const char *start = p->source;
    for (const char *c = start; c < at; c++)
        if (*c == '\n')
            line++, start = c + 1;
    start += strspn(start, " \t");
    ltc_set_message(p->error, "line %d has %s, which ltcfit cannot write in %s: %.*s", line, what,
                    p->wgsl ? "WGSL" : "HLSL", (int)strcspn(start, "\r\n"), start);
    longjmp(p->refused, 1);
}

static void require(parser *p, bool holds, const char *otherwise) {
    if (!holds)
        refuse(p, p->previous, otherwise);
}

/* Adds to the string at the end of the pool, and returns where these characters start. */
static const char *pooled(parser *p, const char *text, size_t length, bool ends) {
    require(p, p->used + length < p->capacity, "so long an expression");
    char *start = memcpy(p->pool + p->used, text, length);
    start[length] = '\0';
    p->used += length + ends;
    return start;
}

static const char *join(parser *p, const char *const *parts) {
    const char *start = p->pool + p->used;
    for (; *parts; parts++)
        pooled(p, *parts, strlen(*parts), !parts[1]);
    return start;
}
#define JOIN(p, ...) join(p, (const char *const[]){__VA_ARGS__, NULL})
#define PUT(p, ...) ltc_text_puts(&(p)->out, JOIN(p, __VA_ARGS__))

static _Noreturn void refuse_next(parser *p) {
    refuse(p, p->at, *p->next.text ? JOIN(p, "'", p->next.text, "'") : "an open end");
}

static const char *spelled(const parser *p, const char *word) {
    for (size_t i = 0; i < LTC_COUNT(spellings); i++)
        if (same(word, spellings[i][0]))
            return spellings[i][1 + p->wgsl];
    return word;
}

/* An example in a comment names what is not declared, so it is rewritten word by word. */
static const char *example(parser *p, const char *at) {
    const char *line = "";
    for (size_t length; *at; at += length) {
        length = ltc_token_length(at);
        const bool declares =
            ltc_is_word_character(*at) && at[length] == ' ' &&
            ltc_starts_with(at + length + 1 + ltc_word_length(at + length + 1), " =");
        line = JOIN(p, line, p->wgsl && declares ? "let" : spelled(p, pooled(p, at, length, true)));
    }
    return line;
}

static const char *scan_gap(parser *p) {
    for (const char *gap = "";;) {
        const char *at = p->at, *close = ltc_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        const size_t length = close                       ? (size_t)(close + 2 - at)
                              : ltc_starts_with(at, "//") ? strcspn(at, "\n")
                                                          : strspn(at, " \t\r\n");
        if (!length)
            return gap;
        const char *part = pooled(p, at, length, true);
        if (close ? strstr(part + 2, "/*") != NULL : part[length - 1] == '\\')
            refuse(p, at, "a comment that would run on");
        gap = JOIN(p, gap, ltc_starts_with(part, "//     ") ? example(p, part) : part);
        p->at += length;
    }
}

static size_t number_length(const char *at) {
    size_t length = strspn(at, "0123456789.");
    if ((at[length] | 0x20) == 'e') {
        length += at[length + 1] == '-' || at[length + 1] == '+' ? 2 : 1;
        length += strspn(at + length, "0123456789");
    }
    return length + (at[length] == 'f');
}

/* Returns the next token and reads another. A number has a type. Precisions are passed over. */
static piece take(parser *p) {
    const piece taken = p->next;
    p->previous = p->at;
    p->next.gap = scan_gap(p);
    for (const char *at = p->at;; at = p->at) {
        const bool number = ltc_is_digit(at[*at == '.']),
                   pair = *at && strchr("+-*/%<>=!&|", *at) &&
                          (at[1] == '=' || (at[1] == *at && *at != '!'));
        size_t length = number ? number_length(at) : ltc_word_length(at);
        length = length ? length : (size_t)(*at != '\0') + pair;
        const char *text = pooled(p, at, length, true);
        p->at += length;
        p->next = (piece){p->next.gap, text,
                          !number                ? ""
                          : strpbrk(text, ".eE") ? "float"
                                                 : "int",
                          PRIMARY};
        if (!among(text, "highp mediump lowp"))
            return taken;
        scan_gap(p);
    }
}

static bool is(const parser *p, const char *text) { return same(p->next.text, text); }

static piece expect(parser *p, const char *text) {
    if (!is(p, text))
        refuse_next(p);
    return take(p);
}

static piece take_name(parser *p) {
    if (!ltc_is_identifier(p->next.text))
        refuse_next(p);
    return take(p);
}

static const char *whole(parser *p, piece part) { return JOIN(p, part.gap, part.text); }
static void copy(parser *p, const char *text) { PUT(p, whole(p, expect(p, text))); }

/* ---- Names and types ---- */

static symbol *find(parser *p, const char *name) {
    for (int i = p->count - 1; i >= 0; i--)
        if (same(p->symbols[i].name, name))
            return &p->symbols[i];
    return NULL;
}

static const char *member_spelling(parser *p, const char *name) {
    return among(name, reserved) ? JOIN(p, name, "_") : name;
}

/* A name that is taken, or that hides another, gets an underscore: the scopes' rules differ. */
static symbol *declare(parser *p, const char *name, const char *type, kind role) {
    require(p, p->count < MAX_SYMBOLS, "so many names");
    const char *spelling = among(name, built_in) ? JOIN(p, name, "_") : member_spelling(p, name);
    for (int i = 0; i < p->count; i++)
        if (same(p->symbols[i].spelling, spelling))
            spelling = JOIN(p, spelling, "_"), i = -1;
    p->symbols[p->count] = (symbol){name, spelling, type, role, 0, 0};
    return &p->symbols[p->count++];
}

static bool at_type(parser *p) {
    const symbol *known = find(p, p->next.text);
    return known ? known->role == STRUCT
                 : among(p->next.text, types) || ltc_starts_with(p->next.text, "Ltc");
}

static const char *type_spelling(parser *p, const char *type) {
    return find(p, type) ? find(p, type)->spelling : spelled(p, type);
}

static bool is_vector(const char *type) { return among(type, "vec2 vec3 vec4"); }
static bool is_plain(const char *type) {
    return !*type || among(type, "bool int float vec2 vec3 vec4");
}

/* The type of arithmetic on two. */
static const char *wider(const char *a, const char *b) {
    if (is_vector(a) || is_vector(b))
        return is_vector(a) ? a : b;
    return !*a || same(b, "int") ? a : b;
}

/* ---- Expressions ---- */

static piece bracketed(parser *p, const char *head, piece value, const char *type) {
    return (piece){value.gap, JOIN(p, head, "(", value.text, ")"), type, PRIMARY};
}

/* GLSL turns an int into a float unasked. */
static piece promoted(parser *p, piece value, const char *type) {
    const bool needed = same(value.type, "int") && (same(type, "float") || is_vector(type));
    return needed ? bracketed(p, spelled(p, "float"), value, "float") : value;
}

/* WGSL takes "a < b, c > d" for the arguments of a template. */
static piece listed(parser *p, piece value) {
    const bool opens = value.binding <= RELATION && strchr(value.text, '<');
    return p->wgsl && opens ? bracketed(p, "", value, value.type) : value;
}

static const char *call_text(parser *p, const char *name, const piece *arguments, int count) {
    const char *text = JOIN(p, name, "(");
    for (int i = 0; i < count; i++)
        text = JOIN(p, text, i ? "," : "",
                    whole(p, i + 1 < count ? listed(p, arguments[i]) : arguments[i]));
    return JOIN(p, text, ")");
}

static piece construct(parser *p, piece name, piece *arguments, int count) {
    const char *type = name.text, *spelling = spelled(p, type), *from = arguments->type;
    require(p, is_plain(type) && count > 0, "a struct's constructor");
    int components = 0;
    for (int i = 0; i < count; i++) {
        components += is_vector(arguments[i].type) ? arguments[i].type[3] - '0' : 1;
        if (p->wgsl && is_vector(type) && among(arguments[i].type, "int bool"))
            arguments[i] = bracketed(p, "f32", arguments[i], "float");
    }
    require(p, components <= (is_vector(type) ? type[3] - '0' : 1),
            "a constructor that drops components");
    const bool fills = !p->wgsl && count == 1 && is_vector(type) && !is_vector(from);
    if (fills && (!*from || strchr(arguments->text, ' ')))
        return (piece){name.gap, JOIN(p, "((", spelling, ")(", arguments->text, "))"), type,
                       PRIMARY};
    for (; fills && count < type[3] - '0'; count++) /* HLSL wants every component */
        arguments[count] = (piece){" ", arguments->text, from, PRIMARY};
    return (piece){name.gap, call_text(p, spelling, arguments, count), type, PRIMARY};
}

static piece call_built_in(parser *p, piece name, piece *a, int count) {
    const char *type = among(name.text, "abs clamp max min sign") ? "int" : "float",
               *head = same(name.text, "atan") && count == 2 ? "atan2" : spelled(p, name.text);
    if (same(head, "textureLod")) {
        require(p, count > 3, "a texture");
        a[1].gap = p->wgsl ? a[1].gap : "";
        if (p->wgsl && same(a->type, "sampler2DArray") && count == 4) /* the layer stands apart */
            a[2].text = JOIN(p, "(", a[2].text, ").xy, i32((", a[2].text, ").z)");
        head = p->wgsl ? "textureSampleLevel" : JOIN(p, a->text, ".SampleLevel");
        return (piece){name.gap, call_text(p, head, a + !p->wgsl, count - !p->wgsl), "vec4",
                       PRIMARY};
    }
    for (int i = 0; i < count; i++) {
        require(p, !same(a[i].type, "bool"), "a bool among numbers");
        type = wider(type, a[i].type);
    }
    require(p, count > 0 && !(among(head, "dot normalize reflect refract") && same(type, "float")),
            "a scalar in place of a vector");
    for (int i = 0; i < count; i++) {
        a[i] = promoted(p, a[i], type);
        if (p->wgsl && is_vector(type) && same(a[i].type, "float") &&
            among(head, "clamp max min smoothstep step"))
            a[i] = bracketed(p, spelled(p, type), a[i], type);
    }
    const piece call = {name.gap, call_text(p, head, a, count),
                        among(head, "distance dot length") ? "float" : type, PRIMARY};
    if (same(head, "mod") && count == 2) { /* fmod and % round towards 0 */
        const char *x = JOIN(p, "(", a[0].text, ")"), *y = JOIN(p, "(", a[1].text, ")");
        return (piece){name.gap, JOIN(p, "(", x, " - ", y, " * floor(", x, " / ", y, "))"), type,
                       PRIMARY};
    }
    if (p->wgsl || !same(head, "sign"))
        return call;
    require(p, *type, "the sign of a value of unknown type");
    return bracketed(p, spelled(p, type), call, type); /* HLSL's is an int */
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */
static piece expression(parser *p);

static piece call(parser *p, piece name, const symbol *function) {
    piece arguments[MAX_ARGUMENTS] = {{"", "", "", PRIMARY}};
    int count = 0;
    for (take(p); !is(p, ")"); count++) {
        require(p, count < MAX_ARGUMENTS, "so many arguments");
        if (count)
            expect(p, ",");
        const bool real = function && (function->floats >> count & 1);
        arguments[count] = promoted(p, expression(p), real ? "float" : "");
    }
    take(p);
    if (function ? function->role == STRUCT
                 : among(name.text, types) || ltc_starts_with(name.text, "Ltc"))
        return construct(p, name, arguments, count);
    if (!function && among(name.text, built_in))
        return call_built_in(p, name, arguments, count);
    require(p, !function || !among(name.text, built_in), "an overloaded function");
    name.text = call_text(p, function ? function->spelling : name.text, arguments, count);
    return name;
}

static piece primary(parser *p) {
    const char *text = p->next.text;
    if (is(p, "(")) {
        const char *gap = take(p).gap;
        const piece inner = expression(p);
        return (piece){gap, JOIN(p, "(", inner.gap, inner.text, whole(p, expect(p, ")"))),
                       inner.type, PRIMARY};
    }
    const symbol *known = find(p, text);
    const bool octal = same(p->next.type, "int") && *text == '0' && text[1];
    if (octal ||
        !(known || *p->next.type || among(text, "true false") || at_type(p) ||
          among(text, built_in) || ltc_starts_with(text, "ltc_") || ltc_starts_with(text, "LTC_")))
        refuse_next(p);
    piece value = take(p);
    value.type = known ? known->type : among(text, "true false") ? "bool" : value.type;
    if (is(p, "("))
        return call(p, value, known);
    require(p, !among(text, types), "an array's constructor");
    value.text = known ? known->spelling : text;
    return value;
}

/* An operand with its indices and members. `swizzled` says if one picks several components. */
static piece selection(parser *p, bool *swizzled) {
    static const char *const widths[] = {"", "float", "vec2", "vec3", "vec4"};
    piece value = primary(p);
    while (is(p, "[") || is(p, ".")) {
        const piece mark = take(p);
        if (*mark.text == '[') {
            const char *index = whole(p, expression(p));
            value.text = JOIN(p, value.text, "[", index, whole(p, expect(p, "]")));
            value.type = *value.type == '[' ? value.type + 1 : *value.type ? "float" : "";
            continue;
        }
        const char *name = take_name(p).text;
        const symbol *member = find(p, JOIN(p, value.type, ".", name));
        const size_t width = strlen(name);
        if (is_vector(value.type))
            require(p, width <= 4 && !strpbrk(name, "stpq"), "a swizzle of stpq");
        else
            require(p, member || !*value.type || ltc_starts_with(value.type, "Ltc"),
                    JOIN(p, "'.", name, "'"));
        *swizzled |= is_vector(value.type) && width > 1;
        value.text = JOIN(p, value.text, mark.gap, ".", member_spelling(p, name));
        value.type = member ? member->type : is_vector(value.type) ? widths[width] : "";
    }
    return value;
}

static piece unary(parser *p) {
    require(p, ++p->depth < MAX_DEPTH, "such deep nesting");
    piece value;
    if (is(p, "-") || is(p, "!") || is(p, "+")) {
        const piece sign = take(p);
        value = unary(p);
        value =
            (piece){sign.gap, JOIN(p, *sign.text == '+' ? " " : sign.text, value.gap, value.text),
                    value.type, PRIMARY};
    } else {
        value = selection(p, &(bool){false});
    }
    p->depth--;
    return value;
}

static int binding_of(const char *word) {
    static const char *const operators[] = {"", "||", "&&", "== !=", "< <= > >=", "+ -", "* / %"};
    int binding = PRODUCT;
    while (binding && !among(word, operators[binding]))
        binding--;
    return binding;
}

/* WGSL does not rank && and ||, or one comparison and another. */
static piece operand(parser *p, piece value, int binding, const char *type) {
    const bool unranked =
        binding == OR ? value.binding == AND : binding == EQUALITY && value.binding < SUM;
    return p->wgsl && unranked ? bracketed(p, "", value, value.type) : promoted(p, value, type);
}

static piece binary(parser *p, int least) {
    piece left = unary(p);
    for (int binding; (binding = binding_of(p->next.text)) >= least;) {
        const piece mark = take(p), right = binary(p, binding + 1);
        const char *type = wider(left.type, right.type);
        require(p, is_plain(left.type), "a comparison of structs or arrays");
        left = (piece){left.gap,
                       JOIN(p, operand(p, left, binding, type).text, mark.gap, mark.text, right.gap,
                            operand(p, right, binding, type).text),
                       binding < SUM ? "bool" : type, binding};
        if (binding == EQUALITY && is_vector(type)) /* both compare each component */
            left = bracketed(p, *mark.text == '=' ? "all" : "any", left, "bool");
    }
    return left;
}

/* Both may evaluate the branch that is not taken, which is safe as no expression has an effect. */
static piece expression(parser *p) {
    const piece condition = binary(p, OR);
    if (!is(p, "?"))
        return condition;
    require(p, ++p->depth < MAX_DEPTH, "such deep nesting");
    const piece ask = take(p), yes = expression(p), colon = expect(p, ":"), no = expression(p);
    const char *type = wider(yes.type, no.type);
    require(p, is_plain(yes.type) && is_plain(no.type), "a ?: between structs or arrays");
    p->depth--;
    if (!p->wgsl)
        return (piece){condition.gap,
                       JOIN(p, condition.text, ask.gap, "?", yes.gap, yes.text, colon.gap, ":",
                            no.gap, no.text),
                       type, PRIMARY};
    const piece arguments[] = {promoted(p, (piece){"", no.text, no.type, no.binding}, type),
                               promoted(p,
                                        (piece){strchr(colon.gap, '\n') ? colon.gap : " ", yes.text,
                                                yes.type, yes.binding},
                                        type),
                               {" ", condition.text, "bool", condition.binding}};
    return (piece){condition.gap, call_text(p, "select", arguments, 3), type, PRIMARY};
}

/* ---- Statements ---- */

/* Reads "name" or "name[size]", which changes `type`. Gives the text around the name. */
static piece declarator(parser *p, const char **type, const char **before, const char **after) {
    const piece name = take_name(p);
    const char *element = type_spelling(p, *type);
    *before = p->wgsl ? "" : JOIN(p, element, " ");
    *after = p->wgsl ? JOIN(p, ": ", element) : "";
    if (is(p, "[")) {
        take(p);
        const char *size = expression(p).text;
        expect(p, "]");
        *after = p->wgsl ? JOIN(p, ": array<", element, ", ", size, ">") : JOIN(p, "[", size, "]");
        *type = JOIN(p, "[", *type);
    }
    return name;
}

static piece take_type(parser *p) {
    if (!at_type(p))
        refuse_next(p);
    return take(p);
}

/* The variables of one declaration, up to its semicolon. */
static void variables(parser *p, const char *element, kind role, bool constant) {
    require(p, constant || role == LOCAL, "a global that is not const");
    for (bool more = true; more;) {
        const char *type = element, *before, *after, *value = "";
        const piece name = declarator(p, &type, &before, &after);
        if (is(p, "=")) {
            const char *equals = whole(p, take(p));
            value = JOIN(p, equals, whole(p, promoted(p, expression(p), type)));
        }
        symbol *declared = declare(p, name.text, type, role);
        /* A local const may have any value, and must stay a constant only as an array's size. */
        const bool fixed = constant && (role == GLOBAL || !value[strspn(value, " =0123456789")]),
                   inferred = p->wgsl && *value && !fixed;
        declared->let = inferred ? p->out.size : 0;
        const char *keyword = fixed      ? (p->wgsl ? "const " : "static const ")
                              : !p->wgsl ? ""
                              : *value   ? "let "
                                         : "var ";
        PUT(p, keyword, before, declared->spelling, inferred ? "" : after, value);
        if ((more = is(p, ",")))
            PUT(p, take(p).gap, ";", p->next.gap);
    }
}

static void assignment(parser *p) {
    const char *step = among(p->next.text, "++ --") ? take(p).text : NULL;
    symbol *target = find(p, p->next.text);
    if (!target || (target->role != LOCAL && target->role != PARAMETER))
        refuse_next(p);
    if (target->let && !p->out.failed)
        memcpy(p->out.data + target->let, (const char[]){'v', 'a', 'r'}, 3);
    if (target->role == PARAMETER && p->wgsl)
        p->copies = JOIN(p, p->copies, " var ", target->spelling, " = ", target->spelling, ";");
    target->role = LOCAL;
    bool swizzled = false;
    const piece place = selection(p, &swizzled);
    require(p, !(swizzled && p->wgsl), "an assignment to a swizzle");
    step = !step && among(p->next.text, "++ --") ? take(p).text : step;
    if (step) {
        PUT(p, place.text, same(place.type, "int") ? step : *step == '+' ? " += 1" : " -= 1");
        return;
    }
    if (!among(p->next.text, "= += -= *= /= %="))
        refuse_next(p);
    const char *mark = whole(p, take(p));
    PUT(p, place.text, mark, whole(p, promoted(p, expression(p), place.type)));
}

/* A declaration or an assignment, without its gap and its semicolon. */
static void simple_statement(parser *p) {
    const bool constant = is(p, "const") && take(p).text;
    if (constant || at_type(p))
        variables(p, take_type(p).text, LOCAL, constant);
    else
        assignment(p);
}

static void statement(parser *p);

static void body(parser *p) {
    const bool braced = is(p, "{");
    PUT(p, braced ? "" : " {");
    statement(p);
    PUT(p, braced ? "" : " }");
}

static void loop(parser *p) {
    /* FXC warns where it has to unroll a loop over the lobes unasked. */
    const char *bound = p->at + strcspn(p->at, "<\n");
    const bool brief = ltc_starts_with(bound, "< LTC_LOBES;") ||
                       (ltc_starts_with(bound, "< ") && ltc_is_digit(bound[2]) && bound[2] < '5' &&
                        bound[3] == ';');
    PUT(p, brief && !p->wgsl ? "[unroll] " : "", take(p).text);
    copy(p, "(");
    const int count = p->count;
    simple_statement(p);
    require(p, p->count <= count + 1, "a loop that declares several names");
    copy(p, ";");
    PUT(p, whole(p, expression(p)));
    copy(p, ";");
    PUT(p, p->next.gap);
    assignment(p);
    copy(p, ")");
    body(p);
    p->count = count;
}

static void statement(parser *p) {
    require(p, ++p->depth < MAX_DEPTH, "such deep nesting");
    PUT(p, p->next.gap);
    if (is(p, "{")) {
        const int count = p->count;
        for (PUT(p, take(p).text); !is(p, "}");)
            statement(p);
        copy(p, "}");
        p->count = count;
    } else if (is(p, "for")) {
        loop(p);
    } else if (is(p, "if") || is(p, "while")) {
        const bool branches = is(p, "if");
        PUT(p, take(p).text);
        copy(p, "(");
        PUT(p, whole(p, expression(p)));
        copy(p, ")");
        body(p);
        if (branches && is(p, "else")) {
            copy(p, "else");
            is(p, "if") ? statement(p) : body(p);
        }
    } else {
        if (!among(p->next.text, "return break continue"))
            simple_statement(p);
        else if (PUT(p, p->next.text), same(take(p).text, "return"))
            PUT(p, whole(p, promoted(p, expression(p), p->result)));
        copy(p, ";");
    }
    p->depth--;
}
/* NOLINTEND(misc-no-recursion) */

/* ---- Declarations ---- */

/* A function that is only declared is a comment in WGSL, which needs no declarations. */
static void function(parser *p, const char *result) {
    const char *name = take_name(p).text, *list = "";
    require(p, !find(p, name), "a function that is overloaded or declared twice");
    symbol *declared = declare(p, name, p->result = result, FUNCTION);
    const int count = p->count;
    for (expect(p, "("); !is(p, ")");) {
        const int index = p->count - count;
        require(p, index < MAX_ARGUMENTS, "so many parameters");
        list = JOIN(p, list, index ? expect(p, ",").text : "");
        list = JOIN(p, list, p->next.gap);
        while (is(p, "const") || is(p, "in"))
            take(p);
        const char *type = take_type(p).text, *before, *after,
                   *own = declarator(p, &type, &before, &after).text;
        list = JOIN(p, list, before, declare(p, own, type, PARAMETER)->spelling, after);
        declared->floats |= (unsigned)same(type, "float") << index;
    }
    const char *type = type_spelling(p, result),
               *head = JOIN(p, declared->spelling, "(", list, whole(p, take(p)));
    head = p->wgsl ? JOIN(p, "fn ", head, " -> ", type) : JOIN(p, type, " ", head);
    if (is(p, ";")) {
        PUT(p, p->wgsl ? "/* " : "", head, take(p).gap, p->wgsl ? " */" : ";");
    } else {
        PUT(p, head);
        const size_t start = p->out.size;
        p->copies = "";
        is(p, "{") ? statement(p) : refuse_next(p);
        if (*p->copies && !p->out.failed) { /* only an inner block may hide a parameter */
            const char *block = JOIN(p, p->out.data + start);
            p->out.size = start;
            PUT(p, " { {", p->copies, block, " } }");
        }
    }
    p->count = count;
}

static void structure(parser *p) {
    const char *name = take_name(p).text;
    PUT(p, "struct ", declare(p, name, name, STRUCT)->spelling);
    for (copy(p, "{"); !is(p, "}"); expect(p, ";")) {
        PUT(p, p->next.gap);
        const char *type = take_type(p).text, *before, *after,
                   *member = declarator(p, &type, &before, &after).text;
        declare(p, JOIN(p, name, ".", member), type, MEMBER);
        PUT(p, before, member_spelling(p, member), after, p->wgsl ? "," : ";");
    }
    copy(p, "}");
    PUT(p, expect(p, ";").gap, p->wgsl ? "" : ";");
}

/* HLSL keeps our guards and pragmas. A macro for a number, or a bracket, becomes a constant. */
static void directive(parser *p) {
    const char *line = pooled(p, p->at, strcspn(p->at, "\n"), true);
    if (!p->wgsl && (strstr(line, "_INCLUDED") || same(line, "endif") ||
                     ltc_starts_with(line, "pragma warning"))) {
        PUT(p, "#", line);
        p->at += strlen(line);
        take(p);
        return;
    }
    take(p);
    expect(p, "define");
    const char *name = take_name(p).text;
    require(p, *p->next.gap && !strchr(p->next.gap, '\n'), "a macro that is not a constant");
    const piece value = unary(p);
    require(p, !strchr(value.text, '\n') && (strchr(p->next.gap, '\n') || is(p, "")),
            "a macro without brackets");
    const char *own = declare(p, name, value.type, GLOBAL)->spelling,
               *type = spelled(p, value.type);
    PUT(p, p->wgsl ? JOIN(p, "const ", own, ": ", type) : JOIN(p, "static const ", type, " ", own),
        " = ", value.text, ";");
}

static void declaration(parser *p) {
    if (is(p, "#")) {
        directive(p);
    } else if (is(p, "precision")) {
        take(p), take_type(p), expect(p, ";");
    } else if (is(p, "struct")) {
        take(p);
        structure(p);
    } else {
        const bool constant = is(p, "const") && take(p).text;
        const char *type = take_type(p).text;
        if (p->at[strspn(p->at, " \t\r\n")] == '(') {
            function(p, type);
        } else {
            variables(p, type, GLOBAL, constant);
            copy(p, ";");
        }
    }
}

static bool parse(parser *p) {
    if (setjmp(p->refused))
        return false;
    for (take(p); PUT(p, p->next.gap), !is(p, "");)
        declaration(p);
    return true;
}

ltcfit_status ltc_rewrite(const char *source, bool wgsl, ltc_text *out, ltcfit_error *error) {
    const size_t capacity = (strlen(source) + 1024) * POOL_PER_BYTE;
    parser *p = malloc(sizeof *p + capacity);
    if (!p)
        return LTC_OUT_OF_MEMORY(error);
    *p = (parser){source, source, source, .wgsl = wgsl, .error = error, .capacity = capacity};
    const bool parsed = parse(p);
    *out = p->out;
    free(p);
    return parsed ? LTCFIT_OK : LTCFIT_BAD_CALL;
}
