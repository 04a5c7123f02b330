/* Expected results of mappings, found by binary search where the library divides. */
#ifndef TESTS_FUZZ_MAPPED_H
#define TESTS_FUZZ_MAPPED_H

#include "shape.h"

bool is_valid_ratio(struct dmg_ratio ratio);
bool is_valid_mapping(const struct dmg_mapping *mapping);

/* These take valid arguments only. */
struct shape expect_scaled(
	struct dmg_boxes boxes, struct dmg_ratio ratio, enum dmg_rounding rounding);
struct shape expect_mapped(struct dmg_boxes boxes, const struct dmg_mapping *mapping,
	bool to_surface, enum dmg_rounding rounding);

#endif
