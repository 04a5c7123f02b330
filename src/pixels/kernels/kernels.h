/* The table of kernels that each instruction set provides, and their arguments. */
#ifndef DMG_PIXELS_KERNELS_KERNELS_H
#define DMG_PIXELS_KERNELS_KERNELS_H

#include <damage/pixels.h>

#include "base/cpu.h"
#include "pixels/blit_rect.h"
#include "pixels/warp.h"

enum dmg_op {
	DMG_OP_FILL,
	DMG_OP_BLEND_COLOR,
	DMG_OP_COPY,
	/* Copies, and sets the bits of `color`: the alpha that the source lacks. */
	DMG_OP_COPY_OPAQUE,
	DMG_OP_BLEND,
	/* Sets the bits of `color` in the source, scales it by `opacity`, and blends. */
	DMG_OP_BLEND_FADED,
};

/* How each 32-bit target pixel is computed. */
struct dmg_blend_params {
	enum dmg_op op;
	uint32_t color;
	/* The lowest bit of alpha: 0 or 24. */
	uint8_t alpha_shift;
	uint8_t opacity;
};

/* The top left corners of two areas that share no memory. A colour does not read the source. */
struct dmg_rows {
	uint8_t *target;
	const uint8_t *source;
	ptrdiff_t target_stride, source_stride;
};

/* Copies `height` rows of `bytes` each, in a single memcpy() if they are contiguous. */
void dmg_rows_copy(const struct dmg_rows *rows, size_t bytes, int32_t height);

enum {
	/* The pixels of a row are compared in runs of this many. */
	DMG_RUN = 64
};

struct dmg_changed_run {
	/* Bit i is set if pixel index * DMG_RUN + i differs. */
	uint64_t bits;
	size_t index;
};

struct dmg_kernel_set {
	/* Paints what lies in both `clip` and `bounds`. The rows begin at the corner of `bounds`. */
	void (*paint)(const struct dmg_blend_params *params, const struct dmg_rows *rows,
		pixman_box32_t bounds, struct dmg_boxes clip);
	void (*draw_rects)(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
		size_t count, const struct dmg_blit_source *sources);
	void (*erase_rects)(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
		size_t count, const struct dmg_blit_source *background);
	void (*draw_warp)(const struct dmg_warp *warp, const struct dmg_spans *spans);
	/* Lists the runs in which two rows differ in a `defined` bit, and returns how many. */
	size_t (*find_changes)(const uint8_t *a, const uint8_t *b, int32_t width, uint32_t defined,
		struct dmg_changed_run *runs);
};

/* Only those of the target architecture are defined. */
extern const struct dmg_kernel_set dmg_kernel_set_c, dmg_kernel_set_sse2, dmg_kernel_set_avx2,
	dmg_kernel_set_neon;

const struct dmg_kernel_set *dmg_kernel_set_current(void);

#endif
