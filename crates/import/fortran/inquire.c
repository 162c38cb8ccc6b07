/* INQUIRE. A specifier that the standard leaves undefined keeps its value. */
#include "runtime.h"

#include <sys/stat.h>

static void set_integer(int *specifier, int value) {
    if (specifier)
        *specifier = value;
}

/* f2c sets the length only of a specifier that is present. */
static void set_text(char *specifier, const ftnlen *length, const char *value) {
    if (specifier)
        s_copy(specifier, value, *length, strlen(value));
}

/* Of two opposite properties, `unit` has one. It is null if there is no connection. */
static const char *choose(const Unit *unit, bool holds, const char *yes, const char *no) {
    return !unit ? "UNDEFINED" : holds ? yes : no;
}

static const char *yes_or_no(const Unit *unit, bool holds) {
    return unit ? choose(unit, holds, "YES", "NO") : "UNKNOWN";
}

static void describe_connection(const inlist *query, const Unit *unit) {
    bool direct = unit && unit->record_length, formatted = unit && !unit->unformatted;
    set_integer(query->inopen, unit != NULL);
    set_integer(query->innum, unit ? unit->number : -1);
    set_text(query->inacc, &query->inacclen, choose(unit, direct, "DIRECT", "SEQUENTIAL"));
    set_text(query->inseq, &query->inseqlen, yes_or_no(unit, !direct));
    set_text(query->indir, &query->indirlen, yes_or_no(unit, direct));
    /* `infmt` is FORM=, and `inform` is FORMATTED=. */
    set_text(query->infmt, &query->infmtlen, choose(unit, formatted, "FORMATTED", "UNFORMATTED"));
    set_text(query->inform, &query->informlen, yes_or_no(unit, formatted));
    set_text(query->inunf, &query->inunflen, yes_or_no(unit, !formatted));
    set_text(query->inblank, &query->inblanklen,
             choose(formatted ? unit : NULL, formatted && unit->blank_is_zero, "ZERO", "NULL"));
    if (direct) {
        set_integer(query->inrecl, unit->record_length);
        set_integer(query->innrec, unit->offset / unit->record_length + 1);
    }
}

/* `name` is null if the file has none. */
static void describe_name(const inlist *query, const char *name) {
    set_integer(query->innamed, name != NULL);
    if (name)
        set_text(query->inname, &query->innamlen, name);
}

static void inquire_by_file(const inlist *query) {
    const char *name = rt_trimmed(query->infile, query->infilen);
    struct stat status;
    bool exists = *name && (rt_is_device(name) || stat(name, &status) == 0);
    set_integer(query->inex, exists);
    describe_name(query, name);
    describe_connection(query, exists ? rt_unit_on(name) : NULL);
}

static void inquire_by_unit(const inlist *query) {
    const Unit *unit = query->inunit >= 0 ? rt_find_unit(query->inunit) : NULL;
    const File *file = unit ? unit->file : NULL;
    set_integer(query->inex, unit != NULL);
    describe_name(query, file ? file->name : NULL);
    describe_connection(query, file ? unit : NULL);
}

integer f_inqu(const inlist *query) {
    (query->infile ? inquire_by_file : inquire_by_unit)(query);
    return IO_OK;
}
