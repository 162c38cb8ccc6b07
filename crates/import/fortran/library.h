/* The library routines that old programs call in several forms.
 *
 * A WebAssembly function has one signature, and f2c passes no types. So a macro
 * turns each call into the form for its number of arguments, hidden lengths
 * included: `rand_(&i)` into `rt_rand_1(&i)`. The form is a macro as well, which
 * sees the types. f2c's declaration `rand_()` becomes that of the form without
 * arguments, which is a function. A form that does not exist fails to build.
 *
 * The compiler driver defines RT_OWN_name, for each such macro tested here, if the
 * program has a routine of that name. The call is then left as it is. */
#ifndef SPILLWAY_LIBRARY_H
#define SPILLWAY_LIBRARY_H

/* `size` is that of each element. */
doublereal rt_seconds(void);
doublereal rt_etime(void *times, ftnlen size);
doublereal rt_dtime(void *times, ftnlen size);
longint rt_clock_count(ftnlen size), rt_clock_rate(ftnlen size), rt_clock_max(ftnlen size);
void rt_date_and_time(char *date, ftnlen date_length, char *time, ftnlen time_length, char *zone,
                      ftnlen zone_length, void *values, ftnlen size);
/* Takes a format of `strftime`. */
void rt_format_now(const char *format, char *to, ftnlen length);
void rt_itime(void *values, ftnlen size);
void rt_idate(void *values, ftnlen size);
doublereal rt_secnds(doublereal since);
void rt_srand(integer seed);
integer rt_irand(integer flag);
doublereal rt_rand(integer flag);
void rt_getenv(const char *name, char *to, ftnlen name_length, ftnlen length);
ftnlen rt_trimmed_length(const char *text, ftnlen length);

#ifndef RT_IS_RUNTIME

#define RT_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define RT_COUNT(...) RT_NINTH(__VA_ARGS__ __VA_OPT__(, ) 8, 7, 6, 5, 4, 3, 2, 1, 0, )
#define RT_PASTE(name, count) name##_##count
#define RT_NAME(name, count) RT_PASTE(name, count)
#define RT_FORM(name, ...) RT_NAME(name, RT_COUNT(__VA_ARGS__))(__VA_ARGS__)

/* An argument, and for an array the size of its elements. Any other type fails to compile. */
#define RT_REAL(p) _Generic(p, real *: p, doublereal *: p)
#define RT_INTEGER(p) _Generic(p, shortint *: p, integer *: p, longint *: p)
#define RT_TEXT(p) _Generic(p, char *: p)
#define RT_REALS(p) RT_REAL(p), sizeof *(p)
#define RT_INTEGERS(p) RT_INTEGER(p), sizeof *(p)

/* ---- Timers ---- */

#ifndef RT_OWN_cpu_time__
#define cpu_time__(...) RT_FORM(rt_cpu_time, __VA_ARGS__)
#define rt_cpu_time_1(t) (*RT_REAL(t) = rt_seconds())
#endif

/* Only CALL SECOND(T) assigns, since the function's argument may be a constant. */
#ifndef RT_OWN_second_
#define second_(...) RT_FORM(rt_second, __VA_ARGS__)
#define rt_second_0() second_()
#define rt_second_1(t) _Generic(second_(), int: *(t) = rt_seconds(), default: rt_seconds())
#endif

#ifndef RT_OWN_etime_
#define etime_(...) RT_FORM(rt_etime, __VA_ARGS__)
#define rt_etime_0() etime_()
#define rt_etime_1(times) rt_etime(RT_REALS(times))
#define rt_etime_2(times, sum) (*RT_REAL(sum) = rt_etime_1(times))
#endif

#ifndef RT_OWN_dtime_
#define dtime_(...) RT_FORM(rt_dtime, __VA_ARGS__)
#define rt_dtime_1(times) rt_dtime(RT_REALS(times))
#define rt_dtime_2(times, sum) (*RT_REAL(sum) = rt_dtime_1(times))
#endif

/* The smallest of the integer arguments decides the rate. A real rate holds any. */
#ifndef RT_OWN_system_clock__
#define system_clock__(...) RT_FORM(rt_system_clock, __VA_ARGS__)
#define RT_RATE_SIZE(r) _Generic(r, real *: sizeof(longint), default: sizeof *(r))
#define RT_CLOCK(c, r, size) (*RT_INTEGER(c) = rt_clock_count(size), *(r) = rt_clock_rate(size))
#define rt_system_clock_1(c) (*RT_INTEGER(c) = rt_clock_count(sizeof *(c)))
#define rt_system_clock_2(c, r) RT_CLOCK(c, r, min(sizeof *(c), RT_RATE_SIZE(r)))
#define rt_system_clock_3(c, r, m) \
    ({ \
        ftnlen rt_size = min(min(sizeof *(c), RT_RATE_SIZE(r)), sizeof *(m)); \
        RT_CLOCK(c, r, rt_size), *RT_INTEGER(m) = rt_clock_max(rt_size); \
    })
#endif

#ifndef RT_OWN_mclock_
#define mclock_(...) RT_FORM(rt_mclock, __VA_ARGS__)
#endif

/* ---- The calendar ---- */

/* f2c may drop the length of TIME or of ZONE if an earlier call had fewer strings. They are then
 * taken to have the 10 and 5 characters that the standard asks for. */
