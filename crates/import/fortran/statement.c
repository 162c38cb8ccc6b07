/* The I/O statement in progress: its failures and its formatted records.
 *
 * f2c turns READ and WRITE into a call that begins the statement, one for each
 * list item and one that ends it. It skips the rest once one returns non-zero. */
#include "runtime.h"

#include <stdarg.h>

Statement rt_io;

void rt_begin(int unit_number, bool handles_error) {
    if (rt_io.transferring && !rt_io.status)
        rt_die("I/O by a function in the list of another I/O statement is not supported");
    rt_io = (Statement){
        .handles_error = handles_error,
        .unit_number = unit_number,
        .record = {.bytes = rt_io.record.bytes, .capacity = rt_io.record.capacity},
    };
}

static void begin_transfer(int unit_number, bool handles_error, bool handles_end, bool writing) {
    rt_begin(unit_number, handles_error);
    rt_io.transferring = true;
    rt_io.handles_end = handles_end;
    rt_io.writing = writing;
}

Status rt_begin_external(const cilist *control, Transfer transfer) {
    begin_transfer(control->ciunit, control->cierr, control->ciend, transfer.writing);
    rt_io.unit = rt_unit_for(control->ciunit, transfer);
    if (rt_io.unit && transfer.direct)
        rt_seek_record(control->cirec);
    if (!transfer.writing && (transfer.direct || !transfer.unformatted))
        rt_read_record();
    return rt_io.status;
}

Status rt_begin_internal(const icilist *control, bool writing) {
    begin_transfer(0, control->icierr, control->iciend, writing);
    rt_io.internal = control;
    if (!writing)
        rt_read_record();
    return rt_io.status;
}

Status rt_finish(void) {
    rt_io.transferring = false;
    return rt_io.status;
}

Status rt_fail(Status status, const char *format, ...) {
    if (rt_io.status)
        return rt_io.status;
    if (status == IO_END ? rt_io.handles_end : rt_io.handles_error)
        return rt_io.status = status;
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (rt_io.internal)
        rt_die("internal file: %s", cause);
    rt_die("unit %d: %s", rt_io.unit_number, cause);
}

Status rt_fail_at_end(void) {
    if (!rt_io.unit)
        return rt_fail(IO_END, "end of file");
    const File *file = rt_io.unit->file;
    rt_io.unit->after_endfile = true;
    if (!file->name)
        return rt_fail(IO_END, "end of file");
    return rt_fail(IO_END, "end of file: '%s' has no more records", file->name);
}

/* Null when the internal file has no more records. */
static char *next_internal_record(void) {
    const icilist *file = rt_io.internal;
    if (rt_io.internal_records >= file->icirnum)
        return NULL;
    return file->iciunit + file->icirlen * rt_io.internal_records++;
}

static bool read_line(Unit *unit) {
    Buffer *record = &rt_io.record;
    const char *newline = NULL;
    for (int count = LINE_CHUNK; count == LINE_CHUNK && !newline;) {
        rt_reserve(record, record->size + LINE_CHUNK);
        char *chunk = record->bytes + record->size;
        count = rt_file_read(unit->file, unit->offset + record->size, chunk, LINE_CHUNK);
        newline = memchr(chunk, '\n', count);
        record->size += newline ? newline - chunk : count;
    }
    int consumed = record->size + (newline != NULL);
    unit->offset += consumed;
    if (record->size > 0 && record->bytes[record->size - 1] == '\r')
        record->size--;
    return consumed > 0;
}

static bool read_internal_record(void) {
    const char *record = next_internal_record();
    if (record)
        rt_store(&rt_io.record, 0, record, rt_io.internal->icirlen);
    return record != NULL;
}

void rt_read_record(void) {
    rt_io.column = rt_io.record.size = 0;
    if (rt_io.status)
        return;
    if (rt_io.unit && rt_io.unit->record_length)
        rt_read_direct_record();
    else if (!(rt_io.internal ? read_internal_record() : read_line(rt_io.unit)))
        rt_fail_at_end();
}

static void write_internal_record(void) {
    char *record = next_internal_record();
    int length = rt_io.internal->icirlen;
    if (record)
        s_copy(record, rt_string(&rt_io.record), length, rt_io.record.size);
    if (!record || rt_io.record.size > length)
        rt_fail(IO_OFF_RECORD, "the output does not fit");
}

void rt_write_record(bool newline) {
    if (rt_io.status)
        return;
    if (rt_io.internal) {
        write_internal_record();
    } else if (rt_io.unit->record_length) {
        rt_write_direct_record();
    } else {
        if (newline)
            rt_append(&rt_io.record, '\n');
        rt_unit_write(rt_io.unit, rt_string(&rt_io.record), rt_io.record.size);
    }
    rt_io.column = rt_io.record.size = 0;
}

void rt_put(const char *text, int count) {
    rt_store(&rt_io.record, rt_io.column, text, count);
    rt_io.column += max(count, 0);
}

void rt_put_repeated(char c, int count) {
    for (int i = 0; i < count; i++)
        rt_put(&c, 1);
}
