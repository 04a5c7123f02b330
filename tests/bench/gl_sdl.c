/* The peer of the GL rows: SDL2 with batching on, one texture, and one copy for each sprite. */
#include "gl_sdl.h"

#ifdef HAVE_SDL2
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <SDL.h>
#include <math.h>
#include <sys/param.h>

enum {
	MAX_CELL_ENTRIES = 4 * MAX_SPRITES
};

/* A sprite in the linked list of one dirty cell. */
struct cell_entry {
	uint32_t sprite;
	/* Index 0 is unused, and ends a list. */
	uint32_t next;
};

struct gl_sdl {
	const struct sprite_fixture *fixture;
	SDL_Window *window;
	SDL_Renderer *renderer;
	SDL_Texture *texture;
	int32_t width, height;
	size_t moving, next_frame;
	/* For dirty cells: each sprite's bounding box, and storage for the cells' lists. */
	pixman_box32_t *bounds;
	struct cell_entry *entries;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context;
};

static void load_image(struct gl_sdl *sdl) {
	const int32_t side = sdl->fixture->side;
	const SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE,
		SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
		SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
	sdl->texture = SDL_CreateTexture(
		sdl->renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, side, side);
	bench_require(sdl->texture != NULL &&
			SDL_UpdateTexture(
				sdl->texture, NULL, pixman_image_get_data(sdl->fixture->image), 4 * side) == 0 &&
			SDL_SetTextureBlendMode(sdl->texture, premultiplied) == 0 &&
			SDL_SetTextureScaleMode(sdl->texture, SDL_ScaleModeLinear) == 0,
		"a texture in SDL2");
}

struct gl_sdl *gl_sdl_create(const struct sprite_fixture *fixture, int32_t width, int32_t height) {
	struct gl_sdl *sdl = bench_calloc(1, sizeof(*sdl));
	*sdl = (struct gl_sdl){
		.fixture = fixture, .width = width, .height = height, .moving = fixture->count};
	SDL_SetHintWithPriority("SDL_VIDEODRIVER", "offscreen", SDL_HINT_OVERRIDE);
	SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "opengles2", SDL_HINT_OVERRIDE);
	SDL_SetHintWithPriority(SDL_HINT_RENDER_BATCHING, "1", SDL_HINT_OVERRIDE);
	SDL_SetHint("SDL_NO_SIGNAL_HANDLERS", "1");
	if (SDL_Init(SDL_INIT_VIDEO) == 0) {
		SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
		SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
		SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
		SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
		SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_ES);
		SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 2);
		SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 0);
		sdl->window = SDL_CreateWindow("", 0, 0, width, height, SDL_WINDOW_OPENGL);
	}
	sdl->renderer = sdl->window != NULL ? SDL_CreateRenderer(sdl->window, -1, 0) : NULL;
	SDL_RendererInfo info;
	if (sdl->renderer == NULL || SDL_GetRendererInfo(sdl->renderer, &info) != 0 ||
		strcmp(info.name, "opengles2") != 0) {
		gl_sdl_destroy(sdl);
		return NULL;
	}
	load_image(sdl);
	sdl->display = eglGetCurrentDisplay();
	sdl->surface = eglGetCurrentSurface(EGL_DRAW);
	sdl->context = eglGetCurrentContext();
	return sdl;
}

/* SDL2 caches which context is current, so it would not switch back by itself. */
static void make_current(const struct gl_sdl *sdl) {
	if (sdl->context != EGL_NO_CONTEXT && eglGetCurrentContext() != sdl->context) {
		eglMakeCurrent(sdl->display, sdl->surface, sdl->surface, sdl->context);
	}
}

void gl_sdl_destroy(struct gl_sdl *sdl) {
	if (sdl == NULL) {
		return;
	}
	make_current(sdl);
	if (sdl->renderer != NULL) {
		SDL_DestroyRenderer(sdl->renderer);
	}
	SDL_Quit();
	free(sdl->entries);
	free(sdl->bounds);
	free(sdl);
}

static const struct sprite_frame *frame_of(const struct gl_sdl *sdl, size_t frame, size_t sprite) {
	return &sdl->fixture->frames[sprite < sdl->moving ? frame % SPRITE_FRAMES : 0];
}

static void begin_frame(const struct gl_sdl *sdl) {
	make_current(sdl);
	SDL_SetRenderDrawColor(sdl->renderer, (Uint8)(sprite_background.red >> 8),
		(Uint8)(sprite_background.green >> 8), (Uint8)(sprite_background.blue >> 8), UINT8_MAX);
}

static void draw_sprite(const struct gl_sdl *sdl, size_t i) {
	const struct sprite_frame *frame = frame_of(sdl, sdl->next_frame, i);
	const float side = (float)sdl->fixture->side;
	const float width = side * frame->scale_x[i], height = side * frame->scale_y[i];
	const SDL_FRect rect = {frame->x[i] - width / 2, frame->y[i] - height / 2, width, height};
	SDL_RenderCopyExF(sdl->renderer, sdl->texture, NULL, &rect, frame->angle[i] * (180 / M_PI),
		NULL, SDL_FLIP_NONE);
}

static void end_frame(struct gl_sdl *sdl) {
	bench_require(SDL_RenderFlush(sdl->renderer) == 0, "SDL2 to draw");
	glFinish();
	sdl->next_frame++;
}

