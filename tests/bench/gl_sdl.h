/* The sprites in SDL2's batched GLES2 renderer, which has a context of its own. */
#ifndef TESTS_BENCH_GL_SDL_H
#define TESTS_BENCH_GL_SDL_H

#include "sprite_fixture.h"

struct gl_sdl;

/* NULL without SDL2, or if it cannot start. */
struct gl_sdl *gl_sdl_create(const struct sprite_fixture *fixture, int32_t width, int32_t height);
void gl_sdl_destroy(struct gl_sdl *sdl);

/* Draws the whole of the next frame and waits for it. SDL2's context stays current. */
void gl_sdl_run(void *state);

/* Call it once, before gl_sdl_run_cells(). The other sprites stay as in the first frame. */
void gl_sdl_set_moving(struct gl_sdl *sdl, size_t moving);

/* As gl_sdl_run(), but draws only the dirty cells of this side, each under a scissor. */
void gl_sdl_run_cells(struct gl_sdl *sdl, int32_t side);

#endif