#ifndef RT_OWN_date_and_time__
#define date_and_time__(...) RT_FORM(rt_date_and_time, __VA_ARGS__)
#define RT_IF_LENGTH(x, yes, no) _Generic(x, ftnlen: yes, default: no)
#define rt_date_and_time_2(d, dl) rt_date_and_time(RT_TEXT(d), dl, 0, 0, 0, 0, 0, 0)
#define rt_date_and_time_3(d, t, dl) rt_date_and_time_4(d, t, dl, 10)
#define rt_date_and_time_4(d, t, dl, tl) rt_date_and_time(d, dl, RT_TEXT(t), tl, 0, 0, 0, 0)
#define rt_date_and_time_5(d, t, z, dl, x) rt_date_and_time(d, dl, t, 10, RT_TEXT(z), 5, 0, 0)
#define rt_date_and_time_6(d, t, z, x, y, w) \
    rt_date_and_time(d, RT_IF_LENGTH(x, x, y), t, RT_IF_LENGTH(x, y, 10), RT_TEXT(z), \
                     RT_IF_LENGTH(x, w, 5), RT_INTEGERS(RT_IF_LENGTH(x, (integer *)0, x)))
#define rt_date_and_time_7(d, t, z, v, dl, tl, zl) \
    rt_date_and_time(d, dl, t, tl, z, zl, RT_INTEGERS(v))
#endif

#ifndef RT_OWN_time_
#define time_(...) RT_FORM(rt_time, __VA_ARGS__)
#define rt_time_2(to, length) rt_format_now("%H:%M:%S", RT_TEXT(to), length)
#endif

#ifndef RT_OWN_date_
#define date_(...) RT_FORM(rt_date, __VA_ARGS__)
#define rt_date_2(to, length) rt_format_now("%d-%b-%y", RT_TEXT(to), length)
#endif

/* The function and the subroutine have the same arguments. */
#ifndef RT_OWN_fdate_
#define fdate_(...) RT_FORM(rt_fdate, __VA_ARGS__)
#define rt_fdate_2(to, length) rt_format_now("%a %b %e %H:%M:%S %Y", RT_TEXT(to), length)
#endif

#ifndef RT_OWN_itime_
#define itime_(...) RT_FORM(rt_itime, __VA_ARGS__)
#define rt_itime_1(values) rt_itime(RT_INTEGERS(values))
#endif

#ifndef RT_OWN_idate_
#define idate_(...) RT_FORM(rt_idate, __VA_ARGS__)
#define rt_idate_1(values) rt_idate(RT_INTEGERS(values))
#define rt_idate_3(month, day, year) \
    ({ \
        integer rt_today[3]; \
        rt_idate_1(rt_today); \
        *(day) = rt_today[0], *(month) = rt_today[1], *(year) = rt_today[2] % 100; \
    })
#endif

#ifndef RT_OWN_secnds_
#define secnds_(...) RT_FORM(rt_secnds, __VA_ARGS__)
#define rt_secnds_1(since) rt_secnds(*(since))
#endif

/* ---- Random numbers ---- */

#ifndef RT_OWN_rand_
#define rand_(...) RT_FORM(rt_rand, __VA_ARGS__)
#define rt_rand_1(flag) rt_rand(*(flag))
#endif

#ifndef RT_OWN_irand_
#define irand_(...) RT_FORM(rt_irand, __VA_ARGS__)
#define rt_irand_1(flag) rt_irand(*(flag))
#endif

#ifndef RT_OWN_srand_
#define srand_(...) RT_FORM(rt_srand, __VA_ARGS__)
#define rt_srand_1(seed) rt_srand(*(seed))
#endif

/* ---- The error function, in the precision of its argument ---- */

#define RT_IN_PRECISION(function, x) ((__typeof__(*RT_REAL(x)))__builtin_##function(*(x)))

#ifndef RT_OWN_erf_
#define erf_(...) RT_FORM(rt_erf, __VA_ARGS__)
#endif
#ifndef RT_OWN_derf_
#define derf_(...) RT_FORM(rt_erf, __VA_ARGS__)
#endif
#define rt_erf_1(x) RT_IN_PRECISION(erf, x)

#ifndef RT_OWN_erfc_
#define erfc_(...) RT_FORM(rt_erfc, __VA_ARGS__)
#endif
#ifndef RT_OWN_derfc_
#define derfc_(...) RT_FORM(rt_erfc, __VA_ARGS__)
#endif
#define rt_erfc_1(x) RT_IN_PRECISION(erfc, x)

/* ---- Strings and the process ---- */

#ifndef RT_OWN_lnblnk_
#define lnblnk_(...) RT_FORM(rt_lnblnk, __VA_ARGS__)
#endif
#ifndef RT_OWN_len_trim__
#define len_trim__(...) RT_FORM(rt_lnblnk, __VA_ARGS__)
#endif
#define rt_lnblnk_2(text, length) rt_trimmed_length(RT_TEXT(text), length)

#ifndef RT_OWN_getenv_
#define getenv_(...) RT_FORM(rt_getenv, __VA_ARGS__)
#define rt_getenv_4 rt_getenv
#endif

#ifndef RT_OWN_exit_
int exit_();
#define exit_(...) RT_FORM(rt_exit, __VA_ARGS__)
#define rt_exit_1(status) exit_(status)
#endif

#ifndef RT_OWN_flush_
int flush_();
#define flush_(...) RT_FORM(rt_flush, __VA_ARGS__)
#define rt_flush_1(unit) flush_(unit)
#endif

#endif
#endif
