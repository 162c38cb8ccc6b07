/* Formatted READ and WRITE: walks the format in step with the I/O list. */
#include "runtime.h"

enum { MAX_DEPTH = 32, QUOTED_FORMAT_LIMIT = 60 };

typedef struct {
    const char *body;
    int passes_left;
} Group;

typedef struct {
    const char *text, *cursor;
    const char *reversion; /* where to resume if the list outlasts the format */
    Group groups[MAX_DEPTH];
    int depth;
    Edit edit; /* the current data descriptor; `repeat` counts its remaining uses */
    Modes modes;
    bool took_item; /* since the last reversion */
    bool no_newline;
} Control;

static Control format;

/* A format in a variable has no terminator, so only what was parsed is quoted. */
static void fail(const char *cause) {
    int parsed = format.cursor - format.text, shown = min(parsed, QUOTED_FORMAT_LIMIT);
    char excerpt[QUOTED_FORMAT_LIMIT];
    for (int i = 0; i < shown; i++) {
        char c = format.cursor[i - shown];
        excerpt[i] = iscntrl((unsigned char)c) ? '\'' : c;
    }
    rt_fail(IO_BAD_FORMAT, "%s, at the end of \"%.*s\"", cause, shown, excerpt);
}

static void next_record(void) {
    if (rt_io.writing)
        rt_write_record(true);
    else
        rt_read_record();
}

static void open_group(int repeat, const char *start) {
    if (format.depth == MAX_DEPTH) {
        fail("format nested too deeply");
        return;
    }
    if (format.depth == 0)
        format.reversion = start;
    format.groups[format.depth++] = (Group){format.cursor, repeat};
}

static void close_group(void) {
    Group *group = &format.groups[format.depth - 1];
    if (--group->passes_left > 0)
        format.cursor = group->body;
    else
        format.depth--;
}

static void revert(void) {
    if (!format.took_item)
        fail("format has no descriptor for the list item");
    format.took_item = false;
    format.cursor = format.reversion;
    next_record();
}

/* On input a string is skipped, as old programs use one to pass over a label. */
static void transfer_string(const Edit *edit) {
    for (int i = 0; i < edit->width; i++) {
        if (rt_io.writing)
            rt_put(edit->text + i, 1);
        else
            rt_io.column++;
        if (edit->kind == EDIT_QUOTED && edit->text[i] == edit->text[-1])
            i++; /* a doubled quote */
    }
}

static void apply_control(const Edit *edit, const char *start) {
    switch (edit->kind) {
    case EDIT_OPEN: open_group(edit->repeat, start); break;
    case EDIT_CLOSE: format.depth > 0 ? close_group() : revert(); break;
    case EDIT_QUOTED:
    case EDIT_HOLLERITH: transfer_string(edit); break;
    case EDIT_SLASH:
        for (int i = 0; i < edit->repeat; i++)
            next_record();
        break;
    case EDIT_COLON: break;
    case EDIT_DOLLAR: format.no_newline = true; break;
    case EDIT_TAB: rt_io.column = max(edit->width - 1, 0); break;
    case EDIT_MOVE: rt_io.column = max(rt_io.column + edit->width, 0); break;
    case EDIT_SCALE: format.modes.scale = edit->width; break;
    case EDIT_PLUS: format.modes.plus = true; break;
    case EDIT_NO_PLUS: format.modes.plus = false; break;
    case EDIT_BLANK_NULL: format.modes.blank_is_zero = false; break;
    case EDIT_BLANK_ZERO: format.modes.blank_is_zero = true; break;
    default: fail("invalid format");
    }
}

/* Runs up to the next data descriptor. With no item waiting, a colon and the
 * end of the format stop it too. */
static void advance(bool item_waiting) {
    while (!rt_io.status && format.edit.repeat == 0) {
        const char *start = format.cursor;
        Edit edit = rt_parse_edit(&format.cursor);
        bool at_end = edit.kind == EDIT_CLOSE && format.depth == 0;
        if (!item_waiting && (at_end || edit.kind == EDIT_COLON))
            return;
        if (edit.kind >= EDIT_INTEGER)
            format.edit = edit;
        else
            apply_control(&edit, start);
    }
}

static Status start(const char *text) {
    format = (Control){.text = text, .cursor = text};
    format.modes.blank_is_zero = rt_io.unit && rt_io.unit->blank_is_zero;
    if (rt_parse_edit(&format.cursor).kind != EDIT_OPEN)
        fail("format does not start with '('");
    format.reversion = format.cursor;
    return rt_io.status;
}

static Status start_external(const cilist *control, bool writing, bool direct) {
    rt_begin_external(control, (Transfer){.writing = writing, .direct = direct});
    return start(control->cifmt);
}

static Status start_internal(const icilist *control, bool writing) {
    rt_begin_internal(control, writing);
    return start(control->icifmt);
}

static Status finish(void) {
    advance(false);
    if (rt_io.writing)
        rt_write_record(!format.no_newline);
    return rt_finish();
}

integer do_fio(const integer *count, char *items, ftnlen size) {
    for (int i = 0; i < *count; i++) {
        advance(true);
        if (rt_io.status)
            break;
        Item item = {items + i * size, size};
        (rt_io.writing ? rt_edit_write : rt_edit_read)(&format.edit, format.modes, item);
        format.edit.repeat--;
        format.took_item = true;
    }
    return rt_io.status;
}

integer s_rsfe(const cilist *control) { return start_external(control, false, false); }
integer s_wsfe(const cilist *control) { return start_external(control, true, false); }
integer s_rdfe(const cilist *control) { return start_external(control, false, true); }
integer s_wdfe(const cilist *control) { return start_external(control, true, true); }
integer s_rsfi(const icilist *control) { return start_internal(control, false); }
integer s_wsfi(const icilist *control) { return start_internal(control, true); }
integer e_rsfe(void) { return finish(); }
integer e_wsfe(void) { return finish(); }
integer e_rdfe(void) { return finish(); }
integer e_wdfe(void) { return finish(); }
integer e_rsfi(void) { return finish(); }
integer e_wsfi(void) { return finish(); }
