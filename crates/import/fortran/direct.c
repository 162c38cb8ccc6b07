/* Direct access. Every record has RECL bytes, and nothing stands between two of them. */
#include "runtime.h"

#include <limits.h>

/* Fails unless an offset can reach the end of that record. */
static Status check_number(longint number) {
    if (number < 1 || number > INT_MAX / rt_io.unit->record_length)
        return rt_fail(IO_BAD_RECORD, "record %lld lies outside any file", number);
    return IO_OK;
}

static longint next_number(void) { return rt_io.unit->offset / rt_io.unit->record_length + 1LL; }

void rt_seek_record(int number) {
    if (!check_number(number))
        rt_io.unit->offset = (number - 1) * rt_io.unit->record_length;
}

void rt_read_direct_record(void) {
    Unit *unit = rt_io.unit;
    Buffer *record = &rt_io.record;
    if (check_number(next_number()))
        return;
    rt_reserve(record, unit->record_length);
    record->size = rt_file_read(unit->file, unit->offset, record->bytes, unit->record_length);
    if (record->size == 0)
        rt_fail(IO_BAD_RECORD, "record %lld lies past the end of the file", next_number());
    else
        unit->offset += unit->record_length;
}

void rt_write_direct_record(void) {
    Unit *unit = rt_io.unit;
    Buffer *record = &rt_io.record;
    int length = unit->record_length;
    if (record->size > length)
        rt_fail(IO_OFF_RECORD, "%d bytes do not fit in RECL=%d, which counts bytes", record->size,
                length);
    if (rt_io.status || check_number(next_number()))
        return;
    rt_reserve(record, length);
    memset(record->bytes + record->size, unit->unformatted ? 0 : ' ', length - record->size);
    rt_file_write(unit->file, unit->offset, record->bytes, length);
    unit->offset += length;
}
