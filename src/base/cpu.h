/* Which instruction sets this build has code for. dmg_kernels_current() says which one runs. */
#ifndef DMG_BASE_CPU_H
#define DMG_BASE_CPU_H

#include <damage/base.h>

#if defined(__x86_64__) || defined(__i386__)
#define DMG_X86 1
#else
#define DMG_X86 0
#endif

#if defined(__AARCH64EL__) && defined(__ARM_NEON)
#define DMG_NEON 1
#else
#define DMG_NEON 0
#endif

enum {
	/* In bytes. */
	DMG_CACHE_LINE = 64
};

#endif
