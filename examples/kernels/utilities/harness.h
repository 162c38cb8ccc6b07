/* What the kernels share. -D SMALL chooses the small size. */
#ifdef SMALL
#define N 12
#else
#define N 60
#endif

void fill(double *values, int count);
void start_timer(void);
/* Prints a checksum to stdout, and the time to stderr. */
void report(const double *values, int count);
