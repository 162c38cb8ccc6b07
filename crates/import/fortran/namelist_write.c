/* NAMELIST output, in libf2c's layout: a line for each member, with list-directed values. */
#include "runtime.h"

static void put_text(const char *text) { rt_put(text, strlen(text)); }

/* A continued line starts with a blank. */
static void put_punctuation(const char *text) {
    rt_list_make_room(strlen(text));
    if (rt_io.column == 0)
        put_text(" ");
    put_text(text);
}

/* In quotes and without its trailing blanks, so that it can be read back. */
static void put_string(Item item) {
    static Buffer quoted;
    quoted.size = 0;
    rt_store(&quoted, 0, " '", 2);
    int length = rt_trimmed_length(item.at, item.size);
    for (int i = 0; i < max(length, 1); i++) {
        if (item.at[i] == '\'')
            rt_append(&quoted, '\'');
        rt_append(&quoted, item.at[i]);
    }
    rt_append(&quoted, '\'');
    rt_list_make_room(quoted.size);
    rt_put(quoted.bytes, quoted.size);
}

static void put_member(const Vardesc *member) {
    put_text(" ");
    put_text(member->name);
    put_text(" =");
    Elements elements = rt_elements(member);
    for (int i = 0; i < elements.count && !rt_io.status; i++) {
        if (elements.type == TYPE_CHARACTER)
            put_string(rt_element(elements, i));
        else
            rt_list_write(elements.type, rt_element(elements, i));
    }
}

static Status write_group(const Namelist *group) {
    put_text("&");
    put_text(group->name);
    put_text(" ");
    for (int i = 0; i < group->nvars; i++) {
        rt_write_record(true);
        put_member(group->vars[i]);
        put_punctuation(i + 1 < group->nvars ? ", " : "/");
    }
    rt_write_record(true);
    return rt_finish();
}

integer s_wsne(const cilist *control) {
    rt_begin_external(control, (Transfer){.writing = true});
    return write_group((const Namelist *)control->cifmt);
}

integer s_wsni(const icilist *control) {
    rt_begin_internal(control, true);
    return write_group((const Namelist *)control->icifmt);
}
