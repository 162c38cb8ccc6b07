/* The syntax of formats, one descriptor at a time. Blanks mean nothing outside
 * strings, and commas are optional. */
#include "runtime.h"

enum {
    F2C_QUOTE = '\002', /* f2c's delimiter for the strings of a FORMAT statement */
    NUMBER_LIMIT = 100000000,
};

static int peek(const char **cursor) {
    while (**cursor == ' ' || **cursor == '\t')
        ++*cursor;
    return toupper((unsigned char)**cursor);
}

static bool accept(const char **cursor, char c) {
    bool found = peek(cursor) == c;
    *cursor += found;
    return found;
}

static int number_or(const char **cursor, int fallback) {
    if (!isdigit(peek(cursor)))
        return fallback;
    int n = 0;
    for (; isdigit(peek(cursor)); ++*cursor)
        n = min(10 * n + (**cursor - '0'), NUMBER_LIMIT);
    return n;
}

static Edit simple(EditKind kind, int operand) {
    return (Edit){.kind = kind, .repeat = 1, .width = operand};
}

static Edit repeated(EditKind kind, int count) {
    if (count == 0)
        return simple(EDIT_INVALID, 0);
    return (Edit){.kind = kind, .repeat = count == ABSENT ? 1 : count};
}

static Edit quoted(const char **cursor, char quote) {
    const char *start = *cursor, *end = start;
    for (; *end != quote || end[1] == quote; end += *end == quote ? 2 : 1)
        if (!*end)
            return simple(EDIT_INVALID, 0);
    *cursor = end + 1;
    return (Edit){.kind = EDIT_QUOTED, .width = end - start, .text = start};
}

static Edit hollerith(const char **cursor, int count) {
    const char *start = *cursor;
    if (count <= 0 || memchr(start, '\0', count))
        return simple(EDIT_INVALID, 0);
    *cursor += count;
    return (Edit){.kind = EDIT_HOLLERITH, .width = count, .text = start};
}

static Edit tab(const char **cursor) {
    int direction = accept(cursor, 'L') ? -1 : accept(cursor, 'R');
    int n = number_or(cursor, ABSENT);
    if (n == ABSENT)
        return simple(EDIT_INVALID, 0);
    return direction ? simple(EDIT_MOVE, direction * n) : simple(EDIT_TAB, n);
}

static Edit sign_mode(const char **cursor) {
    if (accept(cursor, 'P'))
        return simple(EDIT_PLUS, 0);
    accept(cursor, 'S');
    return simple(EDIT_NO_PLUS, 0);
}

static Edit blank_mode(const char **cursor) {
    if (accept(cursor, 'Z'))
        return simple(EDIT_BLANK_ZERO, 0);
    return simple(accept(cursor, 'N') ? EDIT_BLANK_NULL : EDIT_INVALID, 0);
}

/* Parses `w.dEe`, as far as the kind allows. Only A may lack a width. */
static Edit field(const char **cursor, EditKind kind, int count, int base) {
    Edit edit = repeated(kind, count);
    edit.base = base;
    edit.width = number_or(cursor, ABSENT);
    edit.digits = kind == EDIT_INTEGER ? 1 : 0;
    edit.exponent_digits = ABSENT;
    if (accept(cursor, '.'))
        edit.digits = number_or(cursor, ABSENT);
    if ((kind == EDIT_EXPONENT || kind == EDIT_GENERAL) && accept(cursor, 'E'))
        edit.exponent_digits = number_or(cursor, 0);
    bool lacks_width = edit.width == ABSENT && kind != EDIT_CHARACTER;
    if (lacks_width || edit.width == 0 || edit.digits == ABSENT || edit.exponent_digits == 0)
        edit.kind = EDIT_INVALID;
    return edit;
}

Edit rt_parse_edit(const char **cursor) {
    while (accept(cursor, ','))
        continue;
    bool negative = accept(cursor, '-'), is_signed = negative || accept(cursor, '+');
    int count = number_or(cursor, ABSENT), letter = peek(cursor);
    if (!letter || (is_signed && letter != 'P'))
        return simple(EDIT_INVALID, 0);
    ++*cursor;
    switch (letter) {
    case '(': return repeated(EDIT_OPEN, count);
    case ')': return simple(EDIT_CLOSE, 0);
    case '/': return repeated(EDIT_SLASH, count);
    case ':': return simple(EDIT_COLON, 0);
    case '$': return simple(EDIT_DOLLAR, 0);
    case '\'':
    case '"':
    case F2C_QUOTE: return quoted(cursor, letter);
    case 'H': return hollerith(cursor, count);
    case 'X': return simple(EDIT_MOVE, count == ABSENT ? 1 : count);
    case 'T': return tab(cursor);
    case 'P': return simple(count == ABSENT ? EDIT_INVALID : EDIT_SCALE, negative ? -count : count);
    case 'S': return sign_mode(cursor);
    case 'B': return blank_mode(cursor);
    case 'I': return field(cursor, EDIT_INTEGER, count, 10);
    case 'O': return field(cursor, EDIT_INTEGER, count, 8);
    case 'Z': return field(cursor, EDIT_INTEGER, count, 16);
    case 'F': return field(cursor, EDIT_FIXED, count, 10);
    case 'D':
    case 'E': return field(cursor, EDIT_EXPONENT, count, 10);
    case 'G': return field(cursor, EDIT_GENERAL, count, 10);
    case 'L': return field(cursor, EDIT_LOGICAL, count, 0);
    case 'A': return field(cursor, EDIT_CHARACTER, count, 0);
    default: return simple(EDIT_INVALID, 0);
    }
}
