/* List-directed WRITE. The standard leaves the layout open. This one is
 * libf2c's, so that output can be compared with that of a native f2c build. */
#include "runtime.h"

enum { LINE_WIDTH = 80, NUMBER_SIZE = 32, SIGNIFICANT_DIGITS = 9 };

static int line_width(void) { return rt_io.internal ? rt_io.internal->icirlen : LINE_WIDTH; }

void rt_list_make_room(int length) {
    if (rt_io.column > 0 && rt_io.column + length >= line_width())
        rt_write_record(true);
}

static void put_whole(const char *text) {
    int length = strlen(text);
    rt_list_make_room(length);
    rt_put(text, length);
}

/* A string gets no separator, and stays whole however long it is. */
static void put_string(Item item) {
    rt_list_make_room(item.size);
    if (rt_io.column == 0)
        rt_put(" ", 1);
    rt_put(item.at, item.size);
}

/* Drops the zeros that end the fraction, but keeps the point. */
static void trim_fraction(char *text) {
    char *end = text + strcspn(text, "E"), *kept = end;
    while (kept[-1] == '0')
        kept--;
    memmove(kept, end, strlen(end) + 1);
}

static void format_magnitude(char *text, double x) {
    if (!isfinite(x)) {
        strcpy(text, isnan(x) ? "NAN." : "INF");
        return;
    }
    sprintf(text, "%#.*G", SIGNIFICANT_DIGITS, x);
    trim_fraction(text);
    if (x != 0 && text[0] == '0')
        memmove(text, text + 1, strlen(text));
}

/* Writes the number after a minus or a blank, and returns it without the blank. */
static const char *format_real(char *text, Item item) {
    double x = rt_get_real(item);
    text[0] = x < 0 ? '-' : ' ';
    format_magnitude(text + 1, fabs(x));
    return text + !(x < 0);
}

static void put_real(Item item) {
    char text[NUMBER_SIZE] = " ";
    format_real(text + 1, item);
    put_whole(text);
}

static void put_complex(Item item) {
    char first[NUMBER_SIZE], second[NUMBER_SIZE], text[2 * NUMBER_SIZE + sizeof " (,)"];
    int half = item.size / 2;
    sprintf(text, " (%s,%s)", format_real(first, (Item){item.at, half}),
            format_real(second, (Item){item.at + half, half}));
    put_whole(text);
}

static void put_integer(Item item) {
    char text[NUMBER_SIZE];
    int length = sprintf(text, " %lld", rt_get_integer(item));
    /* libf2c's layout counts only the digits, but an internal file has no room for the sign. */
    rt_list_make_room(length - strspn(text, rt_io.internal ? " " : " -"));
    rt_put(text, length);
}

void rt_list_write(Type type, Item item) {
    switch (type) {
    case TYPE_BYTE:
    case TYPE_SHORT:
    case TYPE_INTEGER:
    case TYPE_INTEGER8: put_integer(item); break;
    case TYPE_REAL:
    case TYPE_DOUBLE: put_real(item); break;
    case TYPE_COMPLEX:
    case TYPE_DOUBLE_COMPLEX: put_complex(item); break;
    case TYPE_LOGICAL1:
    case TYPE_LOGICAL2:
    case TYPE_LOGICAL: put_whole(rt_get_integer(item) ? " T" : " F"); break;
    case TYPE_CHARACTER: put_string(item); break;
    }
}

/* f2c calls this for the items of list-directed READ as well. */
integer do_lio(const integer *type, const integer *count, char *items, ftnlen size) {
    for (int i = 0; i < *count && !rt_io.status; i++)
        (rt_io.writing ? rt_list_write : rt_list_read)(*type, (Item){items + i * size, size});
    return rt_io.status;
}

integer s_wsle(const cilist *control) {
    return rt_begin_external(control, (Transfer){.writing = true});
}

integer s_wsli(const icilist *control) { return rt_begin_internal(control, true); }

integer e_wsle(void) {
    rt_write_record(true);
    return rt_finish();
}

integer e_wsli(void) { return e_wsle(); }
