/* Reads a trace, keeps totals for each surface and sorts the surfaces by activity. */
#include "catalog.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "failure.h"
#include "format.h"

enum {
	MEGABYTE = 1000000,
	MAX_TITLE_CHARACTERS = 200,
	MAX_SURFACES_IN_WARNINGS = 5,
};

struct loader {
	struct catalog *catalog;
	struct catalog_visitor visitor;
	const char *name;
	uint64_t total_bytes;
	bool out_of_memory;
};

static struct surface *add_surface(struct catalog *catalog, const struct trace_surface *source) {
	const size_t index = catalog->surfaces.count;
	struct surface *surface =
		DMG_RESERVE(&catalog->surfaces, index + 1) ? malloc(sizeof(*surface)) : NULL;
	if (surface) {
		*surface =
			(struct surface){.index = index, .id = source->id, .generation = source->generation};
		catalog->surfaces.items[catalog->surfaces.count++] = surface;
	}
	return surface;
}

static bool on_frame(void *data, const struct trace_frame *frame) {
	struct loader *loader = data;
	if (!frame->surface->data) {
		frame->surface->data = add_surface(loader->catalog, frame->surface);
	}
	struct surface *surface = frame->surface->data;
	if (!surface) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	surface->frames++;
	if (surface->kinds[frame->kind].frames++ == 0) {
		surface->kinds[frame->kind].first_line = frame->line;
	}
	surface->damaged_pixels += dmg_boxes_area(frame->views[TRACE_SPACE_SURFACE].damage);
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		const struct trace_view *view = &frame->views[space];
		struct size *largest = &surface->largest[space];
		largest->width = view->width > largest->width ? view->width : largest->width;
		largest->height = view->height > largest->height ? view->height : largest->height;
	}
	return loader->visitor.frame(loader->visitor.data, surface, frame);
}

static void on_surface_ended(void *data, struct trace_surface *source) {
	struct loader *loader = data;
	struct surface *surface = source->data;
	if (!surface) {
		return;
	}
	surface->title = strdup(source->title);
	surface->role = strdup(source->role);
	loader->out_of_memory |= !surface->title || !surface->role;
	if (loader->visitor.surface_ended) {
		loader->visitor.surface_ended(loader->visitor.data, surface);
	}
}

static void on_warning(void *data, const char *text) {
	const struct loader *loader = data;
	progress_clear();
	cli_error("%s: warning: %s", loader->name, text);
}

static void on_progress(void *data, uint64_t bytes_read) {
	const struct loader *loader = data;
	if (bytes_read >= MEGABYTE) {
		progress_show("reading", bytes_read / MEGABYTE, loader->total_bytes / MEGABYTE, "MB");
	}
}

static bool read_surfaces(struct loader *loader, int fd) {
	struct stat file;
	if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) {
		loader->total_bytes = (uint64_t)file.st_size;
	}
	const struct trace_listener listener = {
		.frame = on_frame,
		.surface_ended = on_surface_ended,
		.warning = on_warning,
		.progress = on_progress,
		.data = loader,
	};
	struct trace_error error;
	const enum trace_result result = trace_read(fd, &listener, &error);
	progress_clear();
	if (result == TRACE_FAILED) {
		cli_error("%s: %s", loader->name, error.text);
	}
	if (result != TRACE_DONE) {
		return false;
	}
	if (loader->catalog->surfaces.count == 0) {
		cli_error("%s: there are no frames: no surface was ever shown", loader->name);
		return false;
	}
	return !loader->out_of_memory || fail_with_status(DMG_ERROR_NO_MEMORY);
}

static int compare(uint64_t a, uint64_t b) {
	return (a > b) - (a < b);
}

static int compare_ids(const void *left, const void *right) {
	const struct surface *const *a = left, *const *b = right;
	return compare((*a)->id, (*b)->id);
}

/* An animated cursor often has more frames than the window under it. */
static bool is_cursor(const struct surface *surface) {
	return strcmp(surface->role, "cursor") == 0;
}

