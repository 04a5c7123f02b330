/* Formatting of counts and percentages. */
#include "format.h"

#include <inttypes.h>
#include <stdio.h>

struct formatted format_count(uint64_t count) {
	char digits[24];
	const int length = snprintf(digits, sizeof(digits), "%" PRIu64, count);
	struct formatted result = {{0}};
	for (int from = 0, to = 0; from < length; from++) {
		if (from > 0 && (length - from) % 3 == 0) {
			result.text[to++] = ',';
		}
		result.text[to++] = digits[from];
	}
	return result;
}

struct formatted format_share(double share) {
	const double percent = 100 * share;
	if (percent > 0 && percent < 0.01) {
		return (struct formatted){"<0.01%"};
	}
	if (percent > 99.9 && percent < 100) {
		return (struct formatted){">99.9%"};
	}
	struct formatted result;
	const int decimals = percent <= 0 || percent >= 100 ? 0 : percent < 1 ? 2 : 1;
	snprintf(result.text, sizeof(result.text), "%.*f%%", decimals, percent);
	return result;
}

const char *format_plural(uint64_t count) {
	return count == 1 ? "" : "s";
}
