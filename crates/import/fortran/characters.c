/* CHARACTER operations. A string has a length and no terminator, and behaves
 * as if blanks followed it. */
#include "runtime.h"

ftnlen rt_trimmed_length(const char *text, ftnlen length) {
    while (length > 0 && text[length - 1] == ' ')
        length--;
    return length;
}

int s_copy(char *to, const char *from, ftnlen to_length, ftnlen from_length) {
    if (to_length <= 0)
        return 0;
    ftnlen count = min(to_length, max(from_length, 0));
    memmove(to, from, count);
    memset(to + count, ' ', to_length - count);
    return 0;
}

/* Joins the parts elsewhere first, because programs write `A = B // A`. */
int s_cat(char *to, char *const parts[], const ftnlen lengths[], const integer *count,
          ftnlen to_length) {
    static Buffer joined;
    joined.size = 0;
    for (int i = 0; i < *count; i++)
        rt_store(&joined, joined.size, parts[i], lengths[i]);
    return s_copy(to, rt_string(&joined), to_length, joined.size);
}

integer s_cmp(const char *a, const char *b, ftnlen a_length, ftnlen b_length) {
    for (ftnlen i = 0; i < a_length || i < b_length; i++) {
        unsigned char x = i < a_length ? a[i] : ' ', y = i < b_length ? b[i] : ' ';
        if (x != y)
            return x - y;
    }
    return 0;
}

#define COMPARISON(name, relation) \
    logical name(const char *a, const char *b, ftnlen a_length, ftnlen b_length) { \
        return s_cmp(a, b, a_length, b_length) relation 0; \
    }

COMPARISON(l_ge, >=)
COMPARISON(l_gt, >)
COMPARISON(l_le, <=)
COMPARISON(l_lt, <)

integer i_len(const char *text, ftnlen length) {
    (void)text;
    return length;
}

integer i_indx(const char *text, const char *part, ftnlen text_length, ftnlen part_length) {
    for (ftnlen i = 0; i + part_length <= text_length; i++)
        if (memcmp(text + i, part, max(part_length, 0)) == 0)
            return i + 1;
    return 0;
}
