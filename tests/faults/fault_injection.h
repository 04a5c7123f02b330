/* Runs a script of calls again and again, failing each of its allocations in turn. */
#ifndef TESTS_FAULTS_TRIAL_H
#define TESTS_FAULTS_TRIAL_H

#include "support/bitmap.h"
#include "support/heap.h"

/* Each program defines these. The first run of a script is the reference, and lacks nothing. */
extern void (*const trial_scripts[])(void);
extern const int trial_script_count;

bool trial_is_reference(void);

/* For a script in which another library leaks. It lasts for the rest of the test. */
void trial_allow_leaks(void);

/* Fails the test unless the reference had the same number, or pixels, at this step. */
void trial_match(size_t step, uint64_t number);
void trial_match_image(size_t step, pixman_image_t *image);

/* An image of opaque noise, whose allocation does not fail. */
pixman_image_t *trial_image(pixman_format_code_t format, int32_t width, int32_t height);

/* True for DMG_OK and false for DMG_ERROR_NO_MEMORY. Any other status fails the test. */
#define had_memory(call) trial_had_memory((call), #call)
bool trial_had_memory(enum dmg_status status, const char *call);

/* Check's own assertions allocate. */
#define verify(condition) ((condition) ? (void)0 : trial_fail(#condition))
void trial_fail(const char *what);

/* For a call that the script cannot do without: it failed cleanly if it can be made again. */
#define insist(call) \
	(had_memory(call) ? (void)0 : (heap_exempt(true), verify((call) == DMG_OK), heap_exempt(false)))

#endif
