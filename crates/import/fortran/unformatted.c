/* Unformatted READ and WRITE. A sequential record has its length in four bytes
 * on both sides, so that BACKSPACE can step over it. */
#include "runtime.h"

enum { MARKER_SIZE = sizeof(int) };

integer s_wsue(const cilist *control) {
    return rt_begin_external(control, (Transfer){.writing = true, .unformatted = true});
}

integer e_wsue(void) {
    rt_unit_write(rt_io.unit, &rt_io.record.size, MARKER_SIZE);
    rt_unit_write(rt_io.unit, rt_io.record.bytes, rt_io.record.size);
    rt_unit_write(rt_io.unit, &rt_io.record.size, MARKER_SIZE);
    return rt_finish();
}

integer s_rsue(const cilist *control) {
    if (rt_begin_external(control, (Transfer){.unformatted = true}))
        return rt_io.status;
    Unit *unit = rt_io.unit;
    int rest = rt_file_size(unit->file) - unit->offset, length = -1, closing_length = -1;
    if (rest <= 0)
        return rt_fail_at_end();
    int start = unit->offset + MARKER_SIZE;
    rt_file_read(unit->file, unit->offset, &length, MARKER_SIZE);
    if (length >= 0 && length <= rest - 2 * MARKER_SIZE)
        rt_file_read(unit->file, start + length, &closing_length, MARKER_SIZE);
    if (length < 0 || closing_length != length)
        return rt_fail(IO_NOT_UNFORMATTED, "not an unformatted file with 4-byte record lengths");
    rt_reserve(&rt_io.record, length);
    rt_io.record.size = rt_file_read(unit->file, start, rt_io.record.bytes, length);
    unit->offset += length + 2 * MARKER_SIZE;
    return IO_OK;
}

integer e_rsue(void) { return rt_finish(); }

integer s_wdue(const cilist *control) {
    Transfer transfer = {.writing = true, .unformatted = true, .direct = true};
    return rt_begin_external(control, transfer);
}

integer e_wdue(void) {
    rt_write_record(false);
    return rt_finish();
}

integer s_rdue(const cilist *control) {
    return rt_begin_external(control, (Transfer){.unformatted = true, .direct = true});
}

integer e_rdue(void) { return rt_finish(); }

integer do_uio(const integer *count, char *items, ftnlen size) {
    int bytes = *count * size;
    if (rt_io.writing) {
        rt_put(items, bytes);
    } else if (bytes > rt_io.record.size - rt_io.column) {
        rt_fail(IO_OFF_RECORD, "the list is longer than the unformatted record");
    } else if (bytes > 0) {
        memcpy(items, rt_io.record.bytes + rt_io.column, bytes);
        rt_io.column += bytes;
    }
    return rt_io.status;
}
