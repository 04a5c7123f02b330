/* Jobs whose source and target may share memory. */
#ifndef DMG_PIXELS_OVERLAP_H
#define DMG_PIXELS_OVERLAP_H

#include "job.h"

/* Runs a planned job as if its source had been copied first. */
enum dmg_status dmg_job_run_overlapping(const struct dmg_job *job, struct dmg_boxes clip);

#endif
