#include "fixture.h"

#include <stdlib.h>

struct findings *sample_create(void) {
	static char *const command[] = {"editor", "a b.txt", NULL};
	struct findings *findings = calloc(1, sizeof(*findings));
	ck_assert_ptr_nonnull(findings);
	findings->command = findings->command_line = command;
	findings->came_to_rest = true;
	findings->max_waste = -1;
	return findings;
}

static void release_image(pixman_image_t *image) {
	if (image) {
		pixman_image_unref(image);
	}
}

void sample_destroy(struct findings *findings) {
	for (int i = 0; i < MAX_LISTED_FAULTS; i++) {
		release_image(findings->faults[i].shown);
		release_image(findings->faults[i].expected);
		pixman_region32_fini(&findings->faults[i].wrong);
		pixman_region32_fini(&findings->faults[i].declared);
	}
	for (int i = 0; i < MAX_LISTED_SURFACES; i++) {
		release_image(findings->surfaces[i].waste_picture);
		free(findings->surfaces[i].waste);
	}
	free(findings);
}

struct surface_findings *sample_add_surface(
	struct findings *findings, const char *name, int32_t width, int32_t height) {
	struct surface_findings *surface = &findings->surfaces[findings->surface_count];
	*surface = (struct surface_findings){
		.id = 10 + (uint32_t)findings->surface_count++,
		.role = "window",
		.width = width,
		.height = height,
		.commits = 9,
		.buffers = 1,
		.checked_pixels = (uint64_t)width * (uint64_t)height,
	};
	snprintf(surface->name, sizeof(surface->name), "%s", name);
	return surface;
}

struct fault *sample_add_fault(struct findings *findings, enum fault_kind kind, struct rect area) {
	struct surface_findings *surface = &findings->surfaces[findings->surface_count - 1];
	const uint64_t pixels = (uint64_t)area.width * (uint64_t)area.height;
	struct fault *fault = &findings->faults[findings->fault_count++];
	*fault = (struct fault){
		.kind = kind,
		.surface = surface,
		.commit = 7,
		.time_ms = 250,
		.pixels = pixels,
		.bounds = {area.x, area.y, area.x + area.width, area.y + area.height},
		/* As in a window with a shadow. */
		.window_area = {area.x - 3, area.y - 4, area.width, area.height},
		.occurrences = 1,
		.total_pixels = pixels,
	};
	pixman_region32_init_with_extents(&fault->wrong, &fault->bounds);
	pixman_region32_init(&fault->declared);
	*(kind == FAULT_STALE ? &surface->pixels.stale : &surface->pixels.forgotten) += pixels;
	*(kind == FAULT_STALE ? &findings->pixels.stale : &findings->pixels.forgotten) += pixels;
	findings->verdict = VERDICT_FAULTY;
	return fault;
}
