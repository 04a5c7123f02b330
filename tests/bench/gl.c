/* The GL painter beside one call a sprite, beside SDL2, and beside its own full frames. */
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
	struct swirl_layer *layer;
	struct dmg_egl_painter *painter;
	size_t moving;
	bool is_partial;
};

static EGLDisplay open_display(void) {
	EGLDisplay display = eglGetPlatformDisplay(SURFACELESS, EGL_DEFAULT_DISPLAY, NULL);
	return eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static EGLConfig choose_config(EGLDisplay display) {
	const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
		EGL_OPENGL_ES2_BIT, EGL_RED_SIZE, 8, EGL_NONE};
	EGLConfig configs[MAX_CONFIGS];
	EGLint count = 0;
	eglChooseConfig(display, wanted, configs, MAX_CONFIGS, &count);
	for (EGLint i = 0; i < count; i++) {
		EGLint red = 0;
		if (eglGetConfigAttrib(display, configs[i], EGL_RED_SIZE, &red) && red == 8) {
			return configs[i];
		}
	}
	bench_fail("an EGL config with 8 bits a channel");
}

static void enter(const struct canvas *canvas) {
	bench_require(eglGetCurrentContext() == canvas->context ||
			eglMakeCurrent(canvas->display, canvas->surface, canvas->surface, canvas->context),
		"a GLES context");
}

static struct canvas open_canvas(
	const struct swirl *swirl, int32_t width, int32_t height, enum dmg_egl_path path) {
	struct canvas canvas = {width, height, .display = open_display(), .moving = swirl->count};
	EGLConfig config = choose_config(canvas.display);
	canvas.surface = eglCreatePbufferSurface(
		canvas.display, config, (const EGLint[]){EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE});
	canvas.context = eglCreateContext(canvas.display, config, EGL_NO_CONTEXT,
		(const EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE});
	enter(&canvas);
	canvas.layer = swirl_layer_create(swirl, width, height);
	const struct dmg_egl_painter_options options = {.size = sizeof(options), .path = path};
	bench_require(dmg_egl_painter_create(canvas.layer->layer, &options, &canvas.painter) == DMG_OK,
		"a GL painter");
	return canvas;
}

