/* The elements that a member of a NAMELIST group stands for, whole or in part. */
#include "runtime.h"

static const int SIZES[] = {
    [TYPE_BYTE] = sizeof(integer1),      [TYPE_LOGICAL1] = sizeof(logical1),
    [TYPE_SHORT] = sizeof(shortint),     [TYPE_LOGICAL2] = sizeof(shortlogical),
    [TYPE_INTEGER] = sizeof(integer),    [TYPE_LOGICAL] = sizeof(logical),
    [TYPE_INTEGER8] = sizeof(longint),   [TYPE_REAL] = sizeof(real),
    [TYPE_DOUBLE] = sizeof(doublereal),  [TYPE_COMPLEX] = sizeof(complex),
    [TYPE_DOUBLE_COMPLEX] = sizeof(doublecomplex),
};

Elements rt_elements(const Vardesc *member) {
    bool is_character = member->type < 0;
    int size = is_character ? -member->type : SIZES[member->type];
    return (Elements){
        .type = is_character ? TYPE_CHARACTER : member->type,
        .first = {member->addr, size},
        .count = member->dims ? member->dims[RT_DIMS_ELEMENTS] : 1,
        .stride = size,
    };
}

Item rt_element(Elements elements, int index) {
    return (Item){elements.first.at + index * elements.stride, elements.first.size};
}

/* Leaves `*value` as it is if no integer comes next. */
static bool scan_integer(longint *value) {
    /* Beyond any bound, yet its products with strides fit in a longint. */
    const longint limit = 1LL << 31;
    rt_skip_blanks();
    const char *start = rt_rest_of_record();
    char *end;
    longint scanned = strtoll(start, &end, 10);
    if (end == start)
        return false;
    *value = max(min(scanned, limit), -limit);
    rt_io.column += end - start;
    rt_skip_blanks();
    return true;
}

/* `(i,j)` stands for the elements from that one on, and `(i:k,j)` for a part of one column.
 * f2c gives no bounds for single dimensions, so only the place in the array is checked. */
static bool scan_subscripts(const ftnlen *dims, Elements *elements) {
    int rank = dims[RT_DIMS_RANK];
    longint base = dims[RT_DIMS_BASE], from = base, to = base + elements->count - 1;
    bool has_from = scan_integer(&from), is_range = rt_accept(':');
    bool has_to = is_range && scan_integer(&to);
    if (is_range ? rank > 1 && !(has_from && has_to) : !has_from)
        return false;
    longint first = from - base, stride = 1;
    for (int i = 1; i < rank; i++) {
        longint subscript;
        if (!rt_accept(',') || !scan_integer(&subscript))
            return false;
        stride *= dims[RT_DIMS_EXTENTS + i - 1];
        first += stride * subscript;
    }
    longint rest = elements->count - first, count = is_range ? to - from + 1 : rest;
    if (first < 0 || count < 1 || count > rest)
        return false;
    elements->first = rt_element(*elements, first);
    elements->count = count;
    return rt_accept(')');
}

static bool scan_substring(Item *item) {
    longint from = 1, to = item->size;
    scan_integer(&from);
    if (!rt_accept(':'))
        return false;
    scan_integer(&to);
    if (from < 1 || to < from || to > item->size)
        return false;
    *item = (Item){item->at + from - 1, to - from + 1};
    return rt_accept(')');
}

static bool accept_opening(void) {
    rt_skip_blanks();
    return rt_accept('(');
}

Elements rt_scan_designator(const Vardesc *member) {
    Elements elements = rt_elements(member);
    if (member->dims && accept_opening() && !scan_subscripts(member->dims, &elements))
        rt_fail(IO_BAD_SUBSCRIPT, "the subscripts do not fit %s", member->name);
    else if (accept_opening() && !(member->type < 0 && scan_substring(&elements.first)))
        rt_fail(IO_BAD_SUBSCRIPT, "%s has no such element or substring", member->name);
    return elements;
}
