/* What the runtime's files share. Global names start with `rt_` and do not end
 * in an underscore, so no Fortran name can collide with them. */
#ifndef SPILLWAY_RUNTIME_H
#define SPILLWAY_RUNTIME_H

#include <ctype.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RT_IS_RUNTIME
#include "f2c.h"

#define WEAK __attribute__((weak))

/* ---- stop.c ---- */

/* Prints a message on stderr and exits with status 1. */
_Noreturn void rt_die(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* ---- characters.c ---- */

int s_copy(char *to, const char *from, ftnlen to_length, ftnlen from_length);

/* ---- timers.c ---- */

enum { MILLI = 1000, MICRO = 1000000, NANO = 1000000000 };

/* Since 1970, or else since the program started. */
longint rt_nanoseconds(bool is_calendar);

/* ---- buffer.c ---- */

typedef struct {
    char *bytes;
    int size, capacity;
} Buffer;

/* Ends the program when memory runs out, so it never returns null. */
void *rt_reallocate(void *block, size_t size);
/* Stores bytes at `offset`, and fills any gap before them with blanks. */
void rt_store(Buffer *buffer, int offset, const void *bytes, int count);
/* Makes room for `size` bytes in all. */
void rt_reserve(Buffer *buffer, longint size);
void rt_append(Buffer *buffer, char c);
/* The contents as a C string, valid until the buffer changes. */
char *rt_string(Buffer *buffer);
/* A Fortran string as a C string without its trailing blanks, valid until the next call. */
const char *rt_trimmed(const char *text, ftnlen length);

/* ---- files.c ---- */

/* A file of the host, or else one in memory: scratch files and standard input. */
typedef struct {
    char *name;     /* null if it is in memory */
    int descriptor; /* if it has a name */
    Buffer data;    /* if it has none */
} File;

/* The bytes that are read at a time in search of the end of a line. */
enum { LINE_CHUNK = 128 };

File *rt_memory_file(void);
/* Takes the flags of `open`. Null, with `errno` set, if the host refuses. */
File *rt_open_file(const char *name, int flags);
void rt_close_file(File *file);
int rt_file_size(const File *file);
/* Gives the number of bytes, which is less than `count` only at the end. */
int rt_file_read(const File *file, int offset, void *bytes, int count);
/* Any gap before `offset` is filled with zeros. */
void rt_file_write(File *file, int offset, const void *bytes, int count);
void rt_file_truncate(File *file, int size);

/* ---- units.c ---- */

typedef struct Unit {
    struct Unit *next;
    int number;
    File *file;
    FILE *source; /* a standard stream still to be loaded into `file` */
    FILE *sink;   /* a standard stream that takes the output in place of `file` */
    int offset;
    int record_length; /* in bytes for direct access, or else 0 */
    bool is_appending; /* the last thing done was to write, so `offset` is the end */
    bool after_endfile, unformatted, blank_is_zero;
} Unit;

/* What a READ or WRITE asks of its unit. */
typedef struct {
    bool writing, unformatted, direct;
} Transfer;

/* The unit, whose `file` is null if it is not connected. Fails for a negative number. */
Unit *rt_find_unit(int number);
/* The unit that is connected to the file, if any. */
Unit *rt_unit_on(const char *name);
bool rt_is_device(const char *name);
/* The unit ready for a transfer, connected to `fort.N` if need be, or null
 * after a failure. */
Unit *rt_unit_for(int number, Transfer transfer);
void rt_unit_write(Unit *unit, const void *bytes, int count);

/* ---- statement.c ---- */

/* IOSTAT values, numbered as programs built with libf2c see them. */
typedef enum {
    IO_END = -1,
    IO_OK = 0,
    IO_NO_FILE = 2,
    IO_CANNOT_OPEN = 13,
    IO_FILE_EXISTS = 17,
    IO_BAD_FORMAT = 100,
    IO_BAD_UNIT = 101,
    IO_NOT_FORMATTED = 102,
    IO_NOT_UNFORMATTED = 103,
    IO_NOT_DIRECT = 104,
    IO_NOT_SEQUENTIAL = 105,
    IO_OFF_RECORD = 110,
    IO_BAD_LIST = 112,
    IO_BAD_NUMBER = 115,
    IO_BAD_LOGICAL = 116,
    IO_NOT_IN_GROUP = 119,
    IO_BAD_SUBSCRIPT = 125,
    IO_CANNOT_READ = 126,
    IO_CANNOT_WRITE = 127,
    IO_BAD_RECORD = 130,
} Status;

/* The I/O statement in progress. WebAssembly has no longjmp, so a failure that
 * the program handles stays in `status` and makes the remaining steps idle. */
typedef struct {
    Status status;
    bool handles_error, handles_end, transferring, writing;
    bool is_namelist;
    int unit_number;
    Unit *unit;
    const icilist *internal; /* set in place of `unit` for an internal file */
    int internal_records;    /* how many of them have been transferred */
    Buffer record;
    int column; /* in `record`, from 0; may lie beyond its end */
} Statement;

extern Statement rt_io;

void rt_begin(int unit_number, bool handles_error);
Status rt_begin_external(const cilist *control, Transfer transfer);
Status rt_begin_internal(const icilist *control, bool writing);
Status rt_finish(void);
/* Records the failure if the statement handles it, or else ends the program. */
Status rt_fail(Status status, const char *format, ...) __attribute__((format(printf, 2, 3)));
Status rt_fail_at_end(void);
void rt_read_record(void);
void rt_write_record(bool newline);
void rt_put(const char *text, int count);
void rt_put_repeated(char c, int count);

/* ---- direct.c ---- */

void rt_seek_record(int number);
/* These transfer `rt_io.record` at the unit's position, and move on to the next record. */
void rt_read_direct_record(void);
void rt_write_direct_record(void);

/* ---- scan.c ---- */

enum { END_OF_RECORD = -1 };

/* The next character of the input record, or END_OF_RECORD. */
int rt_peek(void);
/* Moves past the next character if it is `c`. */
bool rt_accept(int c);
/* The rest of the record, valid until another is read. */
const char *rt_rest_of_record(void);
/* The ends of records count as blanks, and so do the comments of NAMELIST input. */
void rt_skip_blanks(void);

/* ---- values.c ---- */

/* A variable in an I/O list. Only its size tells one kind from another. */
typedef struct {
    char *at;
    ftnlen size;
} Item;

longint rt_get_integer(Item item);
void rt_set_integer(Item item, longint value);
double rt_get_real(Item item);
void rt_set_real(Item item, double value);
/* These convert text without blanks and assign it, or fail the statement. */
void rt_parse_integer(Item item, const char *text, int base, Status on_error);
void rt_parse_real(Item item, const char *text, int decimals, int scale, Status on_error);
void rt_parse_logical(Item item, const char *text, Status on_error);

/* ---- list_read.c and list_write.c ---- */

/* f2c's codes for the types of list items. */
typedef enum {
    TYPE_SHORT = 2,
    TYPE_INTEGER = 3,
    TYPE_REAL = 4,
    TYPE_DOUBLE = 5,
    TYPE_COMPLEX = 6,
    TYPE_DOUBLE_COMPLEX = 7,
    TYPE_LOGICAL = 8,
    TYPE_CHARACTER = 9,
    TYPE_BYTE = 11,
    TYPE_LOGICAL1 = 12,
    TYPE_LOGICAL2 = 13,
    TYPE_INTEGER8 = 14,
} Type;

bool rt_is_logical(Type type);
/* Forgets the latest value, as at the start of a list. */
void rt_list_start(void);
/* Whether the latest value, `r*c`, has uses left. */
bool rt_list_repeats(void);
/* Moves past the separator after the latest value. */
void rt_list_skip_separator(void);
void rt_list_read(Type type, Item item);
void rt_list_write(Type type, Item item);
/* Starts another record unless `length` more characters fit on this one. */
void rt_list_make_room(int length);

/* ---- namelist.c ---- */

/* Consecutive elements of a NAMELIST group's member, or the same substring of each. */
typedef struct {
    Type type;
    Item first;
    int count, stride;
} Elements;

Elements rt_elements(const Vardesc *member);
Item rt_element(Elements elements, int index);
/* Reads any subscripts and substring that follow a member's name in the input. */
Elements rt_scan_designator(const Vardesc *member);

/* ---- format_parse.c ---- */

typedef enum {
    EDIT_INVALID,
    EDIT_OPEN, EDIT_CLOSE, EDIT_QUOTED, EDIT_HOLLERITH, EDIT_SLASH, EDIT_COLON, EDIT_DOLLAR,
    EDIT_TAB, EDIT_MOVE, EDIT_SCALE, EDIT_PLUS, EDIT_NO_PLUS, EDIT_BLANK_NULL, EDIT_BLANK_ZERO,
    /* From here on, each takes an item from the list. */
    EDIT_INTEGER, EDIT_FIXED, EDIT_EXPONENT, EDIT_GENERAL, EDIT_LOGICAL, EDIT_CHARACTER,
} EditKind;

enum { ABSENT = -1 };

typedef struct {
    EditKind kind;
    int repeat;
    int width;           /* or the operand of T, X and P, or the length of `text` */
    int digits;          /* d or m */
    int exponent_digits; /* e, or ABSENT */
    int base;            /* 10 for I, 8 for O, 16 for Z */
    const char *text;    /* of a string; a quoted one follows its opening quote */
} Edit;

/* Parses the descriptor at `*cursor` and moves past it. */
Edit rt_parse_edit(const char **cursor);

/* ---- edit_read.c and edit_write.c ---- */

typedef struct {
    int scale;
    bool plus, blank_is_zero;
} Modes;

void rt_edit_read(const Edit *edit, Modes modes, Item item);
void rt_edit_write(const Edit *edit, Modes modes, Item item);

#endif
