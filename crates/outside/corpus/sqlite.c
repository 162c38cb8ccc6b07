/* Runs the SQL on stdin in a database in memory, and prints the rows. */
#include "driver.h"
#include "sqlite3.h"

static char script[INPUT_ROOM];

static int print_row(void *unused, int count, char **values, char **names) {
    for (int i = 0; i < count; i++) printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(int argc, char **argv) {
    int repeats = repeat_count(argc, argv);
    read_input(script);
    while (repeats--) {
        sqlite3 *database;
        if (sqlite3_open(":memory:", &database) || sqlite3_exec(database, script, print_row, NULL, NULL)) {
            fprintf(stderr, "%s\n", sqlite3_errmsg(database));
            return 1;
        }
        sqlite3_close(database);
    }
    return 0;
}
