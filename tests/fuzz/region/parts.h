/* The two halves of the region target. Each makes calls until the input ends. */
#ifndef TESTS_FUZZ_REGION_PARTS_H
#define TESTS_FUZZ_REGION_PARTS_H

#include "../fuzz.h"

void fuzz_algebra(struct random *random);
void fuzz_accumulators(struct random *random);

#endif
