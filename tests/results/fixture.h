/* Findings made by hand. */
#ifndef TESTS_RESULTS_FIXTURE_H
#define TESTS_RESULTS_FIXTURE_H

#include "live.h"
#include "results.h"
#include "support/suite.h"

/* A clean run with no surface. */
struct findings *sample_create(void);
void sample_destroy(struct findings *findings);

/* A window that was checked in full. Ids count from 10. */
struct surface_findings *sample_add_surface(
	struct findings *findings, const char *name, int32_t width, int32_t height);

/* A fault of the last surface, with no pictures. */
struct fault *sample_add_fault(struct findings *findings, enum fault_kind kind, struct rect area);

#define assert_has(text, part) \
	ck_assert_msg(strstr(text, part), "no '%s' in: %s", part, live_tail(text))
#define assert_lacks(text, part) \
	ck_assert_msg(!strstr(text, part), "'%s' is in: %s", part, live_tail(text))

#endif
