/*
 * Streaming median of non-negative values, in bounded memory. Exact for up to 4,096 distinct
 * values; beyond that, nearly equal values share a bin.
 */
#ifndef TOOLS_TRACE_DISTRIBUTION_H
#define TOOLS_TRACE_DISTRIBUTION_H

#include "base/array.h"

struct distribution_bin {
	/* The bit pattern of one of its values. Non-negative doubles sort like their bits. */
	uint64_t bits;
	uint64_t count;
};

/* Zero-initialize before use. */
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

/* Returns false if out of memory. */
bool distribution_add(struct distribution *distribution, double value);

/* Frees the bins. */
struct summary distribution_finish(struct distribution *distribution);

#endif
