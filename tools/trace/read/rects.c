/* Parses .rects lines into frames. */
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

bool rects_is_blank_or_comment(struct text line) {
	text_skip_blanks(&line);
	return text_is_empty(line) || *line.start == '#';
}

static enum keyword parse_keyword(struct text *line) {
	text_skip_blanks(line);
	if (text_consume(line, "rect")) {
		return KEYWORD_RECT;
	}
	if (text_consume(line, "frame")) {
		return KEYWORD_FRAME;
	}
	return text_consume(line, "size") ? KEYWORD_SIZE : KEYWORD_NONE;
}

bool rects_has_keyword(struct text line) {
	return parse_keyword(&line) != KEYWORD_NONE && (text_is_empty(line) || is_blank(*line.start));
}

/* Whether the line could be a valid line that was truncated. False for a complete "frame". */
static bool is_valid_prefix(struct text line) {
	text_skip_blanks(&line);
	const size_t length = text_length(line);
	if (length < strlen("frame") &&
		(memcmp(line.start, "frame", length) == 0 || memcmp(line.start, "rect", length) == 0 ||
			memcmp(line.start, "size", length) == 0)) {
		return true;
	}
	const enum keyword keyword = parse_keyword(&line);
	const int max = keyword == KEYWORD_RECT ? 4 : keyword == KEYWORD_SIZE ? 2 : 0;
	int taken = 0;
	for (int64_t value; taken < max && text_skip_blanks(&line); taken++) {
		text_parse_integer(&line, &value);
	}
	return taken > 0 && text_is_empty(line);
}

static bool parse_numbers(struct text line, int32_t *numbers, size_t count) {
	for (size_t i = 0; i < count; i++) {
		int64_t value;
		if (!text_skip_blanks(&line) || !text_parse_integer(&line, &value) || !fits_int32(value)) {
			return false;
		}
		numbers[i] = (int32_t)value;
	}
	return rects_is_blank_or_comment(line);
}

static void read_size(struct rects *rects, struct text line) {
	int32_t size[2];
	if (!parse_numbers(line, size, 2) || size[0] < 0 || size[1] < 0 || size[0] > DMG_MAX_SIDE ||
		size[1] > DMG_MAX_SIDE) {
		context_fail(
			rects->context, "expected \"size WIDTH HEIGHT\", each from 0 to %d", DMG_MAX_SIDE);
		return;
	}
	if (size[0] < rects->width || size[1] < rects->height) {
		rect_buffer_clip(&rects->damage, size[0], size[1]);
	}
	rects->has_size = true;
	rects->width = size[0];
	rects->height = size[1];
}

static void read_rect(struct rects *rects, struct text line) {
	int32_t rect[4];
	if (!parse_numbers(line, rect, 4)) {
		context_fail(
			rects->context, "expected \"rect X Y WIDTH HEIGHT\", in whole numbers of 32 bits");
		return;
	}
	const pixman_box32_t box = dmg_box_from_rect(rect[0], rect[1], rect[2], rect[3]);
	rect_buffer_add(&rects->damage, rects->context,
		dmg_box_intersect(box, (pixman_box32_t){0, 0, rects->width, rects->height}));
	if (++rects->declared_rects > MAX_DECLARED) {
		rects->declared.count = 0;
	} else if (DMG_RESERVE(&rects->declared, rects->declared.count + 1)) {
		rects->declared.items[rects->declared.count++] = box;
	} else {
		context_check(rects->context, DMG_ERROR_NO_MEMORY);
	}
}

static void read_frame(struct rects *rects, struct text line) {
	if (!rects_is_blank_or_comment(line)) {
		context_fail(rects->context, "expected nothing after \"frame\"");
		return;
	}
	const struct trace_view view = context_merge(rects->context, TRACE_SPACE_SURFACE,
		(struct merger_input){rects->width, rects->height, dmg_box_array_view(&rects->damage.boxes),
			rects->declared_rects});
	if (rects->context->result != TRACE_DONE) {
		return;
	}
	const struct trace_frame frame = {
		.surface = &rects->surface,
		.views = {view, view},
		.declared_rects = rects->declared_rects,
		.declared = {rects->declared.items, rects->declared.count},
	};
	rects->had_frame = true;
	context_emit_frame(rects->context, &frame);
	rect_buffer_clear(&rects->damage);
	rects->declared_rects = rects->declared.count = 0;
}

void rects_open(struct rects *rects, struct parse_context *context) {
	*rects = (struct rects){
		.context = context, .surface = {.id = 1, .generation = 1, .title = "", .role = ""}};
}

void rects_read_line(struct rects *rects, struct line line) {
	struct text text = line_text(line);
	const enum keyword keyword = parse_keyword(&text);
	if (keyword == KEYWORD_NONE && rects_is_blank_or_comment(text)) {
		return;
	}
	if (line.is_unterminated && is_valid_prefix(line_text(line))) {
		// Ignore it: with no "frame" line after it, it could have no effect.
		rects->declared_rects += keyword == KEYWORD_RECT;
	} else if (keyword == KEYWORD_NONE) {
		context_fail(rects->context, "expected \"size\", \"rect\", \"frame\" or a # comment");
	} else if (keyword == KEYWORD_SIZE) {
		read_size(rects, text);
	} else if (!rects->has_size) {
		context_fail(rects->context, "expected \"size WIDTH HEIGHT\" before the first frame");
	} else if (keyword == KEYWORD_RECT) {
		read_rect(rects, text);
	} else {
		read_frame(rects, text);
	}
}

void rects_finish(const struct rects *rects) {
	if (rects->declared_rects > 0) {
		context_warn(rects->context, WARNING_CUT_LINE,
			"the last frame has no \"frame\" line, and is left out");
	}
}

void rects_close(struct rects *rects) {
	if (rects->had_frame) {
		context_end_surface(rects->context, &rects->surface);
	}
	rect_buffer_finish(&rects->damage);
	free(rects->declared.items);
}
