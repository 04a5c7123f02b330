/* The sentences that the summary and the report share. Each is plain text with no line break. */
#ifndef TOOLS_COMPOSITOR_CHECK_SUMMARY_H
#define TOOLS_COMPOSITOR_CHECK_SUMMARY_H

#include <stdio.h>

#include "findings.h"

/* A labelled line about a fault. */
struct fault_detail {
	const char *label;
	void (*write)(FILE *file, const struct fault *fault);
	/* NULL if every fault has this line. */
	bool (*applies)(const struct fault *fault);
};

/* Ends with a NULL label. */
extern const struct fault_detail summary_fault_details[];

void summary_write_fault(FILE *file, const struct fault *fault);
void summary_write_excused_fault(FILE *file, const struct fault *fault);
void summary_write_unlisted(FILE *file, size_t count, const char *noun);
void summary_write_surface(FILE *file, const struct surface_findings *surface);
void summary_write_buffers(FILE *file, const struct surface_findings *surface);
void summary_write_waste(FILE *file, const struct pixel_counts *pixels);
/* For a surface that has an `unchecked_reason`. */
void summary_write_unchecked(FILE *file, const struct surface_findings *surface);
/* For a run that did not fail: whether it came to rest, and whether all was checked. */
void summary_write_coverage(FILE *file, const struct findings *findings);
void summary_write_verdict(FILE *file, const struct findings *findings);

/* Orders the listed surfaces by how much they matter, and returns their number. */
size_t summary_sort_surfaces(
	const struct findings *findings, const struct surface_findings *order[MAX_LISTED_SURFACES]);

#endif
