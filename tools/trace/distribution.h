/*
 * The median of any number of values, none negative, in bounded memory. It is exact for up to
 * 4,096 different values. Beyond that, values that are nearly equal count as one.
 */
#ifndef TOOLS_TRACE_DISTRIBUTION_H
#define TOOLS_TRACE_DISTRIBUTION_H

#include "base/array.h"

struct distribution_bin {
	/* The bits of one of its values. They sort as the values do. */
	uint64_t bits;
	uint64_t count;
};

/* Starts zeroed. */
struct distribution {
	DMG_ARRAY(struct distribution_bin) bins;
	/* Values share a bin if they differ only in this many low bits. */
	unsigned ignored_bits;
	uint64_t count;
	double worst;
};

struct summary {
	double median, worst;
};

/* Returns false if memory is short. */
bool distribution_add(struct distribution *distribution, double value);

/* Frees the bins. */
struct summary distribution_finish(struct distribution *distribution);

#endif
