#include "rects.h"

enum {
	MAX_DECLARED = 1 << 18
};

enum keyword {
	KEYWORD_NONE,
	KEYWORD_RECT,
	KEYWORD_FRAME,
	KEYWORD_SIZE,
};

bool rects_is_remark(struct text line) {
	text_skip_blanks(&line);
	return text_is_empty(line) || *line.start == '#';
}

static enum keyword take_keyword(struct text *line) {
	text_skip_blanks(line);
	if (text_take(line, "rect")) {
		return KEYWORD_RECT;
	}
	if (text_take(line, "frame")) {
		return KEYWORD_FRAME;
	}
	return text_take(line, "size") ? KEYWORD_SIZE : KEYWORD_NONE;
}

bool rects_has_keyword(struct text line) {
	return take_keyword(&line) != KEYWORD_NONE && (text_is_empty(line) || is_blank(*line.start));
}

/* Whether a line that is no whole `frame` could be the start of a good one. */
static bool could_go_on(struct text line) {
	text_skip_blanks(&line);
	const size_t length = text_length(line);
	if (length < strlen("frame") &&
		(memcmp(line.start, "frame", length) == 0 || memcmp(line.start, "rect", length) == 0 ||
			memcmp(line.start, "size", length) == 0)) {
		return true;
	}
	const enum keyword keyword = take_keyword(&line);
	const int most = keyword == KEYWORD_RECT ? 4 : keyword == KEYWORD_SIZE ? 2 : 0;
	int taken = 0;
	for (int64_t value; taken < most && text_skip_blanks(&line); taken++) {
		text_take_number(&line, &value);
	}
	return taken > 0 && text_is_empty(line);
}

static inline bool parse_numbers(struct text line, int32_t *numbers, size_t count) {
	for (size_t i = 0; i < count; i++) {
		int64_t value;
		if (!text_skip_blanks(&line) || !text_take_number(&line, &value) || !fits_int32(value)) {
			return false;
		}
		numbers[i] = (int32_t)value;
	}
	return rects_is_remark(line);
}

static void read_size(struct rects *rects, struct text line) {
	int32_t size[2];
	if (!parse_numbers(line, size, 2) || size[0] < 0 || size[1] < 0 || size[0] > DMG_MAX_SIDE ||
		size[1] > DMG_MAX_SIDE) {
		reading_fail(
			rects->reading, "expected \"size WIDTH HEIGHT\", each from 0 to %d", DMG_MAX_SIDE);
		return;
	}
	rects->has_size = true;
	rects->width = size[0];
	rects->height = size[1];
	reading_check(
		rects->reading, dmg_accumulator_resize(rects->damage.accumulator, size[0], size[1]));
}

static void read_rect(struct rects *rects, struct text line) {
	int32_t rect[4];
	if (!parse_numbers(line, rect, 4)) {
		reading_fail(
			rects->reading, "expected \"rect X Y WIDTH HEIGHT\", in whole numbers of 32 bits");
		return;
	}
	pile_add(&rects->damage, rect);
	if (++rects->declared_rects > MAX_DECLARED) {
		rects->declared.count = 0;
	} else if (DMG_RESERVE(&rects->declared, rects->declared.count + 1)) {
		rects->declared.items[rects->declared.count++] =
			dmg_box_from_rect(rect[0], rect[1], rect[2], rect[3]);
	} else {
		reading_check(rects->reading, DMG_ERROR_NO_MEMORY);
	}
}

static void read_frame(struct rects *rects, struct text line) {
	if (!rects_is_remark(line)) {
		reading_fail(rects->reading, "expected nothing after \"frame\"");
		return;
	}
	const struct trace_view view = {
		rects->width, rects->height, reading_boxes(rects->reading, rects->damage.accumulator)};
	const struct trace_frame frame = {
		.surface = &rects->surface,
		.views = {view, view},
		.declared_rects = rects->declared_rects,
		.declared = {rects->declared.items, rects->declared.count},
	};
	rects->had_frame = true;
	reading_emit(rects->reading, &frame);
	pile_clear(&rects->damage);
	rects->declared_rects = rects->declared.count = 0;
}

bool rects_open(struct rects *rects, struct reading *reading) {
	*rects = (struct rects){
		.reading = reading, .surface = {.id = 1, .generation = 1, .title = "", .role = ""}};
	return reading_make_accumulator(reading, &rects->damage.accumulator);
}

void rects_read_line(struct rects *rects, struct line line) {
	struct text text = line_text(line);
	const enum keyword keyword = take_keyword(&text);
	if (keyword == KEYWORD_NONE && rects_is_remark(text)) {
		return;
	}
	if (line.is_cut && could_go_on(line_text(line))) {
		// Only a frame line after it could have given it any effect.
		rects->declared_rects += keyword == KEYWORD_RECT;
	} else if (keyword == KEYWORD_NONE) {
		reading_fail(rects->reading, "expected \"size\", \"rect\", \"frame\" or a # comment");
	} else if (keyword == KEYWORD_SIZE) {
		read_size(rects, text);
	} else if (!rects->has_size) {
		reading_fail(rects->reading, "expected \"size WIDTH HEIGHT\" before the first frame");
	} else if (keyword == KEYWORD_RECT) {
		read_rect(rects, text);
	} else {
		read_frame(rects, text);
	}
}

void rects_finish(const struct rects *rects) {
	if (rects->declared_rects > 0) {
		reading_warn(rects->reading, "the last frame has no \"frame\" line, and is left out");
	}
}

void rects_close(struct rects *rects) {
	if (rects->had_frame) {
		reading_end_surface(rects->reading, &rects->surface);
	}
	dmg_accumulator_destroy(rects->damage.accumulator);
	free(rects->declared.items);
}
