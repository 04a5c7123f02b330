/*
 * Measures the library's work in steps, which unlike seconds do not depend on the load. A step is
 * one basic block of the library, as the compiler counts them. Work that it hands to libc or pixman
 * is counted by its size: 16 bytes copied, set or compared, or 2 pixels composited, are one step.
 *
 * The count shares nothing with the library's own budgets. It does vary with the compiler, so
 * compare one count with another, and leave a margin.
 */
#ifndef TESTS_COST_METER_H
#define TESTS_COST_METER_H

#include <stdint.h>

/* The steps taken so far in this process. */
int64_t meter_steps(void);

#endif