void gl_sdl_run(void *state) {
	struct gl_sdl *sdl = state;
	begin_frame(sdl);
	SDL_RenderClear(sdl->renderer);
	for (size_t i = 0; i < sdl->fixture->count; i++) {
		draw_sprite(sdl, i);
	}
	end_frame(sdl);
}

/* Clipped to the window, and never empty, since a sprite's centre is inside. */
static pixman_box32_t sprite_bounds(const struct gl_sdl *sdl, size_t frame_number, size_t i) {
	const struct sprite_frame *frame = frame_of(sdl, frame_number, i);
	const float half = (float)sdl->fixture->side / 2;
	const float cosine = fabsf(cosf(frame->angle[i])), sine = fabsf(sinf(frame->angle[i]));
	const float extent_x = half * (cosine * frame->scale_x[i] + sine * frame->scale_y[i]);
	const float extent_y = half * (sine * frame->scale_x[i] + cosine * frame->scale_y[i]);
	return (pixman_box32_t){MAX((int32_t)(frame->x[i] - extent_x), 0),
		MAX((int32_t)(frame->y[i] - extent_y), 0),
		MIN((int32_t)(frame->x[i] + extent_x) + 1, sdl->width),
		MIN((int32_t)(frame->y[i] + extent_y) + 1, sdl->height)};
}

void gl_sdl_set_moving(struct gl_sdl *sdl, size_t moving) {
	sdl->moving = moving;
	sdl->bounds = bench_calloc(sdl->fixture->count, sizeof(*sdl->bounds));
	sdl->entries = bench_calloc(MAX_CELL_ENTRIES, sizeof(*sdl->entries));
	for (size_t i = 0; i < sdl->fixture->count; i++) {
		sdl->bounds[i] = sprite_bounds(sdl, 0, i);
	}
}

struct cell {
	bool is_dirty;
	uint32_t first_entry;
};

struct cell_grid {
	int shift;
	int32_t columns;
	struct cell *cells;
};

static void mark_cells(struct cell_grid grid, pixman_box32_t box) {
	for (int32_t y = box.y1 >> grid.shift; y <= (box.y2 - 1) >> grid.shift; y++) {
		for (int32_t x = box.x1 >> grid.shift; x <= (box.x2 - 1) >> grid.shift; x++) {
			grid.cells[y * grid.columns + x].is_dirty = true;
		}
	}
}

/* From the top sprite down, so that each list runs from the bottom up. */
static void bin_sprites(const struct gl_sdl *sdl, struct cell_grid grid) {
	uint32_t used = 1;
	for (uint32_t i = (uint32_t)sdl->fixture->count; i-- > 0;) {
		const pixman_box32_t box = sdl->bounds[i];
		for (int32_t y = box.y1 >> grid.shift; y <= (box.y2 - 1) >> grid.shift; y++) {
			for (int32_t x = box.x1 >> grid.shift; x <= (box.x2 - 1) >> grid.shift; x++) {
				struct cell *cell = &grid.cells[y * grid.columns + x];
				if (cell->is_dirty) {
					bench_require(used < MAX_CELL_ENTRIES, "at most MAX_CELL_ENTRIES");
					sdl->entries[used] = (struct cell_entry){i, cell->first_entry};
					cell->first_entry = used++;
				}
			}
		}
	}
}

void gl_sdl_run_cells(struct gl_sdl *sdl, int32_t side) {
	struct cell_grid grid = {__builtin_ctz((unsigned)side), sdl->width / side + 1, NULL};
	const int32_t count = grid.columns * (sdl->height / side + 1);
	grid.cells = bench_calloc((size_t)count, sizeof(*grid.cells));
	for (size_t i = 0; i < sdl->moving; i++) {
		mark_cells(grid, sprite_bounds(sdl, sdl->next_frame - 1, i));
		sdl->bounds[i] = sprite_bounds(sdl, sdl->next_frame, i);
		mark_cells(grid, sdl->bounds[i]);
	}
	bin_sprites(sdl, grid);
	begin_frame(sdl);
	for (int32_t i = 0; i < count; i++) {
		if (!grid.cells[i].is_dirty) {
			continue;
		}
		const SDL_Rect rect = {i % grid.columns * side, i / grid.columns * side, side, side};
		SDL_RenderSetClipRect(sdl->renderer, &rect);
		SDL_RenderFillRect(sdl->renderer, &rect);
		for (uint32_t at = grid.cells[i].first_entry; at != 0; at = sdl->entries[at].next) {
			draw_sprite(sdl, sdl->entries[at].sprite);
		}
	}
	SDL_RenderSetClipRect(sdl->renderer, NULL);
	end_frame(sdl);
	free(grid.cells);
}

#else

struct gl_sdl *gl_sdl_create(const struct sprite_fixture *fixture, int32_t width, int32_t height) {
	(void)fixture, (void)width, (void)height;
	return NULL;
}

void gl_sdl_destroy(struct gl_sdl *sdl) {
	(void)sdl;
}

void gl_sdl_run(void *state) {
	(void)state;
}

void gl_sdl_set_moving(struct gl_sdl *sdl, size_t moving) {
	(void)sdl, (void)moving;
}

void gl_sdl_run_cells(struct gl_sdl *sdl, int32_t side) {
	(void)sdl, (void)side;
}

#endif
