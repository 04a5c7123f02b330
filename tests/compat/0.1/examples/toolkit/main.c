/* damage-toolkit: wait, let the widgets add damage, and paint it when the display is ready. */
#include "app.h"
#include "cli.h"
#include "options.h"
#include "recording.h"
#include "ui.h"

#include <damage/debug.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

struct toolkit {
	struct options options;
	struct window *window;
	struct ui ui;
	/* NULL without --highlight. */
	struct dmg_highlight *highlight;
	int64_t frames, verified_frames, wrong_frames;
	uint64_t damaged_pixels, drawn_pixels, scrolled_pixels;
};

static int64_t clock_ms(void) {
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static double total_scale(const struct toolkit *toolkit) {
	return toolkit->options.scale * window_size(toolkit->window).scale / WINDOW_SCALE_ONE;
}

static enum dmg_status verify(struct toolkit *toolkit, pixman_image_t *image) {
	pixman_image_t *full = pixman_image_create_bits(pixman_image_get_format(image),
		pixman_image_get_width(image), pixman_image_get_height(image), NULL, 0);
	if (!full) {
		return DMG_ERROR_NO_MEMORY;
	}
	struct dmg_verdict verdict = {.size = sizeof(verdict)};
	enum dmg_status status = ui_paint_whole(&toolkit->ui, full);
	if (status == DMG_OK) {
		// With no damage claimed, every pixel that differs is a miss.
		status = dmg_verify(image, full, (struct dmg_boxes){0}, &verdict);
		toolkit->verified_frames++;
	}
	if (verdict.missed_pixels > 0 && toolkit->wrong_frames++ == 0) {
		cli_error("frame %" PRId64 " differs from a full repaint in %" PRIu64
				  " pixels, the first at %d,%d",
			toolkit->frames + 1, verdict.missed_pixels, verdict.first_x, verdict.first_y);
	}
	pixman_image_unref(full);
	return status;
}

static void count_pixels(struct toolkit *toolkit, struct dmg_frame *frame) {
	const struct dmg_copy_plan plan = dmg_frame_copy_plan(frame);
	toolkit->damaged_pixels += dmg_boxes_area(dmg_frame_damage(frame));
	toolkit->drawn_pixels += dmg_boxes_area(plan.draw);
	for (size_t i = 0; i < plan.copy_count; i++) {
		toolkit->scrolled_pixels += plan.copies[i].dy ? dmg_boxes_area(plan.copies[i].boxes) : 0;
	}
}

/* Failures of the window itself come from the next wait. */
static enum dmg_status show_frame(struct toolkit *toolkit) {
	if (toolkit->highlight) {
		dmg_highlight_prepare(toolkit->highlight);
	}
	struct dmg_canvas canvas;
	if (window_begin(toolkit->window, &canvas) != DMG_OK) {
		return DMG_OK;
	}
	enum dmg_status status = ui_paint(&toolkit->ui, &canvas);
	if (status == DMG_OK && toolkit->options.verify) {
		status = verify(toolkit, canvas.image);
	}
	if (status == DMG_OK && toolkit->highlight) {
		status = dmg_highlight_draw(toolkit->highlight, canvas.image);
	}
	if (status == DMG_OK) {
		count_pixels(toolkit, canvas.frame);
		toolkit->frames += window_commit(toolkit->window, NULL) == DMG_OK;
	}
	return status;
}

static enum dmg_status run(struct toolkit *toolkit) {
	struct ui *ui = &toolkit->ui;
	// With nobody watching, the clock jumps from timer to timer, and every run is the same.
	const bool is_headless = window_backend(toolkit->window) == WINDOW_BACKEND_HEADLESS;
	const int64_t start = clock_ms();
	enum dmg_status status = DMG_OK;
	while (status == DMG_OK && !ui->wants_quit &&
		(uint64_t)toolkit->frames < toolkit->options.common.frames) {
		const int64_t next = ui_next_time(ui);
		const int64_t delay = next - (clock_ms() - start);
		const int timeout = is_headless || delay < 0 ? 0 : next == UI_NEVER ? -1 : (int)delay;
		const bool is_fading = toolkit->highlight && dmg_highlight_is_fading(toolkit->highlight);
		const struct window_event event = window_wait(toolkit->window, is_fading, timeout);
		if (!is_headless) {
			ui_advance(ui, clock_ms() - start);
		}
		switch (event.type) {
		case WINDOW_EVENT_FRAME:
			status = show_frame(toolkit);
			break;
		case WINDOW_EVENT_RESIZE:
			ui_lay_out(ui, total_scale(toolkit));
			break;
		case WINDOW_EVENT_TIMEOUT:
			if (is_headless && next == UI_NEVER) {
				return DMG_OK;
			}
			ui_advance(ui, is_headless ? next : ui->now);
			break;
		case WINDOW_EVENT_CLOSE:
		case WINDOW_EVENT_FAILED:
			return DMG_OK;
		default:
			ui_handle(ui, &event);
		}
	}
	return status;
}

static void print_json(const struct toolkit *toolkit) {
	const struct ui *ui = &toolkit->ui;
	printf("{\"backend\":\"%s\",\"scale\":%g,\"frames\":%" PRId64 ",\"verified_frames\":%" PRId64
		   ",\"wrong_frames\":%" PRId64 ",\"damaged_pixels\":%" PRIu64 ",\"drawn_pixels\":%" PRIu64
		   ",\"scrolled_pixels\":%" PRIu64 ",\"top_row\":%d,\"selected_row\":%d,\"text\":",
		window_backend_names[window_backend(toolkit->window)], ui->scale, toolkit->frames,
		toolkit->verified_frames, toolkit->wrong_frames, toolkit->damaged_pixels,
		toolkit->drawn_pixels, toolkit->scrolled_pixels, ui->list_offset / ui->row_height + 1,
		ui->selected_row + 1);
	cli_write_json_string(stdout, ui->text);
	printf("}\n");
}

/* Returns whether all went well. */
static bool report(const struct toolkit *toolkit, enum dmg_status status) {
	if (status != DMG_OK) {
		cli_error("cannot paint: %s", dmg_status_text(status));
		return false;
	}
	if (!window_sync(toolkit->window)) {
		cli_error("%s", window_failure(toolkit->window));
		return false;
	}
	if (toolkit->options.common.json) {
		print_json(toolkit);
	}
	const char *png = toolkit->options.common.png;
	return (!png || app_save_png(window_last_image(toolkit->window), png)) && app_flush_output() &&
		toolkit->wrong_frames == 0;
}

int main(int argc, char *argv[]) {
	struct toolkit toolkit = {0};
	if (!options_parse(&toolkit.options, argc, argv)) {
		return CLI_EXIT_USAGE;
	}
	if (toolkit.options.help) {
		options_print_help();
		return app_flush_output() ? EXIT_SUCCESS : EXIT_FAILURE;
	}
	toolkit.window = app_open_window(&toolkit.options.common.window);
	if (!toolkit.window) {
		return EXIT_FAILURE;
	}
	struct dmg_tracker *tracker = window_tracker(toolkit.window);
	ui_init(&toolkit.ui, tracker, total_scale(&toolkit));
	toolkit.ui.forgets_caret = toolkit.options.forget_caret;
	const enum dmg_status status = toolkit.options.highlight
		? dmg_highlight_create(tracker, NULL, &toolkit.highlight)
		: DMG_OK;
	struct recording recording;
	bool succeeded = recording_start(&recording, toolkit.window, toolkit.options.common.record) &&
		report(&toolkit, status == DMG_OK ? run(&toolkit) : status);
	succeeded = recording_finish(&recording) && succeeded;
	dmg_highlight_destroy(toolkit.highlight);
	ui_finish(&toolkit.ui);
	window_destroy(toolkit.window);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
