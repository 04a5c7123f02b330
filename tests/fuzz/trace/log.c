/* Generates a client log in one of libwayland's formats, with other output and truncation. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "../clipped.h"
#include "../mapped.h"
#include "parts.h"

enum {
	WINDOWS = 3,
	MAX_STEPS = 64,
	/* A window's objects have the ids that follow its surface's. */
	SHELL = 1,
	TOPLEVEL,
	VIEWPORT,
	BUFFER,
};

struct state {
	/* A buffer_width of 0 means no buffer, and a width of -1 no viewport destination. */
	int32_t buffer_width, buffer_height, scale, transform, width, height;
};

struct window {
	uint32_t id, generation;
	bool exists, had_frame;
	char title[256];
	struct state pending;
	struct dmg_mapping shown;
	pixman_region32_t damage[TRACE_SPACE_COUNT];
	int rects;
};

struct writer {
	struct random *random;
	FILE *trace, *expected;
	const char *journal, *timestamp, *queue;
	char id_sign;
	bool has_colours, has_noise;
	struct window *window;
};

static void write_noise(const struct writer *writer) {
	static const char *const lines[] = {"", "Gtk-WARNING **: no \"theme\" (ignored)", "frame 7",
		"\033[1;31merror\033[0m: a.c(12)", "[1.000] discarded wl_surface@10.commit()",
		"[1.000] wl_registry@2.global(1, \"wl_shm\", 1)", "[1.000] wl_callback@9.done(5)"};
	if (writer->has_noise && random_one_in(writer->random, 3)) {
		fprintf(writer->trace, "%s%s\n", writer->journal, CHOOSE(writer->random, lines));
	}
}

__attribute__((format(printf, 2, 3))) static void send(
	const struct writer *writer, const char *format, ...) {
	char message[512];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(message, sizeof(message), format, arguments);
	va_end(arguments);
	const bool is_interleaved = writer->has_noise && random_one_in(writer->random, 8);
	fprintf(writer->trace, "%s%s%s%s%s -> %s", writer->journal,
		is_interleaved ? "load (3) ..." : "", writer->has_colours ? "\033[32m" : "",
		writer->timestamp, writer->queue, writer->has_colours ? "\033[34m" : "");
	const char *const string = strchr(message, '"');
	for (const char *c = message; *c != '\0'; c++) {
		fputc(*c == '@' && (string == NULL || c < string) ? writer->id_sign : *c, writer->trace);
		fputs(*c == '\n' ? writer->journal : "", writer->trace);
	}
	fputs(writer->has_colours ? "\033[0m\n" : "\n", writer->trace);
	write_noise(writer);
}

static void create(const struct writer *writer) {
	struct window *window = writer->window;
	const uint32_t id = window->id;
	*window = (struct window){id, window->generation + 1, .exists = true,
		.pending = {.scale = 1, .width = -1, .height = -1}};
	pixman_region32_init(&window->damage[TRACE_SPACE_SURFACE]);
	pixman_region32_init(&window->damage[TRACE_SPACE_BUFFER]);
	send(writer, "wl_compositor@4.create_surface(new id wl_surface@%u)", id);
	send(writer, "xdg_wm_base@6.get_xdg_surface(new id xdg_surface@%u, wl_surface@%u)", id + SHELL,
		id);
	send(writer, "xdg_surface@%u.get_toplevel(new id xdg_toplevel@%u)", id + SHELL, id + TOPLEVEL);
	send(writer, "wp_viewporter@7.get_viewport(new id wp_viewport@%u, wl_surface@%u)",
		id + VIEWPORT, id);
}

static void destroy(const struct writer *writer) {
	struct window *window = writer->window;
	send(writer, "wp_viewport@%u.destroy()", window->id + VIEWPORT);
	send(writer, "xdg_toplevel@%u.destroy()", window->id + TOPLEVEL);
	send(writer, "xdg_surface@%u.destroy()", window->id + SHELL);
	send(writer, "wl_surface@%u.destroy()", window->id);
	if (window->had_frame) {
		fprintf(writer->expected, "end %u.%u toplevel <%s>\n", window->id, window->generation,
			window->title);
	}
	pixman_region32_fini(&window->damage[TRACE_SPACE_SURFACE]);
	pixman_region32_fini(&window->damage[TRACE_SPACE_BUFFER]);
	window->exists = false;
}

