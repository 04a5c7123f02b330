/* An immediate-mode interface with no window. A draw list finds what changed in each frame. */
#include <damage/cairo.h>
#include <damage/damage.h>
#include <stdio.h>

#define WIDTH 400
#define HEIGHT 160
#define MAX_COMMANDS 64

struct state {
	const char *event;
	int hovered, volume, clicks;
};

enum shape {
	RECTANGLE,
	CIRCLE,
	TEXT
};

/* The list compares these bytes, so there is no padding, and text is an array, not a pointer. */
struct command {
	enum shape shape;
	pixman_box32_t box;
	uint32_t rgb;
	char text[24];
};

struct ui {
	struct dmg_draw_list *list;
	struct command commands[MAX_COMMANDS];
	size_t count;
};

static void add(
	struct ui *ui, enum shape shape, pixman_box32_t box, uint32_t rgb, const char *text) {
	if (ui->count == MAX_COMMANDS) {
		return;
	}
	struct command *command = &ui->commands[ui->count];
	// This also zeroes the text past its end.
	*command = (struct command){.shape = shape, .box = box, .rgb = rgb};
	snprintf(command->text, sizeof(command->text), "%s", text);
	const struct dmg_item item = {
		.box = box, .bytes = command, .byte_count = sizeof(*command), .tag = ui->count++};
	dmg_draw_list_add(ui->list, &item);
}

/* Describes the whole window, and knows nothing of the last frame. */
static void build(struct ui *ui, const struct state *state) {
	static const char *const labels[] = {"Back", "Play", "Next"};
	static const char *const keys[] = {"Left", "Space", "Right"};
	ui->count = 0;
	add(ui, RECTANGLE, (pixman_box32_t){0, 0, WIDTH, HEIGHT}, 0xffffff, "");
	for (int i = 0; i < 3; i++) {
		const pixman_box32_t box = {20 + 130 * i, 20, 120 + 130 * i, 50};
		add(ui, RECTANGLE, box, i == state->hovered ? 0x99ccff : 0xdddddd, "");
		add(ui, TEXT, box, 0x000000, labels[i]);
	}
	const int knob = 20 + 3 * state->volume;
	add(ui, RECTANGLE, (pixman_box32_t){20, 78, 340, 82}, 0x999999, "");
	add(ui, CIRCLE, (pixman_box32_t){knob, 70, knob + 20, 90}, 0x3366cc, "");
	if (state->hovered >= 0) {
		const int x = 50 + 130 * state->hovered;
		add(ui, RECTANGLE, (pixman_box32_t){x, 54, x + 80, 77}, 0xffeeaa, "");
		add(ui, TEXT, (pixman_box32_t){x, 54, x + 80, 77}, 0x000000, keys[state->hovered]);
	}
	if (state->clicks > 0) {
		char text[24];
		snprintf(text, sizeof(text), "Clicks: %d", state->clicks);
		add(ui, TEXT, (pixman_box32_t){20, 110, 170, 140}, 0x000000, text);
	}
}

static void draw_shape(cairo_t *cairo, const struct command *command) {
	const pixman_box32_t box = command->box;
	const double width = box.x2 - box.x1, height = box.y2 - box.y1;
	const uint32_t rgb = command->rgb;
	cairo_set_source_rgb(cairo, (rgb >> 16) / 255.0, (rgb >> 8 & 255) / 255.0, (rgb & 255) / 255.0);
	switch (command->shape) {
	case RECTANGLE:
		cairo_rectangle(cairo, box.x1, box.y1, width, height);
		cairo_fill(cairo);
		break;
	case CIRCLE:
		cairo_arc(cairo, box.x1 + width / 2, box.y1 + height / 2, width / 2, 0, 6.2832);
		cairo_fill(cairo);
		break;
	case TEXT:
		cairo_set_font_size(cairo, 16);
		cairo_move_to(cairo, box.x1 + 10, box.y1 + height / 2 + 6);
		cairo_show_text(cairo, command->text);
		break;
	}
}

/* Isolation keeps a shape inside its box, and makes its edges independent of the clip. */
static enum dmg_status draw_command(cairo_t *cairo, const struct command *command) {
	if (command->shape == RECTANGLE) {
		draw_shape(cairo, command);
		return DMG_OK;
	}
	const pixman_box32_t box = command->box;
	cairo_t *isolated;
	const enum dmg_status status =
		dmg_cairo_isolate(cairo, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1, &isolated);
	if (status != DMG_OK) {
		return status;
	}
	draw_shape(isolated, command);
	return dmg_cairo_merge(cairo, isolated);
}

