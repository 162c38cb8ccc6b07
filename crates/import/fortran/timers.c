/* The timers. All read the monotonic clock, which starts with the program. */
#include "runtime.h"

#include <time.h>

longint rt_nanoseconds(bool is_calendar) {
    struct timespec now;
    if (clock_gettime(is_calendar ? CLOCK_REALTIME : CLOCK_MONOTONIC, &now) != 0)
        rt_die("the host has no clock");
    return (longint)now.tv_sec * NANO + now.tv_nsec;
}

doublereal rt_seconds(void) { return (doublereal)rt_nanoseconds(false) / NANO; }

WEAK doublereal second_(void) { return rt_seconds(); }

/* Sets the user time and the system time, and gives their sum. */
static doublereal split_time(char *times, ftnlen size, doublereal seconds) {
    rt_set_real((Item){times, size}, seconds);
    rt_set_real((Item){times + size, size}, 0);
    return rt_get_real((Item){times, size});
}

doublereal rt_etime(void *times, ftnlen size) { return split_time(times, size, rt_seconds()); }

WEAK doublereal etime_(real times[2]) { return rt_etime(times, sizeof *times); }

doublereal rt_dtime(void *times, ftnlen size) {
    static doublereal latest;
    doublereal before = latest;
    latest = rt_seconds();
    return split_time(times, size, latest - before);
}

longint rt_clock_rate(ftnlen size) { return size == sizeof(longint) ? NANO : MILLI; }

longint rt_clock_max(ftnlen size) { return (1ull << (8 * size - 1)) - 1; }

longint rt_clock_count(ftnlen size) {
    return rt_nanoseconds(false) / (NANO / rt_clock_rate(size)) & rt_clock_max(size);
}

integer rt_mclock_0(void) {
    return rt_nanoseconds(false) / (NANO / MICRO) & rt_clock_max(sizeof(integer));
}
