/*
 * What a fuzz target provides and uses. While it runs, the choices of support/random.h are read
 * from the input, so the models and oracles of the unit tests serve here too.
 */
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "support/bitmap.h"

/* Each target defines this. It frees all that it makes, and a failed check aborts. */
void fuzz_run(const uint8_t *data, size_t size);

/* Whether choices remain. After the last, they are pseudo-random, so that loops still end. */
bool fuzz_has_input(void);

/* The entry for libFuzzer, AFL++ and replay.c. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
