/* A test client: animates a pattern in the shared window, and prints every event. */
#include <stdlib.h>

#include "cli.h"
#include "pattern.h"
#include "snapshot.h"
#include "window.h"

struct probe {
	struct window_options options;
	struct window *window;
	int64_t frames;
	int32_t frame;
	const char *png;
};

static bool read_flags(struct probe *probe, int argc, char **argv) {
	static const struct option flags[] = {
		{"backend", required_argument, NULL, 'b'},
		{"size", required_argument, NULL, 's'},
		{"fullscreen", no_argument, NULL, 'f'},
		{"edits-text", no_argument, NULL, 't'},
		{"frames", required_argument, NULL, 'n'},
		{"png", required_argument, NULL, 'p'},
		{0},
	};
	struct window_options *options = &probe->options;
	int backend = WINDOW_BACKEND_AUTO;
	bool ok = true;
	for (int flag; ok && (flag = cli_next_flag(argc, argv, flags)) != -1;) {
		if (flag == 'b') {
			ok = cli_parse_choice("--backend", optarg, window_backend_names, &backend);
		} else if (flag == 's') {
			ok = cli_parse_size("--size", optarg, &options->width, &options->height);
		} else if (flag == 'n') {
			ok = cli_parse_integer("--frames", optarg, 0, INT32_MAX / 8, &probe->frames);
		} else if (flag == 'p') {
			probe->png = optarg;
		} else if (flag == 'f') {
			options->fullscreen = true;
		} else if (flag == 't') {
			options->edits_text = true;
		} else {
			ok = false;
		}
	}
	options->backend = (enum window_backend)backend;
	return ok;
}

static void paint(struct probe *probe) {
	struct dmg_canvas canvas;
	if (window_begin(probe->window, &canvas) != DMG_OK) {
		return;
	}
	const struct window_size size = window_size(probe->window);
	pixman_image_t *pattern = pattern_create(size.width, size.height, probe->frame);
	const struct dmg_boxes repaint = dmg_frame_repaint(canvas.frame);
	for (size_t i = 0; i < repaint.count; i++) {
		const pixman_box32_t box = repaint.items[i];
		pixman_image_composite32(PIXMAN_OP_SRC, pattern, NULL, canvas.image, box.x1, box.y1, 0, 0,
			box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
	pixman_image_unref(pattern);
	window_commit(probe->window, NULL);
	printf("frame %d at %dx%d scale %d\n", probe->frame, size.width, size.height, size.scale);

	if (probe->frame < probe->frames) {
		const pixman_box32_t places[] = {
			pattern_square(probe->frame), pattern_square(probe->frame + 1)};
		dmg_accumulator_add_boxes(
			dmg_tracker_damage(window_tracker(probe->window)), (struct dmg_boxes){places, 2});
		probe->frame++;
	}
}

static void print_event(const struct window_event *event) {
	const struct window_pointer *pointer = &event->pointer;
	switch (event->type) {
	case WINDOW_EVENT_KEY:
		printf("key %s code %u keysym %#x text '%s'\n", event->key.pressed ? "down" : "up",
			event->key.code, event->key.keysym, event->key.text);
		break;
	case WINDOW_EVENT_KEY_REPEAT:
		printf("repeat '%s'\n", event->key.text);
		break;
	case WINDOW_EVENT_FOCUS:
		puts(event->focused ? "focus in" : "focus out");
		break;
	case WINDOW_EVENT_POINTER_MOTION:
		printf("motion %g,%g\n", pointer->x, pointer->y);
		break;
	case WINDOW_EVENT_POINTER_BUTTON:
		printf("button %s %#x at %g,%g\n", pointer->pressed ? "down" : "up", pointer->button,
			pointer->x, pointer->y);
		break;
	case WINDOW_EVENT_POINTER_SCROLL:
		printf("scroll %g,%g\n", pointer->scroll_x, pointer->scroll_y);
		break;
	case WINDOW_EVENT_POINTER_LEAVE:
		puts("leave");
		break;
	default:
		break;
	}
}

/* Returns NULL once the window is closed, or why it failed. */
static const char *run(struct probe *probe) {
	for (;;) {
		const struct window_event event = window_wait(probe->window, false, -1);
		if (event.type == WINDOW_EVENT_FAILED) {
			return window_failure(probe->window);
		}
		if (event.type == WINDOW_EVENT_CLOSE) {
			pixman_image_t *last = window_last_image(probe->window);
			return probe->png && last ? snapshot_save_png(last, probe->png) : NULL;
		}
		if (event.type == WINDOW_EVENT_FRAME) {
			paint(probe);
		}
		print_event(&event);
	}
}

int main(int argc, char **argv) {
	setvbuf(stdout, NULL, _IOLBF, 0);
	struct probe probe = {
		.options = {.width = 200, .height = 100, .title = "Probe", .app_id = "probe"}};
	if (!read_flags(&probe, argc, argv)) {
		return CLI_EXIT_USAGE;
	}
	struct window_error error;
	probe.window = window_create(&probe.options, &error);
	const char *failure = probe.window ? run(&probe) : error.text;
	if (failure) {
		cli_error("%s", failure);
	}
	window_destroy(probe.window);
	return failure ? EXIT_FAILURE : EXIT_SUCCESS;
}
