/* List-directed READ. */
#include "runtime.h"

typedef enum { VALUE_NULL, VALUE_PLAIN, VALUE_QUOTED, VALUE_PAIR } ValueKind;

/* The latest value stays as text, since `r*c` may feed items of several types. */
static struct {
    ValueKind kind;
    Buffer text, imaginary;
    long uses_left;
    bool comma_pending; /* the next comma only ends the latest value */
    bool saw_slash;
} value;

static bool at_separator(void) {
    int c = rt_peek();
    if (rt_io.is_namelist && (c == '!' || c == '$' || c == '&'))
        return true;
    return c == END_OF_RECORD || c == ',' || c == '/' || isspace(c);
}

static void scan_plain(Buffer *text, bool in_pair) {
    for (; !at_separator() && !(in_pair && rt_peek() == ')'); rt_io.column++)
        rt_append(text, rt_peek());
}

static void scan_quoted(int quote) {
    while (!rt_io.status) {
        int c = rt_peek();
        rt_io.column++;
        if (c == END_OF_RECORD)
            rt_read_record();
        else if (c != quote || rt_accept(quote))
            rt_append(&value.text, c);
        else
            return;
    }
}

static void scan_part(Buffer *text, int terminator) {
    rt_skip_blanks();
    scan_plain(text, true);
    rt_skip_blanks();
    if (text->size == 0 || !rt_accept(terminator))
        rt_fail(IO_BAD_LIST, "a complex value must have the form (real,imaginary)");
}

/* Takes `r*` if it comes next. */
static long scan_repeat(void) {
    const char *start = rt_rest_of_record();
    int length = strspn(start, "0123456789");
    if (length == 0 || start[length] != '*')
        return 1;
    rt_io.column += length + 1;
    long repeat = strtol(start, NULL, 10);
    if (repeat == 0)
        rt_fail(IO_BAD_LIST, "a repeat count of zero");
    return repeat;
}

static bool is_complex(Type type) { return type == TYPE_COMPLEX || type == TYPE_DOUBLE_COMPLEX; }

bool rt_is_logical(Type type) {
    return type == TYPE_LOGICAL || type == TYPE_LOGICAL1 || type == TYPE_LOGICAL2;
}

static ValueKind scan_constant(Type type) {
    int first = rt_peek();
    if (at_separator())
        return VALUE_NULL;
    if (rt_accept('\'') || rt_accept('"')) {
        scan_quoted(first);
        return VALUE_QUOTED;
    }
    if (is_complex(type) && rt_accept('(')) {
        scan_part(&value.text, ',');
        scan_part(&value.imaginary, ')');
        return VALUE_PAIR;
    }
    scan_plain(&value.text, false);
    return VALUE_PLAIN;
}

void rt_list_skip_separator(void) {
    rt_skip_blanks();
    if (value.comma_pending && rt_accept(','))
        rt_skip_blanks();
    value.comma_pending = false;
}

static void scan_value(Type type) {
    rt_list_skip_separator();
    if (rt_io.status)
        return;
    value.comma_pending = true;
    value.saw_slash = rt_peek() == '/';
    value.text.size = value.imaginary.size = 0;
    value.uses_left = scan_repeat();
    value.kind = scan_constant(type);
}

/* Unlike a formatted field, a value in a list needs a digit. */
static void assign_real(Item item, const char *text) {
    if (isdigit((unsigned char)text[strspn(text, "+-.")]))
        rt_parse_real(item, text, 0, 0, IO_BAD_LIST);
    else
        rt_fail(IO_BAD_LIST, "'%s' is not a number", text);
}

static void assign(Type type, Item item) {
    const char *text = rt_string(&value.text);
    if (type == TYPE_CHARACTER && value.kind != VALUE_PAIR) {
        s_copy(item.at, text, item.size, value.text.size);
    } else if (value.kind != (is_complex(type) ? VALUE_PAIR : VALUE_PLAIN)) {
        rt_fail(IO_BAD_LIST, "'%s' has the wrong type for its item", text);
    } else if (is_complex(type)) {
        int half = item.size / 2;
        assign_real((Item){item.at, half}, text);
        assign_real((Item){item.at + half, half}, rt_string(&value.imaginary));
    } else if (type == TYPE_REAL || type == TYPE_DOUBLE) {
        assign_real(item, text);
    } else if (rt_is_logical(type)) {
        rt_parse_logical(item, text, IO_BAD_LIST);
    } else {
        rt_parse_integer(item, text, 10, IO_BAD_LIST);
    }
}

void rt_list_read(Type type, Item item) {
    if (value.saw_slash)
        return;
    if (value.uses_left == 0)
        scan_value(type);
    value.uses_left--;
    if (!rt_io.status && value.kind != VALUE_NULL)
        assign(type, item);
}

bool rt_list_repeats(void) { return value.uses_left > 0; }

void rt_list_start(void) {
    value.uses_left = 0;
    value.comma_pending = value.saw_slash = false;
}

static Status start(Status begun) {
    rt_list_start();
    return begun;
}

integer s_rsle(const cilist *control) { return start(rt_begin_external(control, (Transfer){0})); }
integer s_rsli(const icilist *control) { return start(rt_begin_internal(control, false)); }
integer e_rsle(void) { return rt_finish(); }
integer e_rsli(void) { return rt_finish(); }
