/*
 * The fuzz target interface. Inside a target, the choices of support/random.h are read from the
 * input, so the unit tests' models and oracles work unchanged.
 */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "support/bitmap.h"

/* Each target defines this. It must free all that it allocates. A failed check aborts. */
void fuzz_run(const uint8_t *data, size_t size);

/* Whether input remains. Past its end, choices are pseudo-random, so that loops still terminate. */
bool fuzz_has_input(void);

/* The entry for libFuzzer, AFL++ and replay.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
