/* The two halves of the history target. Each makes calls until the input ends. */
#ifndef TESTS_FUZZ_HISTORY_PARTS_H
#define TESTS_FUZZ_HISTORY_PARTS_H

#include "../fuzz.h"

void fuzz_standalone_history(struct random *random, const struct dmg_history_options *options);
void fuzz_tracker(struct random *random, const struct dmg_history_options *options);

#endif
