/* What a run of damage-check found. Boxes and images are in buffer space. */
#ifndef TOOLS_COMPOSITOR_CHECK_FINDINGS_H
#define TOOLS_COMPOSITOR_CHECK_FINDINGS_H

#include "surface.h"

enum {
	/* Further ones count only in the totals. */
	MAX_LISTED_SURFACES = 256,
	MAX_LISTED_FAULTS = 32,
	MAX_LISTED_REQUESTS = 256,
	FINDINGS_TEXT_SIZE = 256,
};

struct pixel_counts {
	/* Without the excused ones. */
	uint64_t stale, forgotten, excused;
	/* Without first buffers and resizes. Waste is declared less changed. */
	uint64_t declared, changed;
};

struct surface_findings {
	/* The wl_surface's id in its client's WAYLAND_DEBUG log. */
	uint32_t id;
	/* Its window's title, or app id, or layer namespace. It is any bytes that the client sent. */
	char name[FINDINGS_TEXT_SIZE];
	/* Such as "window", "popup", "subsurface", "layer surface" or "cursor". */
	const char *role;
	/* Of its last buffer. */
	int32_t width, height;
	uint64_t commits, buffers;
	struct pixel_counts pixels;

	/* How much of the last buffer was checked for forgotten pixels. */
	uint64_t checked_pixels;
	/* Why the rest was not, as a phrase, or NULL if all was. */
	const char *unchecked_reason;

	/*
	 * Only for a report, and NULL without waste: how often each pixel was declared without
	 * changing, in rows with no padding, and a buffer of the same size.
	 */
	uint32_t *waste;
	pixman_image_t *waste_picture;
};

/* The arguments of wl_surface.damage or damage_buffer. */
struct damage_request {
	struct rect rect;
	bool in_buffer;
};

struct damage_requests {
	/* The first MAX_LISTED_REQUESTS are in `items`. */
	size_t count;
	struct damage_request items[MAX_LISTED_REQUESTS];
};

enum fault_kind {
	/* The buffer changed outside the declared damage. */
	FAULT_STALE,
	/* The buffer did not change, but did when the program was made to repaint. */
	FAULT_FORGOTTEN,
};

/* A fault as it was first seen. Later ones with the same cause count as repeats. */
struct fault {
	enum fault_kind kind;
	const struct surface_findings *surface;
	bool is_excused;
	/* Counts the surface's commits from 1. For forgotten pixels, its last with a buffer. */
	uint64_t commit;
	/* Since the first window was shown. */
	int64_t time_ms;
	uint64_t pixels;
	pixman_box32_t bounds;
	/* The same box in the window's coordinates, as --ignore-area takes it. */
	struct rect window_area;
	/* How often it was seen, and with how many pixels in all. */
	uint64_t occurrences, total_pixels;
	/* What that commit declared. */
	struct damage_requests requests;
	/* The likely cause as a phrase, or empty if none can be seen. */
	char cause[FINDINGS_TEXT_SIZE];

	/* Only for a report: ARGB or XRGB images of one size, or NULL, and regions in them. */
	pixman_image_t *shown, *expected;
	pixman_region32_t wrong, declared;
};

enum verdict {
	VERDICT_CLEAN,
	VERDICT_FAULTY,
	/* There is no fault, but more waste than --max-waste allows. */
	VERDICT_WASTEFUL,
	/* Nothing was shown, the program failed, or the check could not be finished. */
	VERDICT_FAILED,
};

struct findings {
	/* The program and its arguments, and the checker's whole command line. Both end with NULL. */
	char *const *command, *const *command_line;
	enum verdict verdict;
	/* For VERDICT_FAILED, why. */
	char failure[FINDINGS_TEXT_SIZE];
	/* Whether the program came to rest before the time was up. */
	bool came_to_rest;
	/* Whether it exited by itself. */
	bool has_exited;
	/* A percentage, or negative for no limit. */
	double max_waste;
	struct pixel_counts pixels;

	/* The surfaces that had a buffer. Counts may exceed what is listed. */
	size_t surface_count, fault_count;
	struct surface_findings surfaces[MAX_LISTED_SURFACES];
	struct fault faults[MAX_LISTED_FAULTS];
};

static inline size_t findings_listed(size_t count, size_t limit) {
	return count < limit ? count : limit;
}

static inline double findings_waste_percent(const struct pixel_counts *pixels) {
	const double waste = (double)(pixels->declared - pixels->changed);
	return pixels->declared > 0 ? 100 * waste / (double)pixels->declared : 0;
}

#endif
