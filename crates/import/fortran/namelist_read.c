/* NAMELIST input: `&GROUP NAME=values, ... /` or `$GROUP NAME=values, ... $END`.
 * The values are those of list-directed input. */
#include "runtime.h"

#include <strings.h>

enum { QUOTED_TEXT_LIMIT = 40 };

/* The length of the name that comes next, or 0. */
static int name_length(void) {
    const char *text = rt_rest_of_record();
    int length = 0;
    if (isalpha((unsigned char)*text))
        while (isalnum((unsigned char)text[length]) || text[length] == '_')
            length++;
    return length;
}

static bool accept_name(const char *name) {
    int length = strlen(name);
    bool found = strncasecmp(rt_rest_of_record(), name, length) == 0 && name_length() == length;
    rt_io.column += found ? length : 0;
    return found;
}

static bool accept_marker(void) { return rt_accept('&') || rt_accept('$'); }

/* Skips whatever stands before the group, other groups included. */
static void find_group(const Namelist *group) {
    for (rt_skip_blanks(); !rt_io.status; rt_skip_blanks()) {
        if (!accept_marker())
            rt_io.column++;
        else if (accept_name(group->name))
            return;
    }
}

/* A logical value such as `T` is also a name, but no `=` or `(` follows it. */
static bool at_name(Type type) {
    int length = name_length(), first = toupper(rt_peek());
    if (length == 0 || !rt_is_logical(type) || (first != 'T' && first != 'F'))
        return length > 0;
    const char *after = rt_rest_of_record() + length;
    after += strspn(after, " \t");
    return *after == '=' || *after == '(';
}

static bool has_value(Type type) {
    if (rt_list_repeats())
        return true;
    rt_list_skip_separator();
    int c = rt_peek();
    return !rt_io.status && c != '/' && c != '&' && c != '$' && !at_name(type);
}

static void read_values(const Vardesc *member, Elements elements) {
    rt_list_start();
    for (int i = 0; i < elements.count && !rt_io.status && has_value(elements.type); i++)
        rt_list_read(elements.type, rt_element(elements, i));
    if (rt_list_repeats())
        rt_fail(IO_BAD_LIST, "too many values for %s", member->name);
}

static const Vardesc *accept_member(const Namelist *group) {
    for (int i = 0; i < group->nvars; i++)
        if (accept_name(group->vars[i]->name))
            return group->vars[i];
    return NULL;
}

static void read_member(const Namelist *group) {
    const Vardesc *member = accept_member(group);
    if (member) {
        Elements elements = rt_scan_designator(member);
        rt_skip_blanks();
        if (rt_accept('='))
            read_values(member, elements);
        else
            rt_fail(IO_BAD_LIST, "'=' must follow %s", member->name);
    } else if (name_length() > 0) {
        rt_fail(IO_NOT_IN_GROUP, "'%.*s' is not in NAMELIST /%s/", name_length(),
                rt_rest_of_record(), group->name);
    } else {
        rt_fail(IO_BAD_LIST, "NAMELIST /%s/ has a value too many, or lacks a name, at '%.*s'",
                group->name, QUOTED_TEXT_LIMIT, rt_rest_of_record());
    }
}

/* A marker with no name ends a group too. */
static bool accept_end(const Namelist *group) {
    if (!accept_marker())
        return rt_accept('/');
    if (name_length() > 0 && !accept_name("END"))
        rt_fail(IO_BAD_LIST, "NAMELIST /%s/ must end with '/' or '$END'", group->name);
    return true;
}

static Status read_group(const Namelist *group) {
    rt_io.is_namelist = true;
    find_group(group);
    for (rt_skip_blanks(); !rt_io.status && !accept_end(group); rt_skip_blanks())
        if (!rt_accept(','))
            read_member(group);
    return rt_finish();
}

integer s_rsne(const cilist *control) {
    rt_begin_external(control, (Transfer){0});
    return read_group((const Namelist *)control->cifmt);
}

integer s_rsni(const icilist *control) {
    rt_begin_internal(control, false);
    return read_group((const Namelist *)control->icifmt);
}
