/* The swirl in SDL2's batched GLES2 renderer, which has a context of its own. */
#ifndef TESTS_BENCH_GL_SDL_H
#define TESTS_BENCH_GL_SDL_H

#include "swirl.h"

struct gl_sdl;

/* NULL without SDL2, or if it cannot start. */
struct gl_sdl *gl_sdl_create(const struct swirl *swirl);
void gl_sdl_destroy(struct gl_sdl *sdl);

/* Draws the next frame and waits for it. Its context stays current. */
void gl_sdl_run(void *state);

#endif
