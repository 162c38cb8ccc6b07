#ifndef ITEMS
#error "give the number of items, as in -D ITEMS=50"
#endif

void sort(unsigned *items, int count);
unsigned checksum(const unsigned *items, int count);
