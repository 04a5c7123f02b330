/* A sorted histogram whose bins are merged when there are too many. */
#include "distribution.h"

enum {
	MAX_BINS = 4096
};

union number {
	double value;
	uint64_t bits;
};

/* Binary search for the first bin that is not below `bits`. */
static size_t find_bin(const struct distribution *distribution, uint64_t bits) {
	const uint64_t lowest = bits >> distribution->ignored_bits << distribution->ignored_bits;
	size_t first = 0, end = distribution->bins.count;
	while (first < end) {
		const size_t middle = (first + end) / 2;
		if (distribution->bins.items[middle].bits < lowest) {
			first = middle + 1;
		} else {
			end = middle;
		}
	}
	return first;
}

static bool share_bin(const struct distribution *distribution, uint64_t a, uint64_t b) {
	return (a ^ b) >> distribution->ignored_bits == 0;
}

static void coarsen(struct distribution *distribution) {
	distribution->ignored_bits++;
	struct distribution_bin *bins = distribution->bins.items;
	size_t last = 0;
	for (size_t i = 1; i < distribution->bins.count; i++) {
		if (!share_bin(distribution, bins[last].bits, bins[i].bits)) {
			bins[++last] = bins[i];
			continue;
		}
		if (bins[i].count > bins[last].count) {
			bins[last].bits = bins[i].bits;
		}
		bins[last].count += bins[i].count;
	}
	distribution->bins.count = last + 1;
}

bool distribution_add(struct distribution *distribution, double value) {
	const uint64_t bits = (union number){.value = value}.bits;
	const size_t count = distribution->bins.count, index = find_bin(distribution, bits);
	if (index == count || !share_bin(distribution, distribution->bins.items[index].bits, bits)) {
		if (!DMG_RESERVE(&distribution->bins, count + 1)) {
			return false;
		}
		struct distribution_bin *bin = &distribution->bins.items[index];
		memmove(bin + 1, bin, (count - index) * sizeof(*bin));
		*bin = (struct distribution_bin){.bits = bits};
		distribution->bins.count++;
	}
	distribution->bins.items[index].count++;
	distribution->count++;
	distribution->worst = value > distribution->worst ? value : distribution->worst;
	while (distribution->bins.count > MAX_BINS) {
		coarsen(distribution);
	}
	return true;
}

static double value_at_rank(const struct distribution *distribution, uint64_t rank) {
	for (size_t i = 0; i < distribution->bins.count; i++) {
		const struct distribution_bin bin = distribution->bins.items[i];
		if (rank < bin.count) {
			return (union number){.bits = bin.bits}.value;
		}
		rank -= bin.count;
	}
	return 0;
}

struct summary distribution_finish(struct distribution *distribution) {
	const double lower = value_at_rank(distribution, (distribution->count - 1) / 2);
	const double upper = value_at_rank(distribution, distribution->count / 2);
	const struct summary summary = {(lower + upper) / 2, distribution->worst};
	free(distribution->bins.items);
	*distribution = (struct distribution){0};
	return summary;
}
