/* List-directed READ. */
#include "runtime.h"

enum { END_OF_RECORD = -1 };

typedef enum { VALUE_NULL, VALUE_PLAIN, VALUE_QUOTED, VALUE_PAIR } ValueKind;

/* The latest value stays as text, since `r*c` may feed items of several types. */
static struct {
    ValueKind kind;
    Buffer text, imaginary;
    int uses_left;
    bool comma_pending; /* the next comma only ends the latest value */
    bool saw_slash;
} value;

static int peek(void) {
    if (rt_io.column >= rt_io.record.size)
        return END_OF_RECORD;
    return (unsigned char)rt_io.record.bytes[rt_io.column];
}

static bool accept(int c) {
    bool found = peek() == c;
    rt_io.column += found;
    return found;
}

static bool at_separator(void) {
    int c = peek();
    return c == END_OF_RECORD || c == ',' || c == '/' || isspace(c);
}

/* The end of a record counts as a blank. */
static void skip_blanks(void) {
    while (!rt_io.status) {
        if (peek() == END_OF_RECORD)
            rt_read_record();
        else if (isspace(peek()))
            rt_io.column++;
        else
            return;
    }
}

static void scan_plain(Buffer *text, bool in_pair) {
    for (; !at_separator() && !(in_pair && peek() == ')'); rt_io.column++)
        rt_append(text, peek());
}

static void scan_quoted(int quote) {
    while (!rt_io.status) {
        int c = peek();
        rt_io.column++;
        if (c == END_OF_RECORD)
            rt_read_record();
        else if (c != quote || accept(quote))
            rt_append(&value.text, c);
        else
            return;
    }
}

static void scan_part(Buffer *text, int terminator) {
    skip_blanks();
    scan_plain(text, true);
    skip_blanks();
    if (text->size == 0 || !accept(terminator))
        rt_fail(IO_BAD_LIST, "a complex value must have the form (real,imaginary)");
}

/* Takes `r*` if it comes next. */
static int scan_repeat(void) {
    const char *start = rt_string(&rt_io.record) + rt_io.column;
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

static ValueKind scan_constant(Type type) {
    int first = peek();
    if (at_separator())
        return VALUE_NULL;
    if (accept('\'') || accept('"')) {
        scan_quoted(first);
        return VALUE_QUOTED;
    }
    if (is_complex(type) && accept('(')) {
        scan_part(&value.text, ',');
        scan_part(&value.imaginary, ')');
        return VALUE_PAIR;
    }
    scan_plain(&value.text, false);
    return VALUE_PLAIN;
}

static void scan_value(Type type) {
    skip_blanks();
    if (value.comma_pending && accept(','))
        skip_blanks();
    if (rt_io.status)
        return;
    value.comma_pending = true;
    value.saw_slash = peek() == '/';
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
    } else if (type == TYPE_LOGICAL || type == TYPE_LOGICAL1 || type == TYPE_LOGICAL2) {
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

static Status start(Status begun) {
    value.uses_left = 0;
    value.comma_pending = value.saw_slash = false;
    return begun;
}

integer s_rsle(const cilist *control) { return start(rt_begin_external(control, false, false)); }
integer s_rsli(const icilist *control) { return start(rt_begin_internal(control, false)); }
integer e_rsle(void) { return rt_finish(); }
integer e_rsli(void) { return rt_finish(); }
