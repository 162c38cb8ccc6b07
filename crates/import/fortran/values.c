/* Access to list items of any size, and conversion of input text to them. */
#include "runtime.h"

/* Beyond the range of any real, yet far from overflowing an int. */
enum { EXPONENT_LIMIT = 99999 };

longint rt_get_integer(Item item) {
    switch (item.size) {
    case sizeof(integer1): return *(integer1 *)item.at;
    case sizeof(shortint): return *(shortint *)item.at;
    case sizeof(integer): return *(integer *)item.at;
    case sizeof(longint): return *(longint *)item.at;
    }
    rt_fail(IO_BAD_FORMAT, "an integer or logical descriptor for a CHARACTER item");
    return 0;
}

/* WebAssembly is little-endian, so the first bytes are the low ones. */
void rt_set_integer(Item item, longint value) {
    memcpy(item.at, &value, min((size_t)item.size, sizeof value));
}

static bool can_be_real(Item item) {
    if (item.size == sizeof(real) || item.size == sizeof(doublereal))
        return true;
    rt_fail(IO_BAD_FORMAT, "a real descriptor for an item that is not real");
    return false;
}

double rt_get_real(Item item) {
    if (!can_be_real(item))
        return 0;
    return item.size == sizeof(real) ? *(real *)item.at : *(doublereal *)item.at;
}

void rt_set_real(Item item, double value) {
    if (item.size == sizeof(real))
        *(real *)item.at = value;
    else if (can_be_real(item))
        *(doublereal *)item.at = value;
}

static bool is_sign(char c) { return c == '+' || c == '-'; }

/* Octal and hexadecimal give bit patterns, so they may set the sign bit. */
static bool fits(Item item, ulongint magnitude, bool negative, int base) {
    ulongint sign_bit = 1ull << (8 * min((size_t)item.size, sizeof magnitude) - 1);
    return (base == 10 ? magnitude : magnitude / 2) < sign_bit + negative;
}

void rt_parse_integer(Item item, const char *text, int base, Status on_error) {
    bool negative = *text == '-';
    const char *digits = text + is_sign(*text);
    char *end;
    ulongint magnitude = strtoull(digits, &end, base);
    if (*end || is_sign(*digits) || (*text && !*digits))
        rt_fail(on_error, "'%s' is not an integer", text);
    else if (!fits(item, magnitude, negative, base))
        rt_fail(on_error, "the integer %s is too large", text);
    else
        rt_set_integer(item, negative ? -magnitude : magnitude);
}

/* An exponent is a letter, a sign or both, and then digits. */
static bool parse_exponent(const char *text, int *exponent) {
    if (strchr("EeDdQq", *text))
        text++;
    else if (!is_sign(*text))
        return false;
    bool negative = *text == '-';
    int magnitude = 0;
    for (text += is_sign(*text); isdigit((unsigned char)*text); text++)
        magnitude = min(10 * magnitude + (*text - '0'), EXPONENT_LIMIT);
    *exponent = negative ? -magnitude : magnitude;
    return !*text;
}

/* `decimals` counts if the text has no point, and `scale` if it has no exponent.
 * Both move the exponent, so that strtod rounds only once. */
void rt_parse_real(Item item, const char *text, int decimals, int scale, Status on_error) {
    static const char digits[] = "0123456789";
    const char *end = text + is_sign(*text);
    end += strspn(end, digits);
    if (*end == '.') {
        decimals = 0;
        end += 1 + strspn(end + 1, digits);
    }
    int exponent = -scale;
    if (*end && !parse_exponent(end, &exponent)) {
        rt_fail(on_error, "'%s' is not a number", text);
        return;
    }
    static Buffer number;
    char suffix[sizeof "e-2147483648"];
    number.size = 0;
    rt_store(&number, 0, text, end - text);
    rt_store(&number, number.size, suffix, sprintf(suffix, "e%d", exponent - decimals));
    rt_set_real(item, strtod(rt_string(&number), NULL));
}

void rt_parse_logical(Item item, const char *text, Status on_error) {
    int letter = toupper((unsigned char)text[*text == '.']);
    if (letter == 'T' || letter == 'F')
        rt_set_integer(item, letter == 'T');
    else
        rt_fail(on_error, "'%s' is not a logical value", text);
}
