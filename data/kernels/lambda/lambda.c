/* An interpreter for the untyped lambda calculus: normal-order reduction by substitution.
 *
 * Variables are de Bruijn indices, so nothing is renamed. Terms never change, so they share their
 * parts freely, and a step that exhausts the pool can be abandoned and repeated after a collection.
 * The collector therefore runs only between steps, and need not know of any temporaries.
 */
#include "lambda.h"

#include <stddef.h>

#define MAX_NAMES 128

typedef enum { VARIABLE, ABSTRACTION, APPLICATION } Tag;

struct Term {
    unsigned char tag, normal, marked;
    int reach; /* How many enclosing binders it needs: for a variable, its index plus one. */
    union {
        Term *body, *function, *next_free;
    };
    Term *argument;
};

/* A definition, or with no value a parameter in scope. Parameters come last. */
typedef struct {
    const char *text;
    int length;
    Term *value;
} Name;

/* Any other token is its own character. */
enum { END = 0, WORD = 256, NUMBER };

typedef struct {
    const char *start, *rest;
    int token, number;
} Scanner;

int reductions, collections;

static Term pool[MAX_NODES], *free_nodes;
static int pool_size, exhausted;
static Name names[MAX_NAMES];
static int name_count;

/* Storage */

/* When the pool is empty, gives a dummy, so that the builders need not test every result. */
static Term *new_node(Tag tag) {
    static Term dummy;
    Term *node = free_nodes;
    if (node) free_nodes = node->next_free;
    else node = &dummy, exhausted = 1;
    node->tag = tag;
    return node;
}

static void mark_live(Term *term) {
    if (term->marked) return;
    term->marked = 1;
    if (term->tag == ABSTRACTION) {
        mark_live(term->body);
    } else if (term->tag == APPLICATION) {
        mark_live(term->function);
        mark_live(term->argument);
    }
}

/* Keeps the definitions and `root`, which may be null. */
static void collect(Term *root) {
    if (root) mark_live(root);
    for (int k = 0; k < name_count; k++) mark_live(names[k].value);

    free_nodes = NULL;
    for (Term *node = pool; node < pool + pool_size; node++) {
        if (node->marked) {
            node->marked = 0;
        } else {
            node->next_free = free_nodes;
            free_nodes = node;
        }
    }
    exhausted = 0;
    collections++;
}

void reset_pool(int size) {
    pool_size = size;
    name_count = 0;
    collect(NULL);
    reductions = collections = 0;
}

/* Terms */

static Term *variable(int index) {
    Term *term = new_node(VARIABLE);
    term->reach = index + 1;
    term->normal = 1;
    return term;
}

static Term *abstraction(Term *body) {
    Term *term = new_node(ABSTRACTION);
    term->body = body;
    term->reach = body->reach > 0 ? body->reach - 1 : 0;
    term->normal = body->normal;
    return term;
}

static Term *application(Term *function, Term *argument) {
    Term *term = new_node(APPLICATION);
    term->function = function;
    term->argument = argument;
    term->reach = function->reach > argument->reach ? function->reach : argument->reach;
    term->normal = function->tag != ABSTRACTION && function->normal && argument->normal;
    return term;
}

static Term *numeral(int n) {
    Term *f = variable(1), *body = variable(0);
    for (; n > 0 && !exhausted; n--) body = application(f, body);
    return abstraction(abstraction(body));
}

INTRINSIC int is_variable(const Term *term, int index) {
    return term->tag == VARIABLE && term->reach == index + 1;
}

int numeral_value(const Term *term) {
    if (term->tag != ABSTRACTION || term->body->tag != ABSTRACTION) return -1;
    int n = 0;
    for (term = term->body->body; term->tag == APPLICATION; term = term->argument, n++)
        if (!is_variable(term->function, 1)) return -1;
    return is_variable(term, 0) ? n : -1;
}

/* Reduction */

/* Adds `by` to the indices that reach past `depth` binders. */
static Term *lift(Term *term, int by, int depth) {
    if (term->reach <= depth) return term;
    if (term->tag == VARIABLE) return variable(term->reach - 1 + by);
    if (term->tag == ABSTRACTION) return abstraction(lift(term->body, by, depth + 1));
    Term *function = lift(term->function, by, depth);
    return application(function, lift(term->argument, by, depth));
}

/* Puts `value` for the variable bound `depth` binders out, whose binder disappears. */
static Term *substitute(Term *term, Term *value, int depth) {
    if (term->reach <= depth) return term;
    if (is_variable(term, depth)) return depth ? lift(value, depth, 0) : value;
    if (term->tag == VARIABLE) return variable(term->reach - 2);
    if (term->tag == ABSTRACTION) return abstraction(substitute(term->body, value, depth + 1));
    Term *function = substitute(term->function, value, depth);
    return application(function, substitute(term->argument, value, depth));
}

