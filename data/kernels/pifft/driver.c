/* Computes pi, and checks every digit against Machin's formula, summed in decimal with no transforms.
 *
 * Input: the number of problems, then for each: decimals of pi, and bits in a limb.
 */
#include "driver.h"
#include "pifft.h"

#define BILLION 1000000000
#define EXTRA_GROUPS 4 /* The whole part, a group that is partly used, and two to absorb truncation. */
#define MAX_GROUPS (MAX_DIGITS / 9 + EXTRA_GROUPS)

static Arithmetic arithmetic;
static char text[MAX_DIGITS + 3];
static long long machin[MAX_GROUPS]; /* The whole part, then nine decimals in each. */

/* Adds sign * factor * atan(1 / x), leaving the carries for later. */
static void add_arctangent(int groups, int sign, int factor, int x) {
    long long power[MAX_GROUPS];
    for (int i = 0; i < groups; i++) power[i] = i == 0 ? factor * x : 0;
    for (int odd = 1, first = 0; first < groups; odd += 2, sign = -sign) {
        long long power_rest = 0, term_rest = 0;
        for (int i = first; i < groups; i++) {
            power_rest = power_rest * BILLION + power[i];
            power[i] = power_rest / (x * x);
            power_rest %= x * x;
            term_rest = term_rest * BILLION + power[i];
            machin[i] += sign * (term_rest / odd);
            term_rest %= odd;
        }
        while (first < groups && power[first] == 0) first++;
    }
}

/* pi = 16 atan(1/5) - 4 atan(1/239). */
static void sum_machin(int groups) {
    for (int i = 0; i < groups; i++) machin[i] = 0;
    add_arctangent(groups, 1, 16, 5);
    add_arctangent(groups, -1, 4, 239);
    for (int i = groups - 1; i > 0; i--) {
        long long carry = machin[i] / BILLION - (machin[i] % BILLION < 0);
        machin[i] -= carry * BILLION;
        machin[i - 1] += carry;
    }
}

static int agrees_with_machin(int digits) {
    sum_machin(digits / 9 + EXTRA_GROUPS);
    for (int i = 0, unit = 0; i < digits; i++, unit /= 10) {
        if (unit == 0) unit = BILLION / 10;
        if (text[2 + i] != '0' + machin[1 + i / 9] / unit % 10) return 0;
    }
    return text[0] == '0' + machin[0] && text[1] == '.' && text[2 + digits] == 0;
}

void _start(void) {
    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        int digits = input_int("decimals", 1, MAX_DIGITS);
        int bits = input_int("bits in a limb", MIN_LIMB_BITS, MAX_LIMB_BITS);
        int iterations = agm_pi(&arithmetic, text, digits, bits);
        print_text(text);
        write_char('\n');
        print_int("iterations", iterations);
        check_error("convolution - nearest whole number", arithmetic.rounding, 0.05);
        check("the digits are those of Machin's formula", agrees_with_machin(digits));
    }
}