static void close_canvas(struct canvas *canvas) {
	enter(canvas);
	dmg_egl_painter_destroy(canvas->painter);
	swirl_layer_destroy(canvas->layer);
	eglMakeCurrent(canvas->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(canvas->display, canvas->context);
	eglDestroySurface(canvas->display, canvas->surface);
}

static void run_canvas(void *state) {
	struct canvas *canvas = state;
	enter(canvas);
	swirl_layer_step(canvas->layer, canvas->moving);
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

/* Reads the current context's pixels. Only their differences matter, so their order does not. */
static pixman_image_t *read_picture(int32_t width, int32_t height) {
	pixman_image_t *picture = bench_image(PIXMAN_a8r8g8b8, width, height);
	glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixman_image_get_data(picture));
	bench_require(glGetError() == GL_NO_ERROR, "to read the picture");
	return picture;
}

/* Runs one frame of each, and returns the mean difference of their pictures. */
static double compare(const struct contender *ours, const struct contender *peer) {
	const struct canvas *canvas = ours->state;
	ours->run(ours->state);
	pixman_image_t *a = read_picture(canvas->width, canvas->height);
	peer->run(peer->state);
	pixman_image_t *b = read_picture(canvas->width, canvas->height);
	const double difference = swirl_difference(a, b);
	pixman_image_unref(a);
	pixman_image_unref(b);
	return difference;
}

struct row {
	const char *name;
	void (*run)(const struct row *row, struct swirl *swirl);
	size_t count;
	double target;
	int32_t side;
	/* Whether the driver is to discard what it is given. */
	bool is_dry;
};

static void race(const struct row *row, struct contender ours, struct contender peer) {
	struct contender contenders[] = {ours, peer};
	bench_time(contenders, 2);
	bench_report(row->name, &contenders[0], &contenders[1], row->target);
}

static void beside_unbatched(const struct row *row, struct swirl *swirl) {
	struct canvas batch = open_canvas(swirl, SWIRL_WIDTH, SWIRL_HEIGHT, DMG_EGL_PATH_AUTO);
	struct canvas each = open_canvas(swirl, SWIRL_WIDTH, SWIRL_HEIGHT, DMG_EGL_PATH_UNBATCHED);
	const struct contender ours = {.name = "ours", .run = run_canvas, .state = &batch};
	const struct contender peer = {
		.name = "one draw call a sprite", .run = run_canvas, .state = &each};
	bench_require(compare(&ours, &peer) == 0, "the same picture from both paths");
	race(row, ours, peer);
	close_canvas(&each);
	close_canvas(&batch);
}

static void beside_sdl(const struct row *row, struct swirl *swirl) {
	struct gl_sdl *sdl = gl_sdl_create(swirl);
	if (sdl == NULL) {
		fprintf(stderr, "%s: left out, for want of SDL2 with GLES2\n", row->name);
		return;
	}
	struct canvas batch = open_canvas(swirl, SWIRL_WIDTH, SWIRL_HEIGHT, DMG_EGL_PATH_AUTO);
	const struct contender ours = {.name = "ours", .run = run_canvas, .state = &batch};
	const struct contender peer = {.name = "SDL2's GLES2 batch", .run = gl_sdl_run, .state = sdl};
	if (row->is_dry) {
		run_canvas(&batch);
		if (strcmp((const char *)glGetString(GL_RENDERER), "NOOP") == 0) {
			race(row, ours, peer);
		} else {
			fprintf(stderr, "%s: left out, for want of Mesa's no-op driver\n", row->name);
		}
	} else {
		bench_require(compare(&ours, &peer) < 2, "the same picture as SDL2's");
		race(row, ours, peer);
	}
	close_canvas(&batch);
	gl_sdl_destroy(sdl);
}

static void beside_full(const struct row *row, struct swirl *swirl) {
	for (struct swirl_frame *frame = swirl->frames; frame < swirl->frames + SWIRL_FRAMES; frame++) {
		for (size_t i = 0; i < swirl->count; i++) {
			frame->x[i] *= (float)BENCH_WIDTH / SWIRL_WIDTH;
			frame->y[i] *= (float)BENCH_HEIGHT / SWIRL_HEIGHT;
		}
	}
	struct canvas canvases[2];
	for (size_t i = 0; i < 2; i++) {
		canvases[i] = open_canvas(swirl, BENCH_WIDTH, BENCH_HEIGHT, DMG_EGL_PATH_AUTO);
		run_canvas(&canvases[i]);
		canvases[i].moving = swirl->count / 100;
	}
	canvases[0].is_partial = true;
	const struct contender ours = {.name = "ours", .run = run_canvas, .state = &canvases[0]};
	const struct contender peer = {
		.name = "our full batch", .run = run_canvas, .state = &canvases[1]};
	bench_require(compare(&ours, &peer) == 0, "a partial frame to equal a full one");
	race(row, ours, peer);
	close_canvas(&canvases[1]);
	close_canvas(&canvases[0]);
}

static void run_row(const void *data) {
	const struct row *row = data;
	if (row->is_dry) {
		setenv("GALLIUM_NOOP", "true", 1);
	}
	if (open_display() == EGL_NO_DISPLAY) {
		fprintf(stderr, "%s: left out, for want of surfaceless EGL\n", row->name);
		return;
	}
	struct swirl *swirl = swirl_create(row->count, row->side);
	row->run(row, swirl);
	swirl_destroy(swirl);
}

void bench_gl(void) {
	static const struct row rows[] = {
		{"gl batch 40000 of 16x16, calls", beside_unbatched, SWIRL_SPRITES, 1.3, 16, false},
		{"gl batch 40000 of 16x16, sdl", beside_sdl, SWIRL_SPRITES, 1.3, 16, false},
		{"gl submit 40000 of 16x16", beside_sdl, SWIRL_SPRITES, 4, 16, true},
		{"gl 1080p, 400 of 40000 moving", beside_full, SWIRL_SPRITES, 3, 16, false},
		{"gl batch 500 of 256x256, calls", beside_unbatched, 500, 0, 256, false},
		{"gl batch 500 of 256x256, sdl", beside_sdl, 500, 0, 256, false},
	};
	for (size_t i = 0; i < sizeof(rows) / sizeof(*rows); i++) {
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
