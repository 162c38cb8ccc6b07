/* The manufactured solution at a point. */
#include "manufactured.h"

void exact(RealIn x, RealIn y, RealIn z, Real value) {
    double position[3] = {*x, *y, *z};
    for (int m = 0; m < 5; m++) value[m] = manufactured(&shape[m], position, 0).value;
}
