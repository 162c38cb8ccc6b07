/* The host interface: everything that a freestanding program may import.
 *
 * A module exports `_start`, which takes and returns nothing. Returning from it is exit status 0.
 */
#ifndef SPILLWAY_H
#define SPILLWAY_H

#define HOST(name) __attribute__((import_module("spillway"), import_name(#name))) name

/* The next whitespace-separated token of the input. */
int HOST(read_i32)(void);
double HOST(read_f64)(void);

/* The number and a newline. Floats print in the shortest form that reads back the same. */
void HOST(write_i32)(int);
void HOST(write_i64)(long long);
void HOST(write_f64)(double);

/* One byte. */
void HOST(write_char)(int);

_Noreturn void HOST(exit)(int);

/* Pure, so that the compiler may move and share calls as it does arithmetic. */
#define HOST_UNARY(name)                              \
    __attribute__((const)) double HOST(name)(double); \
    __attribute__((const)) float HOST(name##f)(float)
#define HOST_BINARY(name)                                     \
    __attribute__((const)) double HOST(name)(double, double); \
    __attribute__((const)) float HOST(name##f)(float, float)

HOST_UNARY(sqrt);
HOST_UNARY(exp);
HOST_UNARY(log);
HOST_UNARY(sin);
HOST_UNARY(cos);
HOST_UNARY(tan);
HOST_UNARY(atan);
HOST_UNARY(tanh);
HOST_BINARY(pow);
HOST_BINARY(atan2);

/* WebAssembly has instructions for these. Write (sqrt)(x) to call the import instead. */
#define sqrt(x) __builtin_sqrt(x)
#define sqrtf(x) __builtin_sqrtf(x)
#define fabs(x) __builtin_fabs(x)
#define fabsf(x) __builtin_fabsf(x)
#define floor(x) __builtin_floor(x)
#define floorf(x) __builtin_floorf(x)
#define copysign(x, y) __builtin_copysign(x, y)
#define copysignf(x, y) __builtin_copysignf(x, y)

#endif
