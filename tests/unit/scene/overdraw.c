#include "overdraw.h"

struct pixel {
	/* Whether it was painted and nothing has read it since. */
	bool is_unread;
	/* How many groups are open here in which nothing is culled. */
	int8_t unculled_groups;
};

struct counter {
	struct pixel pixels[VIEW_PIXELS];
	pixman_box32_t bounds;
	int32_t overdraw;
};

enum access {
	READ,
	BLEND,
	REPLACE,
	BEGIN_UNCULLED,
	END_UNCULLED
};

static void visit_pixel(struct counter *counter, struct pixel *pixel, enum access access) {
	counter->overdraw += access == REPLACE && pixel->is_unread && pixel->unculled_groups == 0;
	pixel->is_unread = access != READ;
	if (access == BEGIN_UNCULLED) {
		pixel->unculled_groups++;
	} else if (access == END_UNCULLED) {
		pixel->unculled_groups--;
	}
}

static void visit(
	struct counter *counter, struct dmg_boxes boxes, int32_t margin, enum access access) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		const pixman_box32_t area = clamp_box(
			(pixman_box32_t){box.x1 - margin, box.y1 - margin, box.x2 + margin, box.y2 + margin},
			counter->bounds);
		for (int32_t y = area.y1; y < area.y2; y++) {
			for (int32_t x = area.x1; x < area.x2; x++) {
				visit_pixel(counter, &counter->pixels[y * VIEW_SIDE + x], access);
			}
		}
	}
}

int32_t count_overdraw(const struct dmg_plan *plan, const struct view *view, bool has_blurs) {
	struct counter counter = {.bounds = {0, 0, view->width, view->height}};
	visit(&counter, plan->background, 0, REPLACE);
	for (size_t i = 0; i < plan->draw_count; i++) {
		const struct dmg_draw *draw = plan->draws[i];
		const bool is_culled = draw->opacity < 255 && !has_blurs;
		if (draw->kind == DMG_DRAW_BEGIN_GROUP) {
			visit(&counter, draw->blend_clip, 0, is_culled ? READ : BEGIN_UNCULLED);
		} else if (draw->kind == DMG_DRAW_END_GROUP) {
			visit(&counter, draw->blend_clip, 0, is_culled ? BLEND : END_UNCULLED);
		} else {
			visit(&counter, draw->backdrop_clip, draw->backdrop_radius, READ);
			visit(&counter, draw->opaque_clip, 0, REPLACE);
			visit(&counter, draw->blend_clip, 0, BLEND);
		}
	}
	return counter.overdraw;
}