/* Contracts the leftmost outermost redex. There must be one. */
static Term *reduce_once(Term *term) {
    if (term->tag == ABSTRACTION) return abstraction(reduce_once(term->body));
    Term *function = term->function, *argument = term->argument;
    if (function->tag == ABSTRACTION) return substitute(function->body, argument, 0);
    if (!function->normal) return application(reduce_once(function), argument);
    return application(function, reduce_once(argument));
}

Term *normalise(Term *term, int limit) {
    for (; !term->normal; limit--) {
        if (limit == 0) return NULL;
        Term *next = reduce_once(term);
        if (exhausted) {
            collect(term);
            next = reduce_once(term);
            if (exhausted) return NULL;
        }
        term = next;
        reductions++;
    }
    return term;
}

/* Text */

INTRINSIC int is_letter(char c) { return c >= 'a' && c <= 'z'; }
INTRINSIC int is_digit(char c) { return c >= '0' && c <= '9'; }

static void next_token(Scanner *s) {
    const char *p = s->rest;
    while (*p == ' ') p++;
    s->start = p;
    if (is_letter(*p)) {
        s->token = WORD;
        while (is_letter(*p)) p++;
    } else if (is_digit(*p)) {
        s->token = NUMBER;
        /* A numeral larger than the pool cannot be built, so stop counting before it overflows. */
        for (s->number = 0; is_digit(*p); p++)
            if (s->number <= MAX_NODES) s->number = 10 * s->number + (*p - '0');
    } else {
        s->token = (unsigned char)*p;
        if (*p) p++;
    }
    s->rest = p;
}

/* Searches from the innermost name, which hides the others. */
static Term *resolve_name(const char *text, int length) {
    for (int k = name_count - 1; k >= 0; k--) {
        const Name *name = &names[k];
        if (name->length != length) continue;
        int same = 0;
        while (same < length && name->text[same] == text[same]) same++;
        if (same == length) return name->value ? name->value : variable(name_count - 1 - k);
    }
    return NULL;
}

static Term *parse_term(Scanner *s);

static Term *parse_atom(Scanner *s) {
    Term *term = NULL;
    switch (s->token) {
    case WORD: term = resolve_name(s->start, s->rest - s->start); break;
    case NUMBER: term = numeral(s->number); break;
    case '(':
        next_token(s);
        term = parse_term(s);
        if (s->token != ')') return NULL;
        break;
    case '\\': {
        int outer = name_count;
        for (next_token(s); s->token == WORD && name_count < MAX_NAMES; next_token(s))
            names[name_count++] = (Name){s->start, s->rest - s->start, NULL};
        if (name_count > outer && s->token == '.') {
            next_token(s);
            term = parse_term(s);
        }
        for (; name_count > outer; name_count--)
            if (term) term = abstraction(term);
        return term;
    }
    }
    next_token(s);
    return term;
}

static Term *parse_term(Scanner *s) {
    Term *term = parse_atom(s);
    while (term && s->token != ')' && s->token != END) {
        Term *argument = parse_atom(s);
        term = argument ? application(term, argument) : NULL;
    }
    return term;
}

Term *parse(const char *text) {
    for (int attempt = 0; attempt < 2; attempt++) {
        Scanner s = {.rest = text};
        next_token(&s);
        Term *term = parse_term(&s);
        if (!exhausted) return s.token == END ? term : NULL;
        collect(NULL);
    }
    return NULL;
}

int define(const char *name, const char *text) {
    Term *value = parse(text);
    if (!value || name_count == MAX_NAMES) return 0;
    int length = 0;
    while (name[length]) length++;
    names[name_count++] = (Name){name, length, value};
    return 1;
}

INTRINSIC char *put(char c, char *out, char *end) {
    if (out < end) *out++ = c;
    return out;
}

/* a to z, then za to zz, and so on. */
INTRINSIC char *put_name(int depth, char *out, char *end) {
    for (; depth >= 26; depth -= 26) out = put('z', out, end);
    return put('a' + depth, out, end);
}

INTRINSIC char *put_operand(const Term *term, int bracket, int depth, char *out, char *end) {
    if (bracket) out = put('(', out, end);
    out = write_term(term, depth, out, end);
    return bracket ? put(')', out, end) : out;
}

char *write_term(const Term *term, int depth, char *out, char *end) {
    if (term->tag == VARIABLE) return put_name(depth - term->reach, out, end);
    if (term->tag == ABSTRACTION) {
        out = put_name(depth, put('\\', out, end), end);
        return write_term(term->body, depth + 1, put('.', out, end), end);
    }
    out = put_operand(term->function, term->function->tag == ABSTRACTION, depth, out, end);
    return put_operand(term->argument, term->argument->tag != VARIABLE, depth, put(' ', out, end), end);
}
