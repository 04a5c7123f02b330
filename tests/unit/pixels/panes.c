/* Paints panes, whose pixels are a function of their place in the content. */
#include "panes.h"

enum {
	GLYPH_WIDTH = 7,
	/* Keeps the content's coordinates positive, in whole glyphs. */
	ORIGIN = GLYPH_WIDTH * LINE_HEIGHT * 1000,
	BACKGROUND = 0x305070,
};

static uint32_t hash(uint32_t a, uint32_t b, uint32_t c) {
	struct random random = {(uint64_t)a << 42 ^ (uint64_t)b << 21 ^ c};
	return random_next(&random);
}

/* Forty glyphs and a space, with blank rows between the lines. */
static bool is_in_glyph(uint32_t line, uint32_t x, uint32_t y, uint32_t seed) {
	const uint32_t row = y % LINE_HEIGHT, column = x % GLYPH_WIDTH;
	if (row < 3 || row > 11 || column == 0) {
		return false;
	}
	const uint32_t glyph = hash(seed, line, x / GLYPH_WIDTH) % 48;
	return glyph < 40 && hash(glyph, row, column) % 3 == 0;
}

static uint32_t photo_at(uint32_t x, uint32_t y, uint32_t seed) {
	const uint32_t smooth =
		(x / 3 + y / 5 + seed * 37) % 200 * 0x010001 + (x + y) / 4 % 200 * 0x100;
	return smooth + (hash(seed, x, y) & 0x07070707);
}

static uint32_t content_at(enum content content, uint32_t x, uint32_t y, uint32_t seed) {
	const uint32_t line = y / LINE_HEIGHT, column = (x - ORIGIN) / GLYPH_WIDTH;
	uint32_t paper = 0xf0e0d0f0 + seed;
	bool is_dark = false;
	switch (content) {
	case CONTENT_PHOTO:
	case CONTENT_VIDEO:
		return photo_at(x, y, seed);
	case CONTENT_BARS:
		return hash(seed, y / 40, (x + hash(seed, y / 40, 0) % 20) / 20);
	case CONTENT_TEXT:
		is_dark = column % 100 < hash(seed, line, 0) % 100 && is_in_glyph(line, x, y, seed);
		break;
	case CONTENT_SPARSE:
		is_dark = line % 2 == 0 && hash(seed, line, x / GLYPH_WIDTH / 6) % 5 == 0 &&
			is_in_glyph(line, x, y, seed);
		break;
	case CONTENT_LIST:
		paper -= line / 2 % 2 * 0x10101010;
		is_dark = line % 2 == 0 && column % 40 < 6 + hash(seed, line, 0) % 12 &&
			is_in_glyph(line, x, y, seed);
		break;
	case CONTENT_LOG:
		is_dark = is_in_glyph(column < 6 ? line : 0, x, y, seed);
		break;
	case CONTENT_REPEATED:
		is_dark = is_in_glyph(0, x, y, seed);
		break;
	case CONTENT_CHECKERS:
		is_dark = (x / 4 + y / 4) % 2 == 0;
		break;
	case CONTENT_FLAT:
		break;
	}
	return is_dark ? 0x10203010 : paper;
}

static pixman_box32_t box_in_frame(const struct pane *pane, int32_t frame) {
	const int32_t dx = pane->drag.x * frame, dy = pane->drag.y * frame;
	return BOX(pane->box.x1 + dx, pane->box.y1 + dy, pane->box.x2 + dx, pane->box.y2 + dy);
}

void panes_paint(const struct panes *panes, int32_t frame, struct raster target) {
	for (int32_t i = 0; i < target.width * target.height; i++) {
		target.pixels[i] = BACKGROUND;
	}
	for (int32_t i = 0; i < MAX_PANES; i++) {
		const struct pane *pane = &panes->items[i];
		const pixman_box32_t box = box_in_frame(pane, frame), shown = raster_clip(target, box);
		const int32_t left = box.x1 + pane->scroll.x * frame - ORIGIN;
		const int32_t top = box.y1 + pane->scroll.y * frame - ORIGIN;
		const int32_t seed = pane->content == CONTENT_VIDEO ? i + MAX_PANES * (frame + 1) : i;
		for (int32_t y = shown.y1; y < shown.y2; y++) {
			for (int32_t x = shown.x1; x < shown.x2; x++) {
				*raster_at(target, x, y) = content_at(
					pane->content, (uint32_t)(x - left), (uint32_t)(y - top), (uint32_t)seed);
			}
		}
	}
}

struct dmg_boxes panes_damage(const struct panes *panes, int32_t from, int32_t to,
	pixman_box32_t boxes[static 2 * MAX_PANES]) {
	size_t count = 0;
	for (int i = 0; i < MAX_PANES; i++) {
		const struct pane *pane = &panes->items[i];
		const bool is_dragged = pane->drag.x != 0 || pane->drag.y != 0;
		if (is_dragged) {
			boxes[count++] = box_in_frame(pane, from);
		}
		if (is_dragged || pane->scroll.x != 0 || pane->scroll.y != 0 ||
			pane->content == CONTENT_VIDEO) {
			boxes[count++] = box_in_frame(pane, to);
		}
	}
	return (struct dmg_boxes){boxes, count};
}

/* NULL for the background. */
static const struct pane *pane_at(const struct panes *panes, int32_t frame, int32_t x, int32_t y) {
	for (int i = MAX_PANES; i-- > 0;) {
		if (box_contains_point(box_in_frame(&panes->items[i], frame), x, y)) {
			return &panes->items[i];
		}
	}
	return NULL;
}

bool panes_showed_before(
	const struct panes *panes, int32_t frame, struct raster screen, int32_t x, int32_t y) {
	const struct pane *pane = pane_at(panes, frame, x, y);
	if (pane != NULL) {
		x -= pane->drag.x + pane->scroll.x;
		y -= pane->drag.y + pane->scroll.y;
	}
	return (pane == NULL || pane->content != CONTENT_VIDEO) &&
		box_contains_point(BOX(0, 0, screen.width, screen.height), x, y) &&
		pane_at(panes, frame - 1, x, y) == pane;
}
