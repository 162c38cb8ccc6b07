/* The entry point of a program whose main unit is Fortran. */

int MAIN__(void);

int main(void) {
    MAIN__();
    return 0;
}
