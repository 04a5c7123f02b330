/*
 * Wraps Mesa's functions to see what a hardware driver would be asked to do: the uploads, the
 * storage that is held, and writes into sprite data that a recent frame's draw may still read.
 */
#ifndef TESTS_EGL_PAINTER_GL_SPY_H
#define TESTS_EGL_PAINTER_GL_SPY_H

#include <GLES3/gl3.h>
#include <stddef.h>
#include <stdint.h>

struct gl_spy {
	/* Tests set these, to replace what glGetString() returns. */
	const char *version, *extensions;

	/* In this frame: the calls that send data, its bytes, and where the last texels came from. */
	uint64_t uploads, bytes;
	const void *texels;
	/* In all frames: writes into storage that this frame or the two before it have drawn from. */
	uint64_t stalls;
};

extern struct gl_spy spy;

void spy_begin_frame(void);

/* The bytes of all buffers and textures. */
size_t spy_storage(void);

#endif
