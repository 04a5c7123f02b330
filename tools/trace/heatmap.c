/* The heatmap command: a picture of where one surface is damaged. */
#include <sys/stat.h>
#include <unistd.h>

#include "atomic_write.h"
#include "commands.h"
#include "failure.h"
#include "plot.h"
#include "selection.h"

static bool is_output_safe(const struct options *options) {
	if (strcmp(options->output, "-") == 0) {
		const bool is_terminal = isatty(STDOUT_FILENO);
		if (is_terminal) {
			cli_error("a PNG is of no use on a terminal: give -o a file, or redirect it");
		}
		return !is_terminal;
	}
	struct stat in, out;
	const int found =
		strcmp(options->input, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(options->input, &in);
	if (found == 0 && stat(options->output, &out) == 0 && S_ISREG(out.st_mode) &&
		in.st_dev == out.st_dev && in.st_ino == out.st_ino) {
		cli_error("%s is the trace itself: give -o another name", options->output);
		return false;
	}
	return true;
}

static bool accumulate_heat(struct selection *selection, struct heat *heat) {
	const struct surface *surface = selection->surface;
	if (!heat_init(heat, surface->largest[selection->options->space], PLOT_MAX_MAP_SIZE)) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	selection->activity = "counting";
	for (uint64_t frame = 0; frame < surface->frames; frame++) {
		struct spooled_frame next;
		if (!selection_next(selection, &next)) {
			return false;
		}
		heat_add(heat, next.view.damage);
	}
	progress_clear();
	heat_integrate(heat);
	return true;
}

static cairo_status_t write_bytes(void *file, const unsigned char *bytes, unsigned length) {
	return fwrite(bytes, 1, length, file) == length ? CAIRO_STATUS_SUCCESS
													: CAIRO_STATUS_WRITE_ERROR;
}

static bool write_png(void *image, FILE *file) {
	return cairo_surface_write_to_png_stream(image, write_bytes, file) == CAIRO_STATUS_SUCCESS;
}

bool heatmap_run(const struct options *options) {
	if (!is_output_safe(options)) {
		return false;
	}
	struct selection selection;
	struct heat heat = {0};
	cairo_surface_t *image = NULL;
	if (selection_open(&selection, options) && accumulate_heat(&selection, &heat)) {
		image = plot_draw(&heat, selection.surface, options->space);
	}
	const bool is_saved = image && write_file_atomically(options->output, write_png, image);
	cairo_surface_destroy(image);
	heat_finish(&heat);
	selection_finish(&selection);
	return is_saved;
}