/* Draws the commands with these tags, or all of them if `tags` is NULL, and ends the context. */
static enum dmg_status draw(cairo_t *cairo, const struct ui *ui, const struct dmg_tags *tags) {
	enum dmg_status status = DMG_OK;
	for (size_t i = 0; i < (tags != NULL ? tags->count : ui->count) && status == DMG_OK; i++) {
		status = draw_command(cairo, &ui->commands[tags != NULL ? tags->items[i] : i]);
	}
	const enum dmg_status ended = dmg_cairo_end(cairo);
	return status != DMG_OK ? status : ended;
}

/* With a window, a presenter fills in the canvas, and commits or aborts. */
static enum dmg_status paint(struct dmg_tracker *tracker, pixman_image_t *image, struct ui *ui) {
	struct dmg_canvas canvas = {.image = image};
	enum dmg_status status = dmg_tracker_begin_buffer(tracker, image, &canvas.frame);
	if (status != DMG_OK) {
		return status;
	}
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas.frame);
	struct dmg_tags tags;
	const bool has_tags = dmg_draw_list_query_tags(ui->list, repaint, &tags) == DMG_OK;
	printf("%5d pixels, %2d of %2d commands", (int)dmg_boxes_area(repaint),
		(int)(has_tags ? tags.count : ui->count), (int)ui->count);
	cairo_t *cairo;
	status = dmg_cairo_begin(&canvas, 1, &cairo);
	if (status == DMG_OK) {
		status = draw(cairo, ui, has_tags ? &tags : NULL);
	}
	if (status != DMG_OK) {
		dmg_frame_abort(canvas.frame);
		return status;
	}
	return dmg_frame_commit(canvas.frame);
}

/* For a debug mode: draws everything into a spare image, and counts the pixels that differ. */
static enum dmg_status check(pixman_image_t *image, pixman_image_t *spare, const struct ui *ui) {
	cairo_surface_t *surface;
	enum dmg_status status = dmg_cairo_surface_create(spare, &surface);
	if (status != DMG_OK) {
		return status;
	}
	status = draw(cairo_create(surface), ui, NULL);
	cairo_surface_destroy(surface);
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	if (status == DMG_OK) {
		status = dmg_verify(image, spare, (struct dmg_boxes){0}, &verdict);
	}
	if (status == DMG_OK) {
		printf("; %d wrong\n", (int)verdict.missed_pixels);
	}
	return status;
}

static enum dmg_status run(struct dmg_tracker *tracker, struct ui *ui) {
	static const struct state states[] = {
		{"open", .hovered = -1, .volume = 50},
		{"wait", .hovered = -1, .volume = 50},
		{"hover", .hovered = 1, .volume = 50},
		{"click", .hovered = 1, .volume = 50, .clicks = 1},
		{"leave", .hovered = -1, .volume = 50, .clicks = 1},
		{"drag", .hovered = -1, .volume = 52, .clicks = 1},
	};
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	pixman_image_t *spare = pixman_image_create_bits(PIXMAN_x8r8g8b8, WIDTH, HEIGHT, NULL, 0);
	enum dmg_status status = image != NULL && spare != NULL ? DMG_OK : DMG_ERROR_NO_MEMORY;
	for (size_t i = 0; i < sizeof(states) / sizeof(*states) && status == DMG_OK; i++) {
		printf("%-6s", states[i].event);
		build(ui, &states[i]);
		dmg_draw_list_end_frame(ui->list, dmg_tracker_damage(tracker));
		if (dmg_accumulator_is_empty(dmg_tracker_damage(tracker))) {
			printf("nothing to paint");
		} else {
			status = paint(tracker, image, ui);
		}
		if (status == DMG_OK) {
			status = check(image, spare, ui);
		}
	}
	if (image != NULL) {
		pixman_image_unref(image);
	}
	if (spare != NULL) {
		pixman_image_unref(spare);
	}
	return status;
}

int main(void) {
	struct ui ui = {0};
	struct dmg_tracker *tracker = NULL;
	enum dmg_status status = dmg_tracker_create(WIDTH, HEIGHT, NULL, &tracker);
	if (status == DMG_OK) {
		status = dmg_draw_list_create(&ui.list);
	}
	if (status == DMG_OK) {
		status = run(tracker, &ui);
	}
	dmg_draw_list_destroy(ui.list);
	dmg_tracker_destroy(tracker);
	if (status != DMG_OK) {
		fprintf(stderr, "immediate: %s\n", dmg_status_text(status));
	}
	return status != DMG_OK;
}
