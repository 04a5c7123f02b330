/* Spools the frames that match --surface, then replays those of the busiest match. */
#include "selection.h"

#include <cli.h>
#include <inttypes.h>

#include "format.h"
#include "progress.h"

enum {
	MAX_LISTED = 40,
	FRAMES_PER_PROGRESS = 4096,
};

static bool matches(const struct options *options, const struct surface *surface) {
	return (options->surface_id == 0 || options->surface_id == surface->id) &&
		(options->surface_generation == 0 || options->surface_generation == surface->generation);
}

static bool on_frame(void *data, const struct surface *surface, const struct trace_frame *frame) {
	struct selection *selection = data;
	const struct spooled_frame spooled = {
		frame->views[selection->options->space], frame->declared_rects};
	return !matches(selection->options, surface) ||
		spool_write(&selection->spool, surface->index, &spooled);
}

static void report_unknown(const struct options *options, const struct catalog *catalog) {
	const struct surface wanted = {
		.id = options->surface_id,
		.generation = options->surface_generation,
		.shares_id = options->surface_generation != 0,
	};
	cli_error("no surface %s has frames; these do:", surface_label(&wanted).text);
	const size_t count = catalog->surfaces.count;
	for (size_t i = 0; i < count && i < MAX_LISTED; i++) {
		const struct surface *surface = catalog->surfaces.items[i];
		fputs("  ", stderr);
		surface_write_name(surface, stderr);
		fprintf(stderr, ", %" PRIu64 " frame%s\n", surface->frames, format_plural(surface->frames));
	}
	if (count > MAX_LISTED) {
		fprintf(stderr, "  and %zu more, which stats lists\n", count - MAX_LISTED);
	}
}

bool selection_open(struct selection *selection, const struct options *options) {
	*selection = (struct selection){.options = options};
	const struct catalog_visitor visitor = {.frame = on_frame, .data = selection};
	if (!spool_open(&selection->spool) ||
		!catalog_read(&selection->catalog, options->input, visitor)) {
		return false;
	}
	for (size_t i = 0; i < selection->catalog.surfaces.count; i++) {
		const struct surface *surface = selection->catalog.surfaces.items[i];
		if (!matches(options, surface)) {
			continue;
		}
		if (surface->shares_id && options->surface_id != 0 && options->surface_generation == 0) {
			cli_error("several surfaces had the id %" PRIu32 ": taking the busiest, %s",
				surface->id, surface_label(surface).text);
		}
		selection->surface = surface;
		return spool_rewind(&selection->spool);
	}
	report_unknown(options, &selection->catalog);
	return false;
}

void selection_finish(struct selection *selection) {
	progress_clear();
	spool_finish(&selection->spool);
	catalog_finish(&selection->catalog);
}

bool selection_next(struct selection *selection, struct spooled_frame *frame) {
	if (++selection->frames_read % FRAMES_PER_PROGRESS == 0 && selection->activity) {
		progress_show(
			selection->activity, selection->frames_read, selection->surface->frames, "frames");
	}
	return spool_read(&selection->spool, selection->surface->index, frame);
}
