/* What the driver's files share. Nothing in them is measured. */
#ifndef CHECKS_H
#define CHECKS_H

#include "driver.h"
#include "wave5.h"

extern Species electrons;

/* An empty box. */
void set_box(int columns, int rows, Wall kind);

/* The same field everywhere in the box. */
void set_uniform(Vec e, Vec b);

/* One step of Yee's scheme, with E and B at the same time before and after. */
void leapfrog(void);

void check_transform(int length);
void check_vacuum(const Wave *wave, int steps);
void check_absorption(int direction, int depth);
void check_fluid(Vec flow);
void check_gyration(Vec u);
void check_pinch(Vec u, int steps);
void check_moments(void);
void check_collisions(float rate);

#endif
