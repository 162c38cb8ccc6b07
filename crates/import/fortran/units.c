/* Units: OPEN, CLOSE, REWIND, BACKSPACE and ENDFILE. */
#include "runtime.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { UNIT_STDERR = 0, UNIT_STDIN = 5, UNIT_STDOUT = 6 };

static Unit *units;

static void disconnect(Unit *unit) {
    if (unit->file)
        rt_close_file(unit->file);
    *unit = (Unit){.next = unit->next, .number = unit->number};
}

static void connect_stream(Unit *unit, FILE *stream) {
    disconnect(unit);
    unit->file = rt_memory_file();
    *(stream == stdin ? &unit->source : &unit->sink) = stream;
}

static void connect_standard_stream(Unit *unit) {
    if (unit->number == UNIT_STDIN)
        connect_stream(unit, stdin);
    else if (unit->number == UNIT_STDOUT)
        connect_stream(unit, stdout);
    else if (unit->number == UNIT_STDERR)
        connect_stream(unit, stderr);
}

Unit *rt_find_unit(int number) {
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

Unit *rt_unit_on(const char *name) {
    struct stat wanted, found;
    if (stat(name, &wanted) != 0)
        return NULL;
    for (Unit *unit = units; unit; unit = unit->next)
        if (unit->file && unit->file->name && fstat(unit->file->descriptor, &found) == 0 &&
            found.st_ino == wanted.st_ino && found.st_dev == wanted.st_dev)
            return unit;
    return NULL;
}

/* Valid until the next call. */
static const char *default_name(const Unit *unit) {
    static char name[sizeof "fort.-2147483648"];
    snprintf(name, sizeof name, "fort.%d", unit->number);
    return name;
}

static Status fail_to_open(const char *name) {
    if (errno == ENOENT)
        return rt_fail(IO_NO_FILE, "cannot open '%s': no such file or folder", name);
    if (errno == EEXIST)
        return rt_fail(IO_FILE_EXISTS, "cannot open '%s' as NEW: it exists", name);
    return rt_fail(IO_CANNOT_OPEN, "cannot open '%s': %s", name, strerror(errno));
}

/* Connects a unit that no OPEN has named. Reading creates no file. */
static Status connect_default_file(Unit *unit, bool writing) {
    const char *name = default_name(unit);
    unit->file = rt_open_file(name, writing ? O_CREAT : 0);
    if (unit->file)
        return IO_OK;
    if (!writing && errno == ENOENT)
        return rt_fail(IO_END, "end of file: '%s' does not exist", name);
    return fail_to_open(name);
}

static Status prepare_to_read(Unit *unit) {
    if (unit->sink)
        return rt_fail(IO_CANNOT_READ, "cannot read from an output stream");
    if (unit->source) {
        Buffer *data = &unit->file->data;
        char chunk[BUFSIZ];
        for (int count; (count = fread(chunk, 1, sizeof chunk, unit->source)) > 0;)
            rt_store(data, data->size, chunk, count);
        if (ferror(unit->source))
            rt_die("unit %d: cannot read 'stdin'", unit->number);
    }
    unit->source = NULL;
    unit->is_appending = false;
    return IO_OK;
}

/* Fails unless the unit has the access that the statement needs. */
static Status check_access(const Unit *unit, bool direct) {
    if (direct && !unit->record_length)
        return rt_fail(IO_NOT_DIRECT, "REC= needs a unit opened with ACCESS='DIRECT'");
    if (!direct && unit->record_length)
        return rt_fail(IO_NOT_SEQUENTIAL, "a sequential statement on a direct-access unit");
    return IO_OK;
}

Unit *rt_unit_for(int number, Transfer transfer) {
    bool writing = transfer.writing, unformatted = transfer.unformatted;
    Unit *unit = rt_find_unit(number);
    if (!unit || check_access(unit, transfer.direct))
        return NULL;
    if (!unit->file && connect_default_file(unit, writing))
        return NULL;
    if (unformatted && unit->sink)
        rt_fail(IO_NOT_UNFORMATTED, "unformatted transfer on a standard stream");
    else if (writing && unit->source)
        rt_fail(IO_CANNOT_WRITE, "cannot write to standard input");
    else if (transfer.direct && unit->unformatted != unformatted)
        rt_fail(unformatted ? IO_NOT_UNFORMATTED : IO_NOT_FORMATTED,
                "open the unit with FORM='%sFORMATTED' for this transfer", unformatted ? "UN" : "");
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

/* Another unit may have cut the same file short. */
static void stay_inside_file(Unit *unit) {
    int size = rt_file_size(unit->file);
    unit->offset = min(unit->offset, size);
}

static void truncate_here(Unit *unit) {
    stay_inside_file(unit);
    rt_file_truncate(unit->file, unit->offset);
}

void rt_unit_write(Unit *unit, const void *bytes, int count) {
    if (unit->sink) {
        /* Flushed at once, so that a trap loses no output. */
        if (fwrite(bytes, 1, count, unit->sink) != (size_t)count || fflush(unit->sink) != 0)
            rt_fail(IO_CANNOT_WRITE, "the host refused the output");
        return;
    }
    /* What is written to a sequential file becomes its end. */
    if (!unit->is_appending)
        truncate_here(unit);
    rt_file_write(unit->file, unit->offset, bytes, count);
    unit->offset += count;
    unit->is_appending = true;
    unit->after_endfile = false;
}

/* f2c passes specifiers without lengths, so only a first letter is safe to read. */
static bool specifies(const char *specifier, char letter) {
    return specifier && toupper((unsigned char)*specifier) == letter;
}

/* Null, with `errno` set, if the file cannot be opened with that STATUS. */
static File *open_with_status(const char *name, const char *status) {
    if (specifies(status, 'N'))
        return rt_open_file(name, O_CREAT | O_EXCL);
    if (specifies(status, 'R'))
        return rt_open_file(name, O_CREAT | O_TRUNC);
    /* In two steps, so that the host can name an input that was missing. */
    File *file = rt_open_file(name, 0);
    if (!file && errno == ENOENT && !specifies(status, 'O'))
        file = rt_open_file(name, O_CREAT);
    return file;
}

/* The stream that a Unix device stands for, since WASI has no devices. */
static FILE *device_stream(const char *name) {
    return strcmp(name, "/dev/stdin") == 0    ? stdin
           : strcmp(name, "/dev/stdout") == 0 ? stdout
           : strcmp(name, "/dev/stderr") == 0 ? stderr
                                              : NULL;
}

bool rt_is_device(const char *name) { return device_stream(name) || !strcmp(name, "/dev/null"); }

/* `name` is null for a scratch file. */
static void connect_file(Unit *unit, const char *name, const olist *open) {
    FILE *stream = name ? device_stream(name) : NULL;
    bool direct = specifies(open->oacc, 'D');
    if (stream && direct) {
        rt_fail(IO_NOT_DIRECT, "'%s' has no direct access", name);
        return;
    }
    if (stream) {
        connect_stream(unit, stream);
        return;
    }
    bool is_kept = name && !rt_is_device(name);
    File *file = is_kept ? open_with_status(name, open->osta) : rt_memory_file();
    if (!file) {
        fail_to_open(name);
        return;
    }
    disconnect(unit);
    unit->file = file;
    unit->record_length = direct ? open->orl : 0;
    unit->unformatted = open->ofm ? specifies(open->ofm, 'U') : direct;
    unit->offset = specifies(open->oacc, 'A') ? rt_file_size(file) : 0;
}

integer f_open(const olist *open) {
    rt_begin(open->ounit, open->oerr);
    bool direct = specifies(open->oacc, 'D');
    if (direct && open->orl <= 0)
        return rt_fail(IO_BAD_RECORD, "direct access needs a positive RECL=");
    Unit *unit = rt_find_unit(open->ounit);
    if (!unit)
        return rt_io.status;
    const char *name = open->ofnm ? rt_trimmed(open->ofnm, open->ofnmlen) : "";
    const char *current = unit->file ? unit->file->name : NULL;
    /* A unit that is opened again on its own file stays where it is. */
    bool is_same_file = *name ? current && strcmp(name, current) == 0 : unit->file != NULL;
    if (specifies(open->osta, 'S'))
        connect_file(unit, NULL, open);
    else if (!is_same_file)
        connect_file(unit, *name ? name : default_name(unit), open);
    else if (open->oacc && unit->record_length != (direct ? open->orl : 0))
        rt_fail(direct ? IO_NOT_DIRECT : IO_NOT_SEQUENTIAL, "CLOSE it to change ACCESS= or RECL=");
    if (!rt_io.status)
        unit->blank_is_zero = specifies(open->oblnk, 'Z');
    return rt_io.status;
}

integer f_clos(const cllist *close) {
    rt_begin(close->cunit, close->cerr);
    Unit *unit = rt_find_unit(close->cunit);
    if (!unit || !unit->file)
        return rt_io.status;
    const char *name = unit->file->name;
    if (name && specifies(close->csta, 'D') && unlink(name) != 0 && errno != ENOENT)
        rt_fail(IO_CANNOT_WRITE, "cannot delete '%s': %s", name, strerror(errno));
    disconnect(unit);
    /* PRINT still needs somewhere to go. */
    if (unit->number != UNIT_STDIN)
        connect_standard_stream(unit);
    return rt_io.status;
}

integer f_rew(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = rt_find_unit(control->aunit);
    if (unit) {
        unit->offset = 0;
        unit->is_appending = unit->after_endfile = false;
    }
    return rt_io.status;
}

/* Where the unformatted record before the unit's position starts. */
static int previous_record(const Unit *unit) {
    int end = unit->offset, length, markers = 2 * sizeof length;
    if (end < markers)
        return 0;
    rt_file_read(unit->file, end - sizeof length, &length, sizeof length);
    if (length < 0 || length > end - markers)
        rt_die("unit %d: not an unformatted file", unit->number);
    return end - markers - length;
}

/* The same for a formatted record. */
static int previous_line(const Unit *unit) {
    char chunk[LINE_CHUNK];
    for (int end = unit->offset - 1; end > 0; end -= LINE_CHUNK) {
        int start = max(end - LINE_CHUNK, 0);
        for (int count = rt_file_read(unit->file, start, chunk, end - start); count > 0; count--)
            if (chunk[count - 1] == '\n')
                return start + count;
    }
    return 0;
}

integer f_back(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = rt_find_unit(control->aunit);
    if (unit && unit->file && !check_access(unit, false)) {
        stay_inside_file(unit);
        if (!unit->after_endfile)
            unit->offset = unit->unformatted ? previous_record(unit) : previous_line(unit);
        unit->is_appending = unit->after_endfile = false;
    }
    return rt_io.status;
}

integer f_end(const alist *control) {
    rt_begin(control->aunit, control->aerr);
    Unit *unit = rt_find_unit(control->aunit);
    if (unit && !check_access(unit, false) && (unit->file || !connect_default_file(unit, true))) {
        truncate_here(unit);
        unit->after_endfile = true;
    }
    return rt_io.status;
}
