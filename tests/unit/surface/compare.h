/* Checks the library's surfaces against their models. */
#ifndef TESTS_UNIT_SURFACE_COMPARE_H
#define TESTS_UNIT_SURFACE_COMPARE_H

#include "fixture.h"

/* The callbacks of a surface whose data is its subject. Its model gets each request first. */
void compare_applied(void *data, const struct dmg_commit *commit);
void compare_merged(void *data, void *earlier, void *later);

/* Fails unless each surface agrees with its model. Call it after each request. */
void compare_all(struct fixture *fixture);

#endif
