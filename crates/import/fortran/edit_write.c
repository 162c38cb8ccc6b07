/* Data edit descriptors on output. Where the standard leaves a choice, this
 * makes libf2c's: no zero before the point, and E as the letter for D too. */
#include "runtime.h"

enum {
    MAX_DECIMALS = 400,
    NUMBER_SIZE = 2 * MAX_DECIMALS, /* room for the 309 digits before the point too */
    DEFAULT_EXPONENT_DIGITS = 2,
};

/* Pads and signs a field for `length` more characters. If they cannot fit, it
 * fills the field with asterisks and returns false. */
static bool open_field(int width, int length, bool negative, Modes modes) {
    int sign = negative || modes.plus;
    if (length + sign > width) {
        rt_put_repeated('*', width);
        return false;
    }
    rt_put_repeated(' ', width - length - sign);
    rt_put(negative ? "-" : "+", sign);
    return true;
}

static void put_field(int width, const char *text, bool negative, Modes modes) {
    int length = strlen(text);
    if (open_field(width, length, negative, modes))
        rt_put(text, length);
}

/* O and Z show the item's bits, without a sign. */
static void write_integer(const Edit *edit, Modes modes, Item item) {
    longint value = rt_get_integer(item);
    bool negative = edit->base == 10 && value < 0;
    ulongint magnitude = negative ? -(ulongint)value : (ulongint)value;
    if (edit->base != 10 && item.size < (int)sizeof value)
        magnitude &= (1ull << 8 * item.size) - 1;
    char digits[8 * sizeof value], *end = digits + sizeof digits, *first = end;
    for (; magnitude; magnitude /= edit->base)
        *--first = "0123456789ABCDEF"[magnitude % edit->base];
    int count = end - first, length = max(count, edit->digits);
    modes.plus &= edit->base == 10 && length > 0;
    if (open_field(edit->width, length, negative, modes)) {
        rt_put_repeated('0', length - count);
        rt_put(first, count);
    }
}

static void write_fixed(int width, int decimals, Modes modes, double x) {
    for (int i = 0; i < abs(modes.scale); i++)
        x *= modes.scale > 0 ? 10 : 0.1;
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%#.*f", decimals, fabs(x));
    bool rounds_to_zero = !text[strspn(text, "0.")];
    put_field(width, text + (text[0] == '0' && decimals > 0), x < 0 && !rounds_to_zero, modes);
}

/* Rounds |x| to `count` digits, and returns e such that it is 0.digits * 10**e. */
static int round_to_digits(char digits[NUMBER_SIZE], int count, double x) {
    snprintf(digits, NUMBER_SIZE, "%#.*e", count - 1, fabs(x));
    int exponent = atoi(strchr(digits, 'e') + 1) + 1;
    memmove(digits + 1, digits + 2, count - 1);
    return exponent;
}

/* Without Ee, a third digit takes the place of the letter. Returns the length,
 * or 0 if the exponent does not fit. */
static int format_exponent(char text[NUMBER_SIZE], int exponent, int digits) {
    if (digits == ABSENT)
        return sprintf(text, abs(exponent) < 100 ? "E%+03d" : "%+d", exponent);
    int length = snprintf(text, NUMBER_SIZE, "E%+0*d", digits + 1, exponent);
    return length == digits + 2 ? length : 0;
}

static void write_exponential(const Edit *edit, Modes modes, double x) {
    int scale = modes.scale, whole = max(scale, 0), zeros = max(-scale, 0);
    int count = scale > 0 ? edit->digits + 1 : edit->digits - zeros;
    if (!isfinite(x)) {
        put_field(edit->width, isnan(x) ? "NAN" : "INF", x < 0, modes);
        return;
    }
    if (count < max(whole, 1)) { /* the scale factor is out of range */
        rt_put_repeated('*', edit->width);
        return;
    }
    char digits[NUMBER_SIZE], suffix[NUMBER_SIZE];
    int exponent = round_to_digits(digits, count, x) - scale;
    int suffix_length = format_exponent(suffix, x == 0 ? 0 : exponent, edit->exponent_digits);
    if (suffix_length == 0) {
        rt_put_repeated('*', edit->width);
    } else if (open_field(edit->width, zeros + count + 1 + suffix_length, x < 0, modes)) {
        rt_put(digits, whole);
        rt_put(".", 1);
        rt_put_repeated('0', zeros);
        rt_put(digits + whole, count - whole);
        rt_put(suffix, suffix_length);
    }
}

/* F if d digits can show the value, with blanks where the exponent would be. */
static void write_general(const Edit *edit, Modes modes, double x) {
    int whole = x == 0;
    for (double limit = 1; whole <= edit->digits && fabs(x) >= limit; limit *= 10)
        whole++;
    if (whole > edit->digits || (x != 0 && fabs(x) < 0.1)) {
        write_exponential(edit, modes, x);
        return;
    }
    int e = edit->exponent_digits == ABSENT ? DEFAULT_EXPONENT_DIGITS : edit->exponent_digits;
    modes.scale = 0;
    write_fixed(edit->width - (e + 2), edit->digits - whole, modes, x);
    rt_put_repeated(' ', e + 2);
}

static void write_real(const Edit *edit, Modes modes, double x) {
    if (edit->digits > MAX_DECIMALS || edit->exponent_digits > MAX_DECIMALS)
        rt_fail(IO_BAD_FORMAT, "a descriptor asks for more than %d digits", MAX_DECIMALS);
    else if (edit->kind == EDIT_FIXED)
        write_fixed(edit->width, edit->digits, modes, x);
    else if (edit->kind == EDIT_EXPONENT)
        write_exponential(edit, modes, x);
    else
        write_general(edit, modes, x);
}

static void put_right_aligned(int width, const char *text, int length) {
    rt_put_repeated(' ', width - length);
    rt_put(text, min(width, length));
}

void rt_edit_write(const Edit *edit, Modes modes, Item item) {
    if (edit->kind == EDIT_CHARACTER)
        put_right_aligned(edit->width == ABSENT ? item.size : edit->width, item.at, item.size);
    else if (edit->kind == EDIT_LOGICAL)
        put_right_aligned(edit->width, rt_get_integer(item) ? "T" : "F", 1);
    else if (edit->kind == EDIT_INTEGER)
        write_integer(edit, modes, item);
    else
        write_real(edit, modes, rt_get_real(item));
}
