#include "verify.h"

#include <inttypes.h>

#include "cli.h"
#include "shell.h"

enum {
	/* Each surface is reported once, and only this many of them. */
	MAX_REPORTS = 16,
	PLACE_SIZE = 128,
};

static void show_whole_images(struct server *server, bool whole) {
	const struct surface *surface;
	wl_list_for_each (surface, &server->surfaces, link) {
		dmg_surface_set_image(surface->damage, whole ? surface->whole_image : surface->image);
	}
}

static enum dmg_status paint_reference(struct server *server, pixman_format_code_t format) {
	pixman_image_t **reference = &server->verifier.reference;
	const pixman_box32_t all = dmg_tracker_bounds(window_tracker(server->window));
	if (!image_fits(*reference, format, all.x2, all.y2)) {
		image_drop(reference);
		*reference = pixman_image_create_bits(format, all.x2, all.y2, NULL, 0);
	}
	if (!*reference) {
		return DMG_ERROR_NO_MEMORY;
	}
	show_whole_images(server, true);
	const enum dmg_status status =
		dmg_output_paint(server->screen.output, *reference, (struct dmg_boxes){&all, 1});
	show_whole_images(server, false);
	return status;
}

static void describe_place(char text[PLACE_SIZE], const struct dmg_verdict *verdict) {
	const pixman_box32_t box = verdict->missed_bounds;
	snprintf(text, PLACE_SIZE, "first at %d,%d, within %dx%d at %d,%d", verdict->first_x,
		verdict->first_y, box.x2 - box.x1, box.y2 - box.y1, box.x1, box.y1);
}

/* Where the two copies differ, the client changed pixels that it did not declare. */
static bool find_undeclared(const struct surface *surface, struct dmg_verdict *verdict) {
	*verdict = (struct dmg_verdict){.size = sizeof(*verdict)};
	return dmg_verify(surface->image, surface->whole_image, (struct dmg_boxes){0}, verdict) ==
		DMG_OK &&
		verdict->missed_pixels > 0;
}

/* The library can only guess among translucent layers, but the two copies are proof. */
static const struct dmg_draw *find_culprit(struct dmg_output *output, int32_t x, int32_t y) {
	const pixman_box32_t pixel = dmg_box_from_rect(x, y, 1, 1);
	const struct dmg_plan *plan;
	if (dmg_output_plan(output, (struct dmg_boxes){&pixel, 1}, &plan) == DMG_OK) {
		for (size_t i = plan->draw_count; i-- > 0;) {
			const struct dmg_draw *draw = plan->draws[i];
			struct dmg_verdict undeclared;
			if (draw->surface && find_undeclared(dmg_surface_data(draw->surface), &undeclared)) {
				return draw;
			}
		}
	}
	return dmg_output_blame(output, x, y);
}

static void report(
	struct server *server, struct surface *surface, const struct dmg_verdict *verdict) {
	char culprit[256] = "the background";
	char on_output[PLACE_SIZE], in_buffer[PLACE_SIZE] = "";
	describe_place(on_output, verdict);
	if (surface) {
		snprintf(culprit, sizeof(culprit), "surface %" PRIu32 " \"%.200s\"",
			wl_resource_get_id(surface->resource), shell_name_surface(surface));
		struct dmg_verdict undeclared;
		if (find_undeclared(surface, &undeclared)) {
			describe_place(in_buffer, &undeclared);
		}
	}
	cli_error("stale pixels in %s: %" PRIu64 " on tick %" PRIu64 ", %s of the output%s%s", culprit,
		verdict->missed_pixels, server->figures.frames, on_output,
		in_buffer[0] ? "; its buffer changed without damage, " : "", in_buffer);
	server->verifier.reports++;
}

/* Compares the part of the frame that lies in `area`. */
static enum dmg_status compare(struct server *server, pixman_image_t *shown,
	const pixman_region32_t *area, struct dmg_verdict *verdict) {
	pixman_box32_t all = dmg_tracker_bounds(window_tracker(server->window));
	pixman_region32_t excused;
	pixman_region32_init_with_extents(&excused, &all);
	*verdict = (struct dmg_verdict){.size = sizeof(*verdict)};
	enum dmg_status status = dmg_region_subtract(&excused, &excused, area);
	if (status == DMG_OK) {
		status =
			dmg_verify(shown, server->verifier.reference, dmg_boxes_from_region(&excused), verdict);
	}
	pixman_region32_fini(&excused);
	return status;
}

/* Reports the surface at the first miss, unless that has been done, and takes it out of `area`. */
static enum dmg_status blame(struct server *server, pixman_image_t *shown, pixman_region32_t *area,
	const struct dmg_verdict *verdict) {
	const struct dmg_draw *draw =
		find_culprit(server->screen.output, verdict->first_x, verdict->first_y);
	struct surface *surface = draw && draw->surface ? dmg_surface_data(draw->surface) : NULL;
	bool *reported = surface ? &surface->reported_stale : &server->verifier.reported_background;

	pixman_region32_t part;
	pixman_region32_init(&part);
	enum dmg_status status =
		dmg_region_intersect_box(&part, area, draw ? draw->box : verdict->missed_bounds);
	if (status == DMG_OK && !*reported) {
		struct dmg_verdict own;
		status = compare(server, shown, &part, &own);
		report(server, surface, &own);
		*reported = true;
	}
	if (status == DMG_OK) {
		status = dmg_region_subtract(area, area, &part);
	}
	pixman_region32_fini(&part);
	return status;
}

static enum dmg_status verify(
	struct server *server, pixman_image_t *shown, struct dmg_boxes unpainted) {
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	enum dmg_status status = paint_reference(server, pixman_image_get_format(shown));
	if (status == DMG_OK) {
		status = dmg_verify(shown, server->verifier.reference, unpainted, &verdict);
	}
	server->figures.stale_pixels += verdict.missed_pixels;
	if (status != DMG_OK || verdict.missed_pixels == 0) {
		return status;
	}

	/* Several surfaces may be at fault at once. */
	pixman_region32_t area;
	pixman_region32_init(&area);
	status = dmg_region_set_boxes(&area, unpainted);
	pixman_region32_inverse(&area, &area, &verdict.missed_bounds);
	for (int i = 0; i < MAX_REPORTS && server->verifier.reports < MAX_REPORTS && status == DMG_OK &&
		 verdict.missed_pixels > 0;
		 i++) {
		status = blame(server, shown, &area, &verdict);
		if (status == DMG_OK) {
			status = compare(server, shown, &area, &verdict);
		}
	}
	pixman_region32_fini(&area);
	return status;
}

enum dmg_status verify_frame(struct server *server, pixman_image_t *frame) {
	return verify(server, frame, (struct dmg_boxes){0});
}

enum dmg_status verify_window(struct server *server) {
	pixman_image_t *shown = window_last_image(server->window);
	struct dmg_accumulator *damage = dmg_tracker_damage(window_tracker(server->window));
	/* A resize damages everything, so an image of the old size is never compared. */
	if (!shown || dmg_accumulator_is_full(damage)) {
		return DMG_OK;
	}
	return verify(server, shown, dmg_accumulator_boxes(damage));
}
