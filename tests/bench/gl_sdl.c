/* The peer of the GL rows: SDL2 with batching on, one texture, and one copy for each sprite. */
#include "gl_sdl.h"

#ifdef HAVE_SDL2
#include <EGL/egl.h>
#include <GLES2/gl2.h>
#include <SDL.h>

struct gl_sdl {
	const struct swirl *swirl;
	SDL_Window *window;
	SDL_Renderer *renderer;
	SDL_Texture *texture;
	size_t next_frame;
	EGLDisplay display;
	EGLSurface surface;
	EGLContext context;
};

static void load_image(struct gl_sdl *sdl) {
	const int32_t side = sdl->swirl->side;
	const SDL_BlendMode premultiplied = SDL_ComposeCustomBlendMode(SDL_BLENDFACTOR_ONE,
		SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD, SDL_BLENDFACTOR_ONE,
		SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
	sdl->texture = SDL_CreateTexture(
		sdl->renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, side, side);
	bench_require(sdl->texture != NULL &&
			SDL_UpdateTexture(
				sdl->texture, NULL, pixman_image_get_data(sdl->swirl->image), 4 * side) == 0 &&
			SDL_SetTextureBlendMode(sdl->texture, premultiplied) == 0 &&
			SDL_SetTextureScaleMode(sdl->texture, SDL_ScaleModeLinear) == 0,
		"a texture in SDL2");
}

struct gl_sdl *gl_sdl_create(const struct swirl *swirl) {
	struct gl_sdl *sdl = calloc(1, sizeof(*sdl));
	bench_require(sdl != NULL, "memory for SDL2");
	sdl->swirl = swirl;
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
		sdl->window = SDL_CreateWindow("", 0, 0, SWIRL_WIDTH, SWIRL_HEIGHT, SDL_WINDOW_OPENGL);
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

/* SDL2 believes that its context is still current. */
static void enter(const struct gl_sdl *sdl) {
	if (sdl->context != EGL_NO_CONTEXT && eglGetCurrentContext() != sdl->context) {
		eglMakeCurrent(sdl->display, sdl->surface, sdl->surface, sdl->context);
	}
}

void gl_sdl_destroy(struct gl_sdl *sdl) {
	if (sdl == NULL) {
		return;
	}
	enter(sdl);
	if (sdl->renderer != NULL) {
		SDL_DestroyRenderer(sdl->renderer);
	}
	SDL_Quit();
	free(sdl);
}

void gl_sdl_run(void *state) {
	struct gl_sdl *sdl = state;
	const struct swirl_frame *frame = &sdl->swirl->frames[sdl->next_frame++ % SWIRL_FRAMES];
	const float side = (float)sdl->swirl->side;
	enter(sdl);
	SDL_SetRenderDrawColor(sdl->renderer, (Uint8)(swirl_background.red >> 8),
		(Uint8)(swirl_background.green >> 8), (Uint8)(swirl_background.blue >> 8), UINT8_MAX);
	SDL_RenderClear(sdl->renderer);
	for (size_t i = 0; i < sdl->swirl->count; i++) {
		const float width = side * frame->scale_x[i], height = side * frame->scale_y[i];
		const SDL_FRect place = {frame->x[i] - width / 2, frame->y[i] - height / 2, width, height};
		SDL_RenderCopyExF(sdl->renderer, sdl->texture, NULL, &place, frame->angle[i] * (180 / M_PI),
			NULL, SDL_FLIP_NONE);
	}
	bench_require(SDL_RenderFlush(sdl->renderer) == 0, "SDL2 to draw");
	glFinish();
}

#else

struct gl_sdl *gl_sdl_create(const struct swirl *swirl) {
	(void)swirl;
	return NULL;
}

void gl_sdl_destroy(struct gl_sdl *sdl) {
	(void)sdl;
}

void gl_sdl_run(void *state) {
	(void)state;
}

#endif
