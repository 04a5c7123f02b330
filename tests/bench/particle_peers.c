/* Full repaints, erasing and dirty cells for the particles, on pixman or in plain C. */
#include "particle_peers.h"

#include <stdlib.h>

void particle_peer_init(struct particle_peer *peer, const struct particle_fixture *fixture,
	bool erase, int32_t cell_side) {
	*peer = (struct particle_peer){.fixture = fixture, .erase = erase};
	if (cell_side > 0) {
		dirty_cells_init(&peer->dirty, fixture->spec.width, fixture->spec.height, cell_side);
		dirty_cells_init(&peer->corners, fixture->spec.width, fixture->spec.height, cell_side);
		peer->runs = dirty_cells_alloc_runs(&peer->dirty);
	}
}

void particle_peer_finish(struct particle_peer *peer) {
	free(peer->runs);
	dirty_cells_finish(&peer->corners);
	dirty_cells_finish(&peer->dirty);
}

/* What the loops of one frame need, passed by value so that it stays in registers. */
struct paint_context {
	const struct particle_fixture *fixture;
	pixman_image_t *target;
	uint32_t *pixels, *background;
	const uint32_t *sprite;
	int32_t stride;
	bool opaque;
};

typedef void paint_function(
	struct paint_context context, const struct position *positions, size_t count);

static struct paint_context context_for(const struct particle_fixture *fixture, size_t frame) {
	pixman_image_t *target = fixture->buffers[frame % 2];
	return (struct paint_context){fixture, target, pixman_image_get_data(target),
		pixman_image_get_data(fixture->background), pixman_image_get_data(fixture->sprite),
		fixture->spec.width, fixture->spec.opaque};
}

static const struct position *moving_in(const struct particle_fixture *fixture, size_t frame) {
	return fixture->positions + particle_step_offset(fixture, frame);
}

static pixman_box32_t box_at(struct position at) {
	return (pixman_box32_t){at.x, at.y, at.x + PARTICLE_SIDE, at.y + PARTICLE_SIDE};
}

static void erase_with_pixman(
	struct paint_context context, const struct position *positions, size_t count) {
	for (size_t i = 0; i < count; i++) {
		const struct position at = positions[i];
		// pixman_blt() fails on processors for which pixman has no SIMD code.
		if (!pixman_blt(context.background, context.pixels, context.stride, context.stride, 32, 32,
				at.x, at.y, at.x, at.y, PARTICLE_SIDE, PARTICLE_SIDE)) {
			pixman_image_composite32(PIXMAN_OP_SRC, context.fixture->background, NULL,
				context.target, at.x, at.y, 0, 0, at.x, at.y, PARTICLE_SIDE, PARTICLE_SIDE);
		}
	}
}

static void draw_with_pixman(
	struct paint_context context, const struct position *positions, size_t count) {
	for (size_t i = 0; i < count; i++) {
		const struct position at = positions[i];
		if (context.opaque) {
			pixman_fill(context.pixels, context.stride, 32, at.x, at.y, PARTICLE_SIDE,
				PARTICLE_SIDE, PARTICLE_COLOR);
		} else {
			pixman_image_composite32(PIXMAN_OP_OVER, context.fixture->sprite, NULL, context.target,
				0, 0, 0, 0, at.x, at.y, PARTICLE_SIDE, PARTICLE_SIDE);
		}
	}
}

static void erase_with_loops(
	struct paint_context context, const struct position *positions, size_t count) {
	for (size_t i = 0; i < count; i++) {
		ptrdiff_t offset = (ptrdiff_t)positions[i].y * context.stride + positions[i].x;
		for (int row = 0; row < PARTICLE_SIDE; row++, offset += context.stride) {
			memcpy(context.pixels + offset, context.background + offset,
				PARTICLE_SIDE * sizeof(uint32_t));
		}
	}
}

