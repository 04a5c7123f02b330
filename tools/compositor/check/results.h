/* The three forms in which findings are written. */
#ifndef TOOLS_COMPOSITOR_CHECK_RESULTS_H
#define TOOLS_COMPOSITOR_CHECK_RESULTS_H

#include <stdio.h>

#include "findings.h"

/* summary.c: each fault in words, then the surfaces and the verdict. */
void summary_print(const struct findings *findings, FILE *file);

/* json.c: one line. */
void json_print(const struct findings *findings, FILE *file);

/* report.c. Both print an error on failure. */

/* Creates the folder and its parents, and checks that it can be written to. */
bool report_prepare(const char *folder);
bool report_write(const struct findings *findings, const char *folder);

#endif
