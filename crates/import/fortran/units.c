/* Units and files: OPEN, CLOSE, REWIND, BACKSPACE and ENDFILE.
 *
 * The host refuses all writing, so every file lives in memory. A host file is
 * copied in when it is first named, and the copy stands for it from then on. */
#include "runtime.h"

enum { UNIT_STDERR = 0, UNIT_STDIN = 5, UNIT_STDOUT = 6 };

static File *named_files;
static Unit *units;

static void load(File *file, FILE *stream) {
    char chunk[BUFSIZ];
    for (int count; (count = fread(chunk, 1, sizeof chunk, stream)) > 0;)
        rt_store(&file->data, file->data.size, chunk, count);
    if (ferror(stream))
        rt_die("unit %d: cannot read '%s'", rt_io.unit_number, file->name ? file->name : "stdin");
}

static File *new_file(void) {
    File *file = rt_reallocate(NULL, sizeof *file);
    *file = (File){0};
    return file;
}

static File *named_file(const char *name, int length) {
    for (File *file = named_files; file; file = file->next)
        if (strncmp(file->name, name, length) == 0 && !file->name[length])
            return file;
    File *file = new_file();
    Buffer copy = {0};
    rt_store(&copy, 0, name, length);
    file->name = rt_string(&copy);
    file->next = named_files;
    named_files = file;
    FILE *stream = fopen(file->name, "r");
    if (stream) {
        file->exists = true;
        load(file, stream);
        fclose(stream);
    }
    return file;
}

static File *default_file(int number) {
    char name[sizeof "fort.-2147483648"];
    return named_file(name, snprintf(name, sizeof name, "fort.%d", number));
}

static void delete_file(File *file) {
    free(file->data.bytes);
    file->data = (Buffer){0};
    file->exists = false;
}

static void connect_standard_stream(Unit *unit) {
    unit->source = unit->number == UNIT_STDIN ? stdin : NULL;
    unit->sink = unit->number == UNIT_STDOUT ? stdout : unit->number == UNIT_STDERR ? stderr : NULL;
    if (unit->source || unit->sink) {
        unit->file = new_file();
        unit->file->exists = true;
    }
}

/* The unit, whose `file` is null if it is not connected. */
static Unit *find_unit(int number) {
    if (number < 0) {
        rt_fail(IO_BAD_UNIT, "a unit number cannot be negative");
        return NULL;
    }
    for (Unit *unit = units; unit; unit = unit->next)
        if (unit->number == number)
            return unit;
    Unit *unit = rt_reallocate(NULL, sizeof *unit);
    *unit = (Unit){.next = units, .number = number};
    connect_standard_stream(unit);
    return units = unit;
}

static void disconnect(Unit *unit) {
    if (unit->file && !unit->file->name) {
        delete_file(unit->file);
        free(unit->file);
    }
    *unit = (Unit){.next = unit->next, .number = unit->number};
}

static Status prepare_to_read(Unit *unit) {
    if (unit->sink)
        return rt_fail(IO_CANNOT_READ, "cannot read from an output stream");
    if (unit->source)
        load(unit->file, unit->source);
    unit->source = NULL;
    /* Another unit may have cut the same file short. */
    unit->offset = min(unit->offset, unit->file->data.size);
    return IO_OK;
}

Unit *rt_unit_for(int number, bool writing, bool unformatted) {
    Unit *unit = find_unit(number);
    if (!unit)
        return NULL;
    if (!unit->file)
        unit->file = default_file(number);
    if (unformatted && unit->sink)
        rt_fail(IO_NOT_UNFORMATTED, "unformatted transfer on a standard stream");
    else if (writing && unit->source)
        rt_fail(IO_CANNOT_WRITE, "cannot write to standard input");
    else if (unit->offset > 0 && unit->unformatted != unformatted)
        rt_fail(unformatted ? IO_NOT_UNFORMATTED : IO_NOT_FORMATTED,
                "formatted and unformatted records in one file");
    else if (!writing)
        prepare_to_read(unit);
    if (rt_io.status)
        return NULL;
    unit->unformatted = unformatted;
    return unit;
}

