/* The date and the time of day, in UTC. */
#include "runtime.h"

#include <time.h>

enum { TEXT_SIZE = 32, SECONDS_IN_DAY = 24 * 60 * 60, TM_FIRST_YEAR = 1900 };

typedef struct {
    struct tm date;
    int milliseconds;
} Moment;

static Moment now(void) {
    longint milliseconds = rt_nanoseconds(true) / (NANO / MILLI);
    time_t seconds = milliseconds / MILLI;
    return (Moment){*gmtime(&seconds), milliseconds % MILLI};
}

/* `to` is null if the argument is absent. */
static void set_text(char *to, ftnlen length, const char *format, Moment moment) {
    char text[TEXT_SIZE];
    if (to)
        s_copy(to, text, length, strftime(text, sizeof text, format, &moment.date));
}

static void set_integers(char *to, ftnlen size, const int *values, int count) {
    for (int i = 0; to && i < count; i++)
        rt_set_integer((Item){to + i * size, size}, values[i]);
}

void rt_date_and_time(char *date, ftnlen date_length, char *time, ftnlen time_length, char *zone,
                      ftnlen zone_length, void *values, ftnlen size) {
    Moment moment = now();
    char time_format[TEXT_SIZE];
    sprintf(time_format, "%%H%%M%%S.%03d", moment.milliseconds);
    set_text(date, date_length, "%Y%m%d", moment);
    set_text(time, time_length, time_format, moment);
    set_text(zone, zone_length, "+0000", moment);
    struct tm t = moment.date;
    int year = t.tm_year + TM_FIRST_YEAR, minutes_from_utc = 0;
    int fields[] = {year,      t.tm_mon + 1, t.tm_mday, minutes_from_utc,
                    t.tm_hour, t.tm_min,     t.tm_sec,  moment.milliseconds};
    set_integers(values, size, fields, sizeof fields / sizeof *fields);
}

void rt_format_now(const char *format, char *to, ftnlen length) {
    set_text(to, length, format, now());
}

void rt_itime(void *values, ftnlen size) {
    struct tm t = now().date;
    set_integers(values, size, (int[]){t.tm_hour, t.tm_min, t.tm_sec}, 3);
}

void rt_idate(void *values, ftnlen size) {
    struct tm t = now().date;
    set_integers(values, size, (int[]){t.tm_mday, t.tm_mon + 1, t.tm_year + TM_FIRST_YEAR}, 3);
}

integer rt_time_0(void) { return rt_nanoseconds(true) / NANO; }

doublereal rt_secnds(doublereal since) {
    doublereal today = (doublereal)(rt_nanoseconds(true) % ((longint)SECONDS_IN_DAY * NANO)) / NANO;
    /* Rounding to REAL can put `since` a little ahead. If it is far ahead, midnight has passed. */
    return since > today + 1 ? today + SECONDS_IN_DAY - since : max(today - since, 0);
}
