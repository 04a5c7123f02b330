/* Guesses why pixels are wrong, from where they lie relative to what the program declared. */
#ifndef TOOLS_COMPOSITOR_CHECK_CAUSES_H
#define TOOLS_COMPOSITOR_CHECK_CAUSES_H

#include "faults.h"

/* Writes a phrase, which is the same whenever the cause is, or nothing if none can be seen. */
void cause_describe(
	char text[static FINDINGS_TEXT_SIZE], const struct watch *watch, struct evidence evidence);

#endif
