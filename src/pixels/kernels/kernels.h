/* The table of kernels that each instruction set provides, and their arguments. */
#ifndef DMG_PIXELS_KERNELS_KERNELS_H
#define DMG_PIXELS_KERNELS_KERNELS_H

#include <damage/pixels.h>

#include "base/cpu.h"
#include "pixels/format.h"
#include "pixels/warp.h"

enum dmg_op {
	/* These two take 32-bit pixels of any format as 8888, and 16-bit ones as 565. */
	DMG_OP_FILL,
	DMG_OP_COPY,
	DMG_OP_CONVERT,
	DMG_OP_BLEND_COLOR,
	DMG_OP_BLEND,
	/* Scales the source by `opacity`, and blends. */
	DMG_OP_BLEND_FADED,
};

/* How each target pixel is computed. format.h defines the order of a format that is not 8888. */
struct dmg_blend_params {
	enum dmg_op op;
	/* That of a colour is 8888. */
	enum dmg_depth source_depth, target_depth;
	/* The bits that a fill stores, or the 8888 pixel in the target's order that is blended. */
	uint32_t color;
	/* From the source's order to the target's, as dmg_format_shuffle() gives it. */
	uint32_t shuffle;
	/* Whether red and blue change places. */
	bool swaps;
	/* Whether the source lacks alpha. */
	bool is_opaque;
	/* The lowest bit of alpha in the target's order: 0 or 24. */
	uint8_t alpha_shift;
	uint8_t opacity;
	/* For blends in floats: the colour, lowest channel first, or the opacity alone. */
	float channels[4];
};

/* The top left corners of two areas. No row overlaps its own source. A colour does not read the
 * source. */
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

struct dmg_blit_rect;
struct dmg_blit_source;

enum dmg_stores {
	DMG_STORES_CACHED,
	/* Non-temporal where that gains, and fenced before the kernel returns. */
	DMG_STORES_STREAMED,
	/* Cached and row after row, so a row may overwrite the source of an earlier one. */
	DMG_STORES_IN_ORDER,
};

struct dmg_kernel_set {
	/* Paints what lies in both `clip` and `bounds`. The rows begin at the corner of `bounds`. */
	void (*paint)(const struct dmg_blend_params *params, const struct dmg_rows *rows,
		const pixman_box32_t *bounds, struct dmg_boxes clip, enum dmg_stores stores);
	size_t (*draw_rects)(uint8_t *target, ptrdiff_t stride, const struct dmg_blit_rect *rects,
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