static inline void draw_rows(uint32_t *restrict to, const uint32_t *restrict from,
	struct paint_context context, int32_t width, int32_t height) {
	for (int32_t y = 0; y < height; y++, to += context.stride, from += PARTICLE_SIDE) {
		if (context.opaque) {
			for (int32_t x = 0; x < width; x++) {
				to[x] = PARTICLE_COLOR;
			}
		} else {
			for (int32_t x = 0; x < width; x++) {
				to[x] = plain_over(from[x], to[x]);
			}
		}
	}
}

static void draw_with_loops(
	struct paint_context context, const struct position *positions, size_t count) {
	for (size_t i = 0; i < count; i++) {
		draw_rows(context.pixels + (ptrdiff_t)positions[i].y * context.stride + positions[i].x,
			context.sprite, context, PARTICLE_SIDE, PARTICLE_SIDE);
	}
}

static void draw_everything(struct particle_peer *peer, paint_function erase, paint_function draw) {
	const struct particle_fixture *fixture = peer->fixture;
	const size_t frame = peer->frame++;
	const struct paint_context context = context_for(fixture, frame);
	const struct position *still = fixture->start + fixture->moving;
	const size_t still_count = fixture->spec.count - fixture->moving;
	if (peer->erase && frame >= 2) {
		erase(context, moving_in(fixture, frame - 2), fixture->moving);
		erase(context, still, still_count);
	} else {
		memcpy(context.pixels, context.background,
			sizeof(uint32_t) * (size_t)fixture->spec.width * (size_t)fixture->spec.height);
	}
	draw(context, moving_in(fixture, frame), fixture->moving);
	draw(context, still, still_count);
}

void particle_peer_pixman(void *state) {
	draw_everything(state, erase_with_pixman, draw_with_pixman);
}

void particle_peer_c_loops(void *state) {
	draw_everything(state, erase_with_loops, draw_with_loops);
}

static void mark(struct particle_peer *peer, const struct position *positions, size_t count) {
	for (size_t i = 0; i < count; i++) {
		dirty_cells_mark(&peer->dirty, box_at(positions[i]));
		dirty_cells_mark_corners(&peer->corners, box_at(positions[i]), PARTICLE_SIDE);
	}
}

static void draw_in_dirty_cells(const struct particle_peer *peer, struct paint_context context,
	const struct position *positions, size_t count) {
	const struct dirty_cells corners = peer->corners;
	for (size_t i = 0; i < count; i++) {
		const struct position at = positions[i];
		if (!dirty_cells_test(&corners, at.x, at.y)) {
			continue;
		}
		const size_t run_count = dirty_cells_runs(&peer->dirty, box_at(at), peer->runs);
		for (const pixman_box32_t *run = peer->runs; run < peer->runs + run_count; run++) {
			draw_rows(context.pixels + (ptrdiff_t)run->y1 * context.stride + run->x1,
				context.sprite + (ptrdiff_t)(run->y1 - at.y) * PARTICLE_SIDE + (run->x1 - at.x),
				context, run->x2 - run->x1, run->y2 - run->y1);
		}
	}
}

void particle_peer_cells(void *state) {
	struct particle_peer *peer = state;
	if (peer->frame < 2) {
		particle_peer_c_loops(peer);
		return;
	}
	const struct particle_fixture *fixture = peer->fixture;
	const size_t frame = peer->frame++;
	const struct paint_context context = context_for(fixture, frame);
	dirty_cells_clear(&peer->dirty);
	dirty_cells_clear(&peer->corners);
	// This buffer last showed the frame before the previous one.
	mark(peer, moving_in(fixture, frame - 2), fixture->moving);
	mark(peer, moving_in(fixture, frame), fixture->moving);
	const pixman_box32_t screen = {0, 0, fixture->spec.width, fixture->spec.height};
	const size_t run_count = dirty_cells_runs(&peer->dirty, screen, peer->runs);
	for (size_t i = 0; i < run_count; i++) {
		plain_copy_box(context.pixels, context.background, context.stride, peer->runs[i]);
	}
	draw_in_dirty_cells(peer, context, moving_in(fixture, frame), fixture->moving);
	draw_in_dirty_cells(
		peer, context, fixture->start + fixture->moving, fixture->spec.count - fixture->moving);
}