static void set_title(const struct writer *writer) {
	static const char *const pieces[] = {"vim", " ", "\"", "\n", "(", ", ", "\xc3\xa9", "\xff",
		"%s", "# ", "[1.000]  -> wl_surface@10.commit()"};
	char *end = stpcpy(writer->window->title, "");
	for (int32_t left = random_between(writer->random, 0, 6); left > 0; left--) {
		end = stpcpy(end, CHOOSE(writer->random, pieces));
	}
	send(writer, "xdg_toplevel@%u.set_title(\"%s\")", writer->window->id + TOPLEVEL,
		writer->window->title);
}

static void attach(const struct writer *writer) {
	struct state *state = &writer->window->pending;
	const uint32_t id = writer->window->id, buffer = id + BUFFER;
	// Every scale that is used divides the sides.
	state->buffer_width = 6 * random_between(writer->random, 0, 7);
	state->buffer_height = 6 * random_between(writer->random, 1, 4);
	if (state->buffer_width == 0) {
		send(writer, "wl_surface@%u.attach(nil, 0, 0)", id);
		return;
	}
	const bool is_shm = random_one_in(writer->random, 2);
	send(writer, "%s(new id wl_buffer@%u, %s%d, %d, 875713112, 0)",
		is_shm ? "wl_shm_pool@5.create_buffer" : "zwp_linux_buffer_params_v1@8.create_immed",
		buffer, is_shm ? "0, " : "", state->buffer_width, state->buffer_height);
	send(writer, "wl_surface@%u.attach(wl_buffer@%u, 0, 0)", id, buffer);
	send(writer, "wl_buffer@%u.destroy()", buffer);
}

static void set_mapping(const struct writer *writer) {
	struct state *state = &writer->window->pending;
	const uint32_t id = writer->window->id;
	const int32_t choice = random_between(writer->random, 0, 3);
	if (choice == 0) {
		state->scale = random_between(writer->random, 1, 3);
		send(writer, "wl_surface@%u.set_buffer_scale(%d)", id, state->scale);
	} else if (choice == 1) {
		state->transform = random_between(writer->random, 0, 7);
		send(writer, "wl_surface@%u.set_buffer_transform(%d)", id, state->transform);
	} else {
		state->width = choice == 2 ? random_between(writer->random, 1, 64) : -1;
		state->height = choice == 2 ? random_between(writer->random, 1, 64) : -1;
		send(writer, "wp_viewport@%u.set_destination(%d, %d)", id + VIEWPORT, state->width,
			state->height);
	}
}

static void damage(const struct writer *writer) {
	struct window *window = writer->window;
	const int32_t space = random_between(writer->random, 0, TRACE_SPACE_COUNT - 1);
	const pixman_box32_t rect = choose_rect(writer->random);
	send(writer, "wl_surface@%u.damage%s(%d, %d, %d, %d)", window->id,
		space == TRACE_SPACE_BUFFER ? "_buffer" : "", rect.x1, rect.y1, rect.x2, rect.y2);
	clipped_add(&window->damage[space], BOXES(BOX(0, 0, rect.x2, rect.y2)), rect.x1, rect.y1,
		BOX(0, 0, DMG_MAX_SIDE, DMG_MAX_SIDE));
	window->rects++;
}

/* The numerators are the surface's size. */
static struct dmg_mapping mapping_of(struct state state) {
	const int32_t width = state.transform % 2 ? state.buffer_height : state.buffer_width;
	const int32_t height = state.transform % 2 ? state.buffer_width : state.buffer_height;
	return (struct dmg_mapping){.buffer_width = state.buffer_width,
		.buffer_height = state.buffer_height,
		.transform = (enum dmg_transform)state.transform,
		.scale_x = {state.width > 0 ? state.width : width / state.scale, width},
		.scale_y = {state.height > 0 ? state.height : height / state.scale, height}};
}

