/* A surface that records the last commit applied to it. */
#include "probe.h"

#include <stdlib.h>

static struct dmg_boxes copy_boxes(pixman_box32_t *items, struct dmg_boxes boxes) {
	require(boxes.count <= PROBE_MAX_BOXES, "%zu boxes are too many to record", boxes.count);
	for (size_t i = 0; i < boxes.count; i++) {
		items[i] = boxes.items[i];
	}
	return (struct dmg_boxes){items, boxes.count};
}

static void record(void *data, const struct dmg_commit *commit) {
	static int64_t last_serial;
	struct probe *probe = data;
	require(dmg_surface_data(commit->surface) == probe, "the commit names another surface");
	probe->applied_count++;
	probe->serial = ++last_serial;
	probe->last = *commit;
	probe->last.upload_damage = copy_boxes(probe->upload_items, commit->upload_damage);
	probe->last.surface_damage = copy_boxes(probe->surface_items, commit->surface_damage);
}

struct probe *probe_create(uint32_t exact_boxes) {
	struct probe *probe = calloc(1, sizeof(*probe));
	if (probe == NULL) {
		abort();
	}
	const struct dmg_surface_options options = {
		.size = sizeof(options), .applied = record, .data = probe, .exact_boxes = exact_boxes};
	require_ok(dmg_surface_create(&options, &probe->surface));
	probe->state = dmg_surface_current(probe->surface);
	return probe;
}

struct probe *probe_create_shown(int32_t width, int32_t height) {
	struct probe *probe = probe_create(0);
	require_ok(dmg_surface_attach(probe->surface, width, height, false));
	probe_commit(probe);
	probe->applied_count = 0;
	return probe;
}

struct probe *probe_create_child(struct probe *parent, int32_t width, int32_t height) {
	struct probe *probe = probe_create_shown(width, height);
	require_ok(dmg_subsurface_link(probe->surface, parent->surface));
	return probe;
}

void probe_destroy(struct probe *probe) {
	dmg_surface_destroy(probe->surface);
	free(probe);
}

void probe_commit(struct probe *probe) {
	require_ok(dmg_surface_commit(probe->surface));
}

void probe_set_opaque(struct probe *probe, pixman_box32_t box) {
	const pixman_region32_t region = {box, NULL};
	dmg_surface_set_opaque_region(probe->surface, &region);
}