/* What is written to a sequential file becomes its end. */
static void truncate_here(Unit *unit) {
    File *file = unit->file;
    file->exists = true;
    file->data.size = unit->offset = min(unit->offset, file->data.size);
}

void rt_unit_write(Unit *unit, const void *bytes, int count) {
    if (unit->sink) {
        /* Flushed at once, so that a trap loses no output. */
        if (fwrite(bytes, 1, count, unit->sink) != (size_t)count || fflush(unit->sink) != 0)
            rt_fail(IO_CANNOT_WRITE, "the host refused the output");
        return;
    }
    truncate_here(unit);
    rt_store(&unit->file->data, unit->offset, bytes, count);
    unit->offset += count;
    unit->after_endfile = false;
}

/* f2c passes specifiers without lengths, so only a first letter is safe to read. */
static bool specifies(const char *specifier, char letter) {
    return specifier && toupper((unsigned char)*specifier) == letter;
}

/* The file that an OPEN means, or null after a failure. */
static File *file_to_open(const olist *open, const Unit *unit) {
    if (specifies(open->osta, 'S'))
        return new_file();
    int length = open->ofnm ? rt_trimmed_length(open->ofnm, open->ofnmlen) : 0;
    File *file = length       ? named_file(open->ofnm, length)
                 : unit->file ? unit->file
                              : default_file(unit->number);
    if (file == unit->file && file->exists)
        return file;
    if (specifies(open->osta, 'O') && !file->exists)
        rt_fail(IO_NO_FILE, "cannot open '%s': no such file", file->name ? file->name : "");
    else if (specifies(open->osta, 'N') && file->exists)
        rt_fail(IO_FILE_EXISTS, "cannot open '%s' as NEW: it exists", file->name);
    else if (specifies(open->osta, 'R'))
        delete_file(file);
    return rt_io.status ? NULL : file;
}

integer f_open(const olist *open) {
    rt_begin(open->ounit, open->oerr);
    if (specifies(open->oacc, 'D'))
        rt_die("unit %d: direct access is not supported", open->ounit);
    Unit *unit = find_unit(open->ounit);
    if (!unit)
        return rt_io.status;
    /* Results that went to a file in memory would never be seen. */
    if (unit->sink)
        return IO_OK;
    File *file = file_to_open(open, unit);
    if (!file)
        return rt_io.status;
    if (file != unit->file) {
        disconnect(unit);
        unit->file = file;
        unit->unformatted = specifies(open->ofm, 'U');
        unit->offset = specifies(open->oacc, 'A') ? file->data.size : 0;
    }
    file->exists = true;
    unit->blank_is_zero = specifies(open->oblnk, 'Z');
    return IO_OK;
}

integer f_clos(const cllist *close) {
    rt_begin(close->cunit, close->cerr);
    Unit *unit = find_unit(close->cunit);
    if (unit && unit->file && !unit->sink) {
        if (specifies(close->csta, 'D'))
            delete_file(unit->file);
        disconnect(unit);
    }
    return rt_io.status;
}

integer f_rew(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = find_unit(control->aunit);
    if (unit) {
        unit->offset = 0;
        unit->after_endfile = false;
    }
    return rt_io.status;
}

/* Where the record before the unit's position starts. */
static int previous_record(const Unit *unit) {
    const Buffer *data = &unit->file->data;
    int end = min(unit->offset, data->size);
    if (unit->unformatted) {
        int length, markers = 2 * sizeof length;
        if (end < markers)
            return 0;
        memcpy(&length, data->bytes + end - sizeof length, sizeof length);
        if (length < 0 || length > end - markers)
            rt_die("unit %d: not an unformatted file", unit->number);
        return end - markers - length;
    }
    int start = max(end - 1, 0);
    while (start > 0 && data->bytes[start - 1] != '\n')
        start--;
    return start;
}

integer f_back(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = find_unit(control->aunit);
    if (unit && unit->file) {
        if (!unit->after_endfile)
            unit->offset = previous_record(unit);
        unit->after_endfile = false;
    }
    return rt_io.status;
}

integer f_end(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = find_unit(control->aunit);
    if (unit) {
        if (!unit->file)
            unit->file = default_file(unit->number);
        truncate_here(unit);
        unit->after_endfile = true;
    }
    return rt_io.status;
}
