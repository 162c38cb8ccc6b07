/* Computes with Church numerals, and checks the answers against machine arithmetic. Also checks
 * some known normal forms, and that malformed and divergent terms are refused.
 *
 * Input: the nodes in the pool and the number of problems, then for each: the operation, numbered
 * from 0 as in `enum Operation`, and two operands. The last three operations ignore the second.
 * An answer above 500, or a problem that is too much for the pool or the steps, is out of range.
 */
#include "driver.h"
#include "lambda.h"

#define MAX_ANSWER 500 /* A numeral's size is also the depth of the recursion over it. */
#define MAX_STEPS 1000000
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum Operation { SUM, PRODUCT, POWER, DIFFERENCE, REMAINDER, FACTORIAL, FIBONACCI, TRIANGLE };

static const char *const operations[] = {"add", "mul", "pow", "sub", "rem", "fact", "fib", "triangle"};

static const char *const prelude[][2] = {
    {"true", "\\t f.t"},
    {"false", "\\t f.f"},
    {"pair", "\\a b s.s a b"},
    {"fix", "\\f.(\\x.f (x x)) (\\x.f (x x))"},
    {"iszero", "\\n.n (\\x.false) true"},
    {"succ", "\\n f x.f (n f x)"},
    {"pred", "\\n f x.n (\\g h.h (g f)) (\\u.x) (\\u.u)"},
    {"add", "\\m n f x.m f (n f x)"},
    {"mul", "\\m n f.m (n f)"},
    {"pow", "\\m n f x.n m f x"},
    {"sub", "\\m n.n pred m"},
    {"rem", "fix (\\r m n.iszero (sub n m) (r (sub m n) n) m)"},
    {"fact", "fix (\\r n.iszero n 1 (mul n (r (pred n))))"},
    {"fib", "\\n.n (\\p.p (\\a b.pair b (add a b))) (pair 0 1) true"},
    {"triangle", "fix (\\r n.iszero n 0 (add n (r (pred n))))"},
};

static const char *const normal_forms[][2] = {
    {"(\\x y z.x z (y z)) true true", "\\a.a"},
    {"true 1 ((\\x.x x) (\\x.x x))", "\\a.\\b.a b"}, /* Only normal order ends. */
    {"\\y.(\\x y.x y) y", "\\a.\\b.a b"},            /* The free y is not captured. */
    {"pair (succ 1) false", "\\a.a (\\b.\\c.b (b c)) (\\b.\\c.c)"},
};

static const char *const malformed[] = {"(succ 1", "succ 1)", "\\.1", "unknown"};

static char text[256];

static void check_known_terms(void) {
    for (int k = 0; k < COUNT(normal_forms); k++) {
        Term *term = parse(normal_forms[k][0]);
        check("a known term has a normal form", term && (term = normalise(term, 100)));
        *write_term(term, 0, text, text + sizeof text - 1) = 0;
        print_text(text);
        write_char('\n');
        const char *got = text, *expected = normal_forms[k][1];
        while (*got && *got == *expected) got++, expected++;
        check("the normal form is the known one", *got == *expected);
        if (k == 0) check("the identity is no numeral", numeral_value(term) == -1);
    }
    for (int k = 0; k < COUNT(malformed); k++) check("malformed text is refused", !parse(malformed[k]));
    Term *endless = parse("(\\x.x x) (\\x.x x)");
    check("a divergent term is given up", endless && !normalise(endless, 10));
}

/* Stops early once the answer is too large. */
static int arithmetic(enum Operation operation, int m, int n) {
    int answer = 1, other = 0;
    switch (operation) {
    case SUM: return m + n;
    case PRODUCT: return m * n;
    case POWER:
        for (; n > 0 && answer <= MAX_ANSWER; n--) answer *= m;
        return answer;
    case DIFFERENCE: return m > n ? m - n : 0;
    case REMAINDER: return m % n;
    case FACTORIAL:
        for (; m > 0 && answer <= MAX_ANSWER; m--) answer *= m;
        return answer;
    case FIBONACCI:
        for (answer = 0, other = 1; m > 0 && answer <= MAX_ANSWER; m--) other += answer, answer = other - answer;
        return answer;
    default: return m * (m + 1) / 2;
    }
}

static char *append_digits(char *out, int value) {
    if (value >= 10) out = append_digits(out, value / 10);
    *out = '0' + value % 10;
    return out + 1;
}

static void write_problem(enum Operation operation, int m, int n) {
    char *out = text;
    for (const char *name = operations[operation]; *name; name++) *out++ = *name;
    *out++ = ' ';
    out = append_digits(out, m);
    if (operation < FACTORIAL) {
        *out++ = ' ';
        out = append_digits(out, n);
    }
    *out = 0;
}

void _start(void) {
    reset_pool(input_int("nodes", 400, MAX_NODES));
    for (int k = 0; k < COUNT(prelude); k++) check("the prelude parses", define(prelude[k][0], prelude[k][1]));
    check_known_terms();

    for (int problems = input_int("problems", 1, 1000); problems > 0; problems--) {
        enum Operation operation = input_int("operation", SUM, TRIANGLE);
        int m = input_int("first operand", 0, MAX_ANSWER);
        int n = input_int("second operand", operation == REMAINDER, MAX_ANSWER);
        int expected = arithmetic(operation, m, n);
        if (expected > MAX_ANSWER) stop(2, "input out of range: ", "the answer");

        write_problem(operation, m, n);
        Term *term = parse(text);
        if (term) term = normalise(term, MAX_STEPS);
        if (!term) stop(2, "input out of range: ", "too few nodes or steps");
        int answer = numeral_value(term);
        print_int(text, answer);
        check("the numeral is the answer", answer == expected);
    }
    print_int("reductions", reductions);
    print_int("collections", collections);
}
