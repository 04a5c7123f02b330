/* Stores rasters in images of any format and reads them back, around each call of the detector. */
#include "move_fixture.h"

#include <string.h>

void move_fixture_open(
	struct move_fixture *f, struct layout layout, int32_t width, int32_t height) {
	f->layout = layout;
	f->shadow = canvas_create(&f->random, layout.format, width, height);
	f->image = canvas_create(&f->random, layout.format, width, height);
	f->frame = raster_create(width, height);
	f->before = raster_create(width, height);
	f->after = raster_create(width, height);
}

void move_fixture_close(struct move_fixture *f) {
	canvas_destroy(&f->shadow);
	canvas_destroy(&f->image);
	raster_destroy(f->frame);
	raster_destroy(f->before);
	raster_destroy(f->after);
}

/* The bits of a raster's pixel that the format keeps. A float keeps one byte. */
static uint32_t kept_bits(struct layout layout) {
	const size_t bytes = layout.bytes > 4 ? layout.bytes / 4 : layout.bytes;
	return (bytes < 4 ? (1U << 8 * bytes) - 1 : UINT32_MAX) & ~layout.padding;
}

/* Padding bits get noise. */
static void store(struct move_fixture *f, const struct canvas *canvas) {
	const size_t bytes = f->layout.bytes;
	const uint32_t kept = kept_bits(f->layout), padding = f->layout.padding;
	uint32_t noise = random_next(&f->random);
	for (int32_t y = 0; y < canvas->height; y++) {
		uint8_t *to = canvas_row(canvas, y);
		for (int32_t x = 0; x < canvas->width; x++, to += bytes) {
			noise = noise * 1664525 + 1013904223;
			const uint32_t pixel = (*raster_at(f->frame, x, y) & kept) | (noise & padding);
			if (bytes == 4) {
				memcpy(to, &pixel, 4);
				continue;
			}
			for (size_t i = 0; i < bytes; i++) {
				to[i] = (uint8_t)(bytes < 4 ? pixel >> 8 * i : i % 4 == 2 ? pixel >> i / 4 * 8 : 0);
			}
		}
	}
}

static void load_shadow(const struct move_fixture *f, struct raster to) {
	const size_t bytes = f->layout.bytes;
	const uint32_t kept = kept_bits(f->layout);
	for (int32_t y = 0; y < to.height; y++) {
		const uint8_t *from = canvas_row(&f->shadow, y);
		for (int32_t x = 0; x < to.width; x++, from += bytes) {
			uint32_t pixel = 0;
			if (bytes == 4) {
				memcpy(&pixel, from, 4);
			}
			for (size_t i = 0; bytes != 4 && i < bytes; i++) {
				require(bytes < 4 || i % 4 == 2 || from[i] == 0, "%d,%d is corrupt", x, y);
				pixel |= (uint32_t)from[i] << (bytes < 4 ? i : i / 4) * 8;
			}
			*raster_at(to, x, y) = pixel & kept;
		}
	}
}

void move_fixture_set_shadow(struct move_fixture *f) {
	store(f, &f->shadow);
}

struct replay move_fixture_refine(struct move_fixture *f, struct dmg_boxes declared) {
	store(f, &f->image);
	load_shadow(f, f->before);
	require_ok(
		dmg_move_detector_refine(f->detector, f->shadow.image, f->image.image, declared, &f->plan));
	load_shadow(f, f->after);
	const struct bitmap is_declared = raster_mask(f->frame, declared);
	const uint32_t kept = kept_bits(f->layout);
	for (int32_t i = 0; i < f->frame.width * f->frame.height; i++) {
		require(f->after.pixels[i] == (f->frame.pixels[i] & kept) ||
				(!is_declared.pixels[i] && f->after.pixels[i] == f->before.pixels[i]),
			"the shadow is wrong at %d,%d", i % f->frame.width, i / f->frame.width);
	}
	return replay_plan(f->plan, f->before, f->after);
}

struct replay move_fixture_show(struct move_fixture *f, const struct panes *panes, int32_t frame) {
	pixman_box32_t boxes[2 * MAX_PANES];
	panes_paint(panes, frame, f->frame);
	return move_fixture_refine(f, panes_damage(panes, frame - 1, frame, boxes));
}

void move_fixture_open_random(struct move_fixture *f) {
	struct random *random = &f->random;
	const struct layout layout =
		layouts[random_one_in(random, 2) ? 1 : random_between(random, 0, LAYOUT_COUNT - 1)];
	const int32_t width = random_between(random, random_one_in(random, 4) ? 1 : 150, 260);
	const int32_t height = random_between(random, random_one_in(random, 4) ? 1 : 80, 150);
	move_fixture_open(f, layout, width, height);
}

static struct offset random_offset(struct random *random) {
	const int32_t most = random_one_in(random, 4) ? 120 : 12;
	struct offset offset = {0, 0};
	offset.x = random_one_in(random, 3) ? random_between(random, -most, most) : 0;
	offset.y = random_one_in(random, 2) ? random_between(random, -most, most) : 0;
	return offset;
}

static struct panes random_panes(struct random *random, struct raster screen) {
	struct panes panes = {0};
	const int32_t count = random_between(random, 1, MAX_PANES);
	for (int32_t i = 0; i < count; i++) {
		struct pane *pane = &panes.items[i];
		pane->box = i == 0 && random_one_in(random, 2)
			? BOX(0, 0, screen.width, screen.height)
			: random_box(random, screen.width, screen.height, 260);
		pane->content = (enum content)random_between(
			random, CONTENT_TEXT, random_one_in(random, 2) ? CONTENT_PHOTO : CONTENT_VIDEO);
		pane->drag = random_offset(random);
		pane->scroll = random_offset(random);
	}
	return panes;
}

/* Changes single bits, which a search by samples or hashes would not see. */
static void add_specks(struct random *random, struct raster frame) {
	for (int32_t i = random_between(random, 1, 60); i > 0; i--) {
		frame.pixels[random_next(random) % (uint32_t)(frame.width * frame.height)] ^= 1U
			<< random_next(random) % 32;
	}
}

int64_t move_fixture_show_random(struct move_fixture *f) {
	struct random *random = &f->random;
	const struct panes panes = random_panes(random, f->frame);
	panes_paint(&panes, 0, f->frame);
	move_fixture_set_shadow(f);
	int64_t copy_count = 0;
	for (int32_t frame = 1, last = random_between(random, 1, 3); frame <= last; frame++) {
		panes_paint(&panes, frame, f->frame);
		if (random_one_in(random, 2)) {
			add_specks(random, f->frame);
		}
		pixman_box32_t boxes[MAX_CLIP_BOXES] = {EVERYWHERE};
		struct dmg_boxes declared = {boxes, 1};
		if (random_one_in(random, 2)) {
			declared = panes_damage(&panes, frame - 1, frame, boxes);
		} else if (random_one_in(random, 3)) {
			declared = random_clip(random, boxes, f->frame.width, f->frame.height, false);
		}
		while (declared.count < 40 && random_one_in(random, 4)) {
			boxes[declared.count++] = random_extreme_box(random);
		}
		copy_count += move_fixture_refine(f, declared).copy_count;
	}
	return copy_count;
}
