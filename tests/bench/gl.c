/* The GL painter beside SDL2, and its partial frames beside full ones and dirty cells. */
#include "bench.h"

#ifdef HAVE_EGL
#include <GLES2/gl2.h>
#include <damage/egl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gl_sdl.h"

enum {
	/* EGL_PLATFORM_SURFACELESS_MESA. */
	SURFACELESS = 0x31DD,
	MAX_CONFIGS = 64,
};

struct canvas {
	int32_t width, height;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context;
	struct sprite_layer *layer;
	struct dmg_egl_painter *painter;
	size_t moving;
	bool is_partial;
};

static EGLDisplay open_display(void) {
	EGLDisplay display = eglGetPlatformDisplay(SURFACELESS, EGL_DEFAULT_DISPLAY, NULL);
	return eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static EGLConfig choose_config(EGLDisplay display) {
	const EGLint attributes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
		EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
	EGLConfig configs[MAX_CONFIGS];
	EGLint count = 0;
	eglChooseConfig(display, attributes, configs, MAX_CONFIGS, &count);
	for (EGLint i = 0; i < count; i++) {
		EGLint red = 0;
		if (eglGetConfigAttrib(display, configs[i], EGL_RED_SIZE, &red) && red == 8) {
			return configs[i];
		}
	}
	bench_fail("an EGL config with 8 bits a channel");
}

static void make_current(const struct canvas *canvas) {
	bench_require(eglGetCurrentContext() == canvas->context ||
			eglMakeCurrent(canvas->display, canvas->surface, canvas->surface, canvas->context),
		"a GLES context");
}

static struct canvas open_canvas(
	const struct sprite_fixture *fixture, int32_t width, int32_t height) {
	struct canvas canvas = {width, height, .display = open_display(), .moving = fixture->count};
	EGLConfig config = choose_config(canvas.display);
	canvas.surface = eglCreatePbufferSurface(
		canvas.display, config, (const EGLint[]){EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE});
	canvas.context = eglCreateContext(canvas.display, config, EGL_NO_CONTEXT,
		(const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
	make_current(&canvas);
	canvas.layer = sprite_layer_create(fixture, width, height);
	bench_require(dmg_egl_painter_create(canvas.layer->layer, NULL, &canvas.painter) == DMG_OK,
		"a GL painter");
	return canvas;
}

static void close_canvas(struct canvas *canvas) {
	make_current(canvas);
	dmg_egl_painter_destroy(canvas->painter);
	sprite_layer_destroy(canvas->layer);
	eglMakeCurrent(canvas->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(canvas->display, canvas->context);
	eglDestroySurface(canvas->display, canvas->surface);
}

static void run_canvas(void *state) {
	struct canvas *canvas = state;
	make_current(canvas);
	sprite_layer_step(canvas->layer, canvas->moving);
	struct dmg_accumulator *damage = dmg_tracker_damage(canvas->layer->tracker);
	const pixman_box32_t whole = {0, 0, canvas->width, canvas->height};
	// A pbuffer keeps its pixels, so the damage is the repaint.
	const struct dmg_boxes clip =
		canvas->is_partial ? dmg_accumulator_boxes(damage) : (struct dmg_boxes){&whole, 1};
	bench_require(
		dmg_egl_painter_paint(canvas->painter, canvas->width, canvas->height, clip) == DMG_OK,
		"the GL painter to paint");
	dmg_accumulator_clear(damage);
	glFinish();
}

/* Reads the current context's pixels. They are only compared, so channel order is ignored. */
static pixman_image_t *read_picture(int32_t width, int32_t height) {
	pixman_image_t *picture = bench_image(PIXMAN_a8r8g8b8, width, height);
	glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixman_image_get_data(picture));
	bench_require(glGetError() == GL_NO_ERROR, "to read the picture");
	return picture;
}

/* Runs one frame of a peer, and returns the mean difference of its picture from `expected`. */
static double run_and_compare(const struct contender *peer, pixman_image_t *expected) {
	peer->run(peer->state);
	pixman_image_t *picture =
		read_picture(pixman_image_get_width(expected), pixman_image_get_height(expected));
	const double difference = mean_difference(picture, expected);
	pixman_image_unref(picture);
	return difference;
}

static pixman_image_t *run_and_read(struct canvas *canvas) {
	run_canvas(canvas);
	return read_picture(canvas->width, canvas->height);
}

struct row {
	const char *name;
	void (*run)(const struct row *row, struct sprite_fixture *fixture);
	size_t count;
	int32_t side;
	/* Whether to run on Mesa's no-op driver, which discards what it is given. */
	bool is_noop;
};

static const char sdl_name[] = "SDL2's GLES2 batch";

static struct gl_sdl *open_sdl(
	const struct row *row, const struct sprite_fixture *fixture, int32_t width, int32_t height) {
	struct gl_sdl *sdl = gl_sdl_create(fixture, width, height);
	if (sdl == NULL) {
		fprintf(stderr, "%s: SDL2 is left out, as it is missing or lacks GLES2\n", row->name);
	}
	return sdl;
}

static void measure_full_frames(const struct row *row, struct sprite_fixture *fixture) {
	struct gl_sdl *sdl = open_sdl(row, fixture, SPRITE_SCREEN_WIDTH, SPRITE_SCREEN_HEIGHT);
	if (sdl == NULL) {
		return;
	}
	struct canvas canvas = open_canvas(fixture, SPRITE_SCREEN_WIDTH, SPRITE_SCREEN_HEIGHT);
	struct contender both[] = {
		{.run = run_canvas, .state = &canvas},
		{.name = sdl_name, .run = gl_sdl_run, .state = sdl},
	};
	if (row->is_noop && strcmp((const char *)glGetString(GL_RENDERER), "NOOP") != 0) {
		fprintf(stderr, "%s: left out, as it needs Mesa's no-op driver\n", row->name);
	} else {
		if (!row->is_noop) {
			pixman_image_t *ours = run_and_read(&canvas);
			bench_require(run_and_compare(&both[1], ours) < 2, "the same picture as SDL2's");
			pixman_image_unref(ours);
		}
		bench_time(both, 2);
		bench_report(row->name, &both[0], &both[1], 0);
	}
	close_canvas(&canvas);
	gl_sdl_destroy(sdl);
}

struct cells_peer {
	struct gl_sdl *sdl;
	int32_t side;
};

static void run_cells(void *state) {
	const struct cells_peer *peer = state;
	gl_sdl_run_cells(peer->sdl, peer->side);
}

static void spread_over_1080p(struct sprite_fixture *fixture) {
	for (size_t frame = 0; frame < SPRITE_FRAMES; frame++) {
		for (size_t i = 0; i < fixture->count; i++) {
			fixture->frames[frame].x[i] *= (float)BENCH_WIDTH / SPRITE_SCREEN_WIDTH;
			fixture->frames[frame].y[i] *= (float)BENCH_HEIGHT / SPRITE_SCREEN_HEIGHT;
		}
	}
}

/*
 * Few pixels move, so a loose comparison with ours would not notice stale ones. Each frame of dirty
 * cells must equal SDL2's own full repaint of it, one loop of the frames later.
 */
static void check_cells(const struct contender *cells, const struct contender *full) {
	cells->run(cells->state);
	pixman_image_t *partial = read_picture(BENCH_WIDTH, BENCH_HEIGHT);
	for (size_t frame = 1; frame < SPRITE_FRAMES; frame++) {
		cells->run(cells->state);
	}
	bench_require(run_and_compare(full, partial) < 0.001, "dirty cells to equal a full repaint");
	pixman_image_unref(partial);
}

static void measure_partial_frames(const struct row *row, struct sprite_fixture *fixture) {
	enum {
		PARTIAL,
		FULL,
		SDL_FULL,
		CELLS,
		CONTENDERS = CELLS + 3,
	};
	const size_t moving = fixture->count / 100;
	spread_over_1080p(fixture);
	struct gl_sdl *sdl = open_sdl(row, fixture, BENCH_WIDTH, BENCH_HEIGHT);
	struct canvas canvases[2];
	for (size_t i = 0; i < 2; i++) {
		canvases[i] = open_canvas(fixture, BENCH_WIDTH, BENCH_HEIGHT);
		run_canvas(&canvases[i]);
		canvases[i].moving = moving;
	}
	canvases[PARTIAL].is_partial = true;
	struct cells_peer cells[] = {{sdl, 8}, {sdl, 16}, {sdl, 32}};
	struct contender contenders[CONTENDERS] = {
		{.run = run_canvas, .state = &canvases[PARTIAL]},
		{.name = "our full batch", .run = run_canvas, .state = &canvases[FULL]},
		{.name = sdl_name, .run = gl_sdl_run, .state = sdl},
		{.note = "8-pixel cells", .run = run_cells, .state = &cells[0]},
		{.note = "16-pixel cells", .run = run_cells, .state = &cells[1]},
		{.note = "32-pixel cells", .run = run_cells, .state = &cells[2]},
	};
	pixman_image_t *ours = run_and_read(&canvases[PARTIAL]);
	bench_require(
		run_and_compare(&contenders[FULL], ours) == 0, "a partial frame to equal a full one");
	if (sdl != NULL) {
		gl_sdl_set_moving(sdl, moving);
		gl_sdl_run(sdl);
		bench_require(
			run_and_compare(&contenders[SDL_FULL], ours) < 2, "the same picture as SDL2's");
		for (size_t i = CELLS; i < CONTENDERS; i++) {
			check_cells(&contenders[i], &contenders[SDL_FULL]);
		}
	}
	pixman_image_unref(ours);

	bench_time(contenders, sdl != NULL ? CONTENDERS : SDL_FULL);
	bench_report(row->name, &contenders[PARTIAL], &contenders[FULL], 3);
	if (sdl != NULL) {
		bench_report(row->name, &contenders[PARTIAL], &contenders[SDL_FULL], 0);
		struct contender best = *bench_fastest(&contenders[CELLS], CONTENDERS - CELLS);
		best.name = "dirty cells with SDL2";
		bench_report(row->name, &contenders[PARTIAL], &best, 0);
	}
	close_canvas(&canvases[FULL]);
	close_canvas(&canvases[PARTIAL]);
	gl_sdl_destroy(sdl);
}

static void run_update(void *state) {
	const pixman_box32_t all = {0, 0, BENCH_WIDTH, BENCH_HEIGHT};
	bench_require(
		dmg_egl_update_texture(state, (struct dmg_boxes){&all, 1}) == DMG_OK, "an upload");
	glFinish();
}

static void run_plain_upload(void *state) {
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, BENCH_WIDTH, BENCH_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
		pixman_image_get_data(state));
	glFinish();
}

static void measure_upload(const struct row *row, struct sprite_fixture *fixture) {
	struct canvas canvas = open_canvas(fixture, 1, 1);
	pixman_image_t *image = bench_image(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT);
	bench_require(dmg_egl_allocate_texture(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT) == DMG_OK,
		"a texture");
	struct contender both[] = {
		{.run = run_update, .state = image},
		{.name = "one glTexSubImage2D", .run = run_plain_upload, .state = image},
	};
	bench_time(both, 2);
	bench_report(row->name, &both[0], &both[1], 0.9);
	pixman_image_unref(image);
	close_canvas(&canvas);
}

static void run_row(const void *data) {
	const struct row *row = data;
	if (row->is_noop) {
		setenv("GALLIUM_NOOP", "true", 1);
	}
	if (open_display() == EGL_NO_DISPLAY) {
		fprintf(stderr, "%s: left out, as it needs surfaceless EGL\n", row->name);
		return;
	}
	struct sprite_fixture *fixture = sprite_fixture_create(row->count, row->side);
	row->run(row, fixture);
	sprite_fixture_destroy(fixture);
}

void bench_gl(void) {
	static const struct row rows[] = {
		{"gl batch 40000 of 16x16", measure_full_frames, MAX_SPRITES, 16, false},
		{"gl batch 500 of 256x256", measure_full_frames, 500, 256, false},
		{"gl submit 40000 of 16x16", measure_full_frames, MAX_SPRITES, 16, true},
		{"gl 1080p, 400 of 40000 moving", measure_partial_frames, MAX_SPRITES, 16, false},
		{"gl upload 1080p XRGB", measure_upload, 1, 16, false},
	};
	for (size_t i = 0; i < ARRAY_LENGTH(rows); i++) {
		if (bench_wanted(rows[i].name)) {
			// Mesa reads its environment once in a process.
			bench_in_child(run_row, &rows[i]);
		}
	}
}

#else

void bench_gl(void) {
}

#endif
