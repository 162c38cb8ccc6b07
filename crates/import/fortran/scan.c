/* The characters of list-directed and NAMELIST input. */
#include "runtime.h"

int rt_peek(void) {
    if (rt_io.column >= rt_io.record.size)
        return END_OF_RECORD;
    return (unsigned char)rt_io.record.bytes[rt_io.column];
}

bool rt_accept(int c) {
    bool found = rt_peek() == c;
    rt_io.column += found;
    return found;
}

const char *rt_rest_of_record(void) { return rt_string(&rt_io.record) + rt_io.column; }

void rt_skip_blanks(void) {
    while (!rt_io.status) {
        int c = rt_peek();
        if (c == END_OF_RECORD || (c == '!' && rt_io.is_namelist))
            rt_read_record();
        else if (isspace(c))
            rt_io.column++;
        else
            return;
    }
}
