/* A compositor with no server: follows one client's commits to an output at a scale of 1.5. */
#include <damage/damage.h>
#include <stdio.h>

struct desktop {
	struct dmg_tracker *tracker;
	struct dmg_scene *scene;
	struct dmg_output *output;
	struct dmg_surface *surface;
	struct dmg_node *window;
};

static void print_boxes(const char *label, struct dmg_boxes boxes) {
	printf("  %s:", label);
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		printf(" %dx%d at %d,%d", box.x2 - box.x1, box.y2 - box.y1, box.x1, box.y1);
	}
	printf("\n");
}

/* A real compositor copies these boxes from the client's buffer to its texture. */
static void applied(void *data, const struct dmg_commit *commit) {
	(void)data;
	print_boxes("upload", commit->upload_damage);
}

static bool set_up(struct desktop *desktop) {
	const struct dmg_surface_options options = {.size = sizeof(options), .applied = applied};
	return dmg_tracker_create(1920, 1080, NULL, &desktop->tracker) == DMG_OK &&
		dmg_scene_create(&desktop->scene) == DMG_OK &&
		dmg_output_create(desktop->scene, desktop->tracker, &desktop->output) == DMG_OK &&
		dmg_output_set_scale(desktop->output, 180) == DMG_OK &&
		dmg_surface_create(&options, &desktop->surface) == DMG_OK &&
		dmg_node_create_surface(
			dmg_scene_root(desktop->scene), desktop->surface, &desktop->window) == DMG_OK;
}

/* What a client sends for one frame. Its buffer is made for the output's scale. */
static bool commit(struct dmg_surface *surface, int32_t x, int32_t y) {
	dmg_surface_damage_buffer(surface, x, y, 10, 20);
	return dmg_surface_attach(surface, 600, 450, true) == DMG_OK &&
		dmg_surface_set_destination(surface, 400, 300) == DMG_OK &&
		dmg_surface_commit(surface) == DMG_OK;
}

static bool repaint(const struct desktop *desktop) {
	if (dmg_output_update(desktop->output) == DMG_IDLE) {
		return true;
	}
	struct dmg_frame *frame;
	// One buffer, so its age is 1.
	if (dmg_tracker_begin_age(desktop->tracker, 1, &frame) != DMG_OK) {
		return false;
	}
	const struct dmg_plan *plan;
	if (dmg_output_plan(desktop->output, dmg_frame_repaint(frame), &plan) != DMG_OK) {
		dmg_frame_abort(frame);
		return false;
	}
	for (size_t i = 0; i < plan->draw_count; i++) {
		print_boxes("draw", plan->draws[i]->opaque_clip);
	}
	print_boxes("report", dmg_frame_damage_cover(frame, (struct dmg_budget){32, 8000}).boxes);
	return dmg_frame_commit(frame) == DMG_OK;
}

int main(void) {
	struct desktop desktop = {0};
	bool ok = set_up(&desktop);
	if (ok) {
		dmg_node_move(desktop.window, 100, 50);
		printf("a window opens\n");
		ok = commit(desktop.surface, 0, 0) && repaint(&desktop);
		printf("a letter is typed\n");
		ok = ok && commit(desktop.surface, 30, 40) && repaint(&desktop);
	}
	dmg_scene_destroy(desktop.scene);
	dmg_surface_destroy(desktop.surface);
	dmg_tracker_destroy(desktop.tracker);
	return !ok;
}