static int compare_activity(const void *left, const void *right) {
	const struct surface *a = *(const struct surface *const *)left;
	const struct surface *b = *(const struct surface *const *)right;
	int order = compare(is_cursor(a), is_cursor(b));
	// A surface that never had a size has nothing to dump or draw.
	order = order ? order : compare(a->largest->width == 0, b->largest->width == 0);
	order = order ? order : compare(b->frames, a->frames);
	order = order ? order : compare(b->damaged_pixels, a->damaged_pixels);
	return order ? order : compare(a->index, b->index);
}

static void sort_surfaces(struct surface **surfaces, size_t count) {
	qsort(surfaces, count, sizeof(*surfaces), compare_ids);
	for (size_t i = 1; i < count; i++) {
		if (surfaces[i - 1]->id == surfaces[i]->id) {
			surfaces[i - 1]->shares_id = surfaces[i]->shares_id = true;
		}
	}
	qsort(surfaces, count, sizeof(*surfaces), compare_activity);
}

static void warn_of_surface(
	const struct loader *loader, const struct surface *surface, enum trace_frame_kind kind) {
	const uint64_t frames = surface->kinds[kind].frames, line = surface->kinds[kind].first_line;
	const char *const where = frames > 1 ? ", the first here" : "";
	if (kind == TRACE_FRAME_BUFFER_WITHOUT_DAMAGE) {
		cli_error("%s: warning: line %" PRIu64
				  ": %s buffer%s of surface %s came with no damage and may never show%s",
			loader->name, line, format_count(frames).text, format_plural(frames),
			surface_label(surface).text, where);
	} else {
		cli_error("%s: warning: line %" PRIu64
				  ": damage was committed without a buffer, and may be ignored, in %s frame%s of "
				  "surface %s%s",
			loader->name, line, format_count(frames).text, format_plural(frames),
			surface_label(surface).text, where);
	}
}

static void warn_of_frames(const struct loader *loader, enum trace_frame_kind kind) {
	size_t count = 0;
	for (size_t i = 0; i < loader->catalog->surfaces.count; i++) {
		const struct surface *surface = loader->catalog->surfaces.items[i];
		if (surface->kinds[kind].frames > 0 && ++count <= MAX_SURFACES_IN_WARNINGS) {
			warn_of_surface(loader, surface, kind);
		}
	}
	if (count > MAX_SURFACES_IN_WARNINGS) {
		const size_t rest = count - MAX_SURFACES_IN_WARNINGS;
		cli_error("%s: warning: and likewise for %zu more surface%s", loader->name, rest,
			format_plural(rest));
	}
}

bool catalog_read(struct catalog *catalog, const char *path, struct catalog_visitor visitor) {
	*catalog = (struct catalog){0};
	const bool is_stdin = strcmp(path, "-") == 0;
	const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0) {
		return fail_with_errno("open", path);
	}
	struct loader loader = {
		.catalog = catalog,
		.visitor = visitor,
		.name = is_stdin ? "standard input" : path,
	};
	const bool is_read = read_surfaces(&loader, fd);
	if (!is_stdin) {
		close(fd);
	}
	if (is_read) {
		sort_surfaces(catalog->surfaces.items, catalog->surfaces.count);
		warn_of_frames(&loader, TRACE_FRAME_BUFFER_WITHOUT_DAMAGE);
		warn_of_frames(&loader, TRACE_FRAME_DAMAGE_WITHOUT_BUFFER);
	}
	return is_read;
}

void catalog_finish(struct catalog *catalog) {
	for (size_t i = 0; i < catalog->surfaces.count; i++) {
		struct surface *surface = catalog->surfaces.items[i];
		free(surface->title);
		free(surface->role);
		free(surface);
	}
	free(catalog->surfaces.items);
}

struct surface_label surface_label(const struct surface *surface) {
	struct surface_label label;
	if (surface->shares_id) {
		snprintf(label.text, sizeof(label.text), "%" PRIu32 ".%" PRIu32, surface->id,
			surface->generation);
	} else {
		snprintf(label.text, sizeof(label.text), "%" PRIu32, surface->id);
	}
	return label;
}

void surface_write_name(const struct surface *surface, FILE *file) {
	fprintf(file, "surface %s", surface_label(surface).text);
	if (*surface->role) {
		fprintf(file, " (%s)", surface->role);
	}
	if (*surface->title) {
		fputs(" \"", file);
		cli_write_text(file, surface->title, MAX_TITLE_CHARACTERS);
		fputc('"', file);
	}
}
