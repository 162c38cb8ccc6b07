#define SWEEPS 3