static void expect_frame(const struct writer *writer, const struct dmg_mapping *mapping) {
	struct window *window = writer->window;
	const struct dmg_mapping *old = &window->shown;
	const bool is_remapped = old->buffer_width != mapping->buffer_width ||
		old->buffer_height != mapping->buffer_height || old->transform != mapping->transform ||
		old->scale_x.numerator != mapping->scale_x.numerator ||
		old->scale_y.numerator != mapping->scale_y.numerator;
	const pixman_box32_t bounds[] = {{0, 0, mapping->scale_x.numerator, mapping->scale_y.numerator},
		{0, 0, mapping->buffer_width, mapping->buffer_height}};
	struct trace_surface surface = {.id = window->id, .generation = window->generation};
	struct trace_frame frame = {.surface = &surface, .declared_rects = (uint64_t)window->rects};
	pixman_region32_t views[TRACE_SPACE_COUNT];
	for (int space = 0; space < TRACE_SPACE_COUNT; space++) {
		const struct shape mapped = expect_mapped(clipped_boxes(&window->damage[!space]), mapping,
			space == TRACE_SPACE_SURFACE, DMG_ROUND_OUTWARD);
		pixman_region32_init(&views[space]);
		clipped_add(&views[space], shape_boxes(mapped), 0, 0, bounds[space]);
		clipped_add(&views[space],
			is_remapped ? BOXES(EVERYWHERE) : clipped_boxes(&window->damage[space]), 0, 0,
			bounds[space]);
		frame.views[space] =
			(struct trace_view){bounds[space].x2, bounds[space].y2, clipped_boxes(&views[space])};
		free(mapped.items);
	}
	print_frame(writer->expected, &frame);
	pixman_region32_fini(&views[TRACE_SPACE_SURFACE]);
	pixman_region32_fini(&views[TRACE_SPACE_BUFFER]);
	window->had_frame = true;
}

static void commit(const struct writer *writer) {
	struct window *window = writer->window;
	send(writer, "wl_surface@%u.commit()", window->id);
	const struct dmg_mapping mapping = mapping_of(window->pending);
	if (mapping.buffer_width > 0) {
		expect_frame(writer, &mapping);
	}
	window->shown = mapping;
	pixman_region32_clear(&window->damage[TRACE_SPACE_SURFACE]);
	pixman_region32_clear(&window->damage[TRACE_SPACE_BUFFER]);
	window->rects = 0;
}

void write_log(struct random *random, FILE *trace, FILE *expected) {
	static const char *const journals[] = {"", "Mar 03 10:00:01 host foot[812]: "};
	static const char *const timestamps[] = {
		"[3141592.653] ", "[  12,500] ", "[10:00:01.123456] ", ""};
	static const char *const queues[] = {"", "{Default Queue} ", "TID#77 {mesa egl (a) queue} "};
	static void (*const steps[])(const struct writer *) = {
		commit, commit, damage, damage, damage, attach, set_mapping, set_title, destroy};
	struct writer writer = {.random = random, .trace = trace, .expected = expected};
	writer.journal = CHOOSE(random, journals);
	writer.timestamp = CHOOSE(random, timestamps);
	writer.queue = CHOOSE(random, queues);
	writer.id_sign = random_one_in(random, 2) ? '@' : '#';
	writer.has_colours = random_one_in(random, 2);
	// Noise lines have timestamps, which would make the reader ignore messages without one.
	writer.has_noise = *writer.timestamp != '\0' && random_one_in(random, 2);
	struct window windows[WINDOWS] = {{.id = 10}, {.id = 20}, {.id = 4000000}};
	write_noise(&writer);
	send(&writer, "wl_display@1.get_registry(new id wl_registry@2)");
	for (int step = 0; step < MAX_STEPS && fuzz_has_input(); step++) {
		writer.window = &CHOOSE(random, windows);
		(writer.window->exists ? CHOOSE(random, steps) : create)(&writer);
	}
	for (writer.window = windows; writer.window < windows + WINDOWS; writer.window++) {
		if (writer.window->exists) {
			destroy(&writer);
		}
	}
	const char last[] = "[1.000]  -> wl_surface@10.damage(1, 2, 3, 4";
	fprintf(trace, "%.*s", random_between(random, 0, LENGTH(last)), last);
}
