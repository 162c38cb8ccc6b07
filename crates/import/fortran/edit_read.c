/* Data edit descriptors on input. A short record reads as if padded. */
#include "runtime.h"

/* The next field without its blanks. A comma ends it early, as in most
 * compilers of the time. */
static const char *take_field(int width, bool blank_is_zero) {
    static Buffer field;
    field.size = 0;
    int end = rt_io.column + width;
    while (rt_io.column < min(end, rt_io.record.size)) {
        char c = rt_io.record.bytes[rt_io.column++];
        if (c == ',')
            return rt_string(&field);
        if (c != ' ' && c != '\t')
            rt_append(&field, c);
        else if (blank_is_zero && field.size > 0)
            rt_append(&field, '0');
    }
    rt_io.column = end;
    return rt_string(&field);
}

/* A field wider than the item gives its rightmost characters. */
static void read_characters(int width, Item item) {
    int size = rt_io.record.size, end = rt_io.column + width;
    int from = min(max(rt_io.column, end - item.size), size);
    s_copy(item.at, rt_string(&rt_io.record) + from, item.size, min(end, size) - from);
    rt_io.column = end;
}

void rt_edit_read(const Edit *edit, Modes modes, Item item) {
    if (edit->kind == EDIT_CHARACTER) {
        read_characters(edit->width == ABSENT ? item.size : edit->width, item);
        return;
    }
    const char *field = take_field(edit->width, modes.blank_is_zero);
    if (edit->kind == EDIT_INTEGER)
        rt_parse_integer(item, field, edit->base, IO_BAD_NUMBER);
    else if (edit->kind == EDIT_LOGICAL)
        rt_parse_logical(item, field, IO_BAD_LOGICAL);
    else
        rt_parse_real(item, field, edit->digits, modes.scale, IO_BAD_NUMBER);
}
