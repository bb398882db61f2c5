// Included before each mutant. Its time is counted in loop iterations, so that a verdict does not
// depend on how busy the machine is.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

extern long iterations_left;
extern long bounded_iterations;

#define COUNT_ITERATION() (--iterations_left < 0 ? _Exit(1) : (void)0)
#define while(...) while (COUNT_ITERATION(), (__VA_ARGS__))
#define for(...) for (__VA_ARGS__) if (COUNT_ITERATION(), 0) {} else

// A slightly out-of-range index reads these zeros, and not an address that changes between runs.
char margin[4096];
