/*
 * Each channel becomes (target * share + saved * (255 - share) + 127) / 255. A row is cut into runs
 * of one share, and the few pixels that an arc passes through.
 */
#include "mix.h"

#include <math.h>

#include "base/box.h"
#include "base/cpu.h"
#include "kernels/mix.h"

struct mixer {
	struct dmg_word_layout layout;
	size_t pixel_bytes;
	/* NULL with the plain C kernels. */
	size_t (*mix_vectors)(uint8_t *target, const uint8_t *saved, size_t size, uint8_t share,
		const struct dmg_word_layout *layout);
	const struct dmg_mix_mask *mask;

	/* What is left of the current row: the pixels from `x` up to `end`. */
	uint8_t *target;
	const uint8_t *saved;
	int32_t x, end;
};

bool dmg_can_mix(const struct dmg_plane *plane) {
	const uint32_t type = PIXMAN_FORMAT_TYPE(plane->format);
	return plane->bits % 8 == 0 && plane->bits <= 32 &&
		(PIXMAN_FORMAT_COLOR(plane->format) || type == PIXMAN_TYPE_ARGB_SRGB ||
			plane->format == PIXMAN_a8);
}

static struct dmg_word_layout layout_of(const struct dmg_plane *plane) {
	const pixman_format_code_t format = plane->format;
	const uint32_t red = PIXMAN_FORMAT_R(format), green = PIXMAN_FORMAT_G(format);
	const uint32_t blue = PIXMAN_FORMAT_B(format), type = PIXMAN_FORMAT_TYPE(format);
	if ((red | green | blue) % 8 == 0) {
		return (struct dmg_word_layout){.is_bytes = true};
	}
	// Only formats of bytes have their alpha lowest.
	const bool is_red_lowest = type == PIXMAN_TYPE_ABGR;
	const uint32_t widths[] = {is_red_lowest ? red : blue, green, is_red_lowest ? blue : red,
		(uint32_t)plane->bits - red - green - blue};
	struct dmg_word_layout layout = {0};
	for (int32_t i = 0; i < 4 * (32 / plane->bits); i++) {
		layout.widths[layout.count] = (uint8_t)widths[i % 4];
		layout.count = (uint8_t)(layout.count + (widths[i % 4] > 0));
	}
	return layout;
}

static inline uint32_t mix_word(
	uint32_t above, uint32_t below, uint32_t share, const struct dmg_word_layout *layout) {
	if (layout->is_bytes) {
		// Each channel gets 16 bits.
		const uint64_t low = UINT64_C(0x00ff00ff00ff00ff);
		uint64_t sum = ((above | (uint64_t)above << 24) & low) * share +
			((below | (uint64_t)below << 24) & low) * (UINT8_MAX - share) + low / 255 * 128;
		sum = (sum + (sum >> 8 & low)) >> 8 & low;
		return (uint32_t)(sum | sum >> 24);
	}
	uint32_t mixed = 0;
	for (uint32_t i = 0, shift = 0; i < layout->count; shift += layout->widths[i++]) {
		const uint32_t most = (UINT32_C(1) << layout->widths[i]) - 1;
		const uint32_t sum =
			(above >> shift & most) * share + (below >> shift & most) * (UINT8_MAX - share);
		mixed |= (sum + 127) / UINT8_MAX << shift;
	}
	return mixed;
}

/* Mixes up to four bytes. */
static inline void mix_at(const struct mixer *mixer, size_t offset, size_t size, uint8_t share) {
	uint32_t above = 0, below = 0;
	memcpy(&above, mixer->target + offset, size);
	memcpy(&below, mixer->saved + offset, size);
	above = mix_word(above, below, share, &mixer->layout);
	memcpy(mixer->target + offset, &above, size);
}

/* Mixes the row up to `end`, which may lie outside it. */
static inline void mix_run(struct mixer *mixer, int64_t end, uint8_t share) {
	if (end <= mixer->x) {
		return;
	}
	const int32_t count = (end < mixer->end ? (int32_t)end : mixer->end) - mixer->x;
	const size_t size = (size_t)count * mixer->pixel_bytes;
	if (share == 0) {
		memcpy(mixer->target, mixer->saved, size);
	} else if (share < UINT8_MAX) {
		size_t i = mixer->mix_vectors != NULL && size >= 16
			? mixer->mix_vectors(mixer->target, mixer->saved, size, share, &mixer->layout)
			: 0;
		for (; i + 4 <= size; i += 4) {
			mix_at(mixer, i, 4, share);
		}
		if (i < size) {
			mix_at(mixer, i, size - i, share);
		}
	}
	mixer->target += size;
	mixer->saved += size;
	mixer->x += count;
}

/* 255 * (radius + 1/2 - distance), rounded and clamped. `dx` and `dy` are in half pixels. */
static uint32_t coverage(int64_t dx, int64_t dy, int32_t radius) {
	const double share = (radius + 0.5 - sqrt((double)(dx * dx + dy * dy)) / 2) * UINT8_MAX + 0.5;
	return share <= 0 ? 0 : share >= UINT8_MAX ? UINT8_MAX : (uint32_t)share;
}

/* Mixes up to `end` by the coverage of a circle whose centre is on the left edge of `centre`. */
static void mix_arc(struct mixer *mixer, int64_t end, int64_t centre, int64_t dy) {
	while (mixer->x < end && mixer->x < mixer->end) {
		const uint32_t covered =
			coverage(2 * (mixer->x - centre) + 1, dy, mixer->mask->corner_radius);
		mix_run(mixer, mixer->x + 1, (uint8_t)((covered * mixer->mask->opacity + 127) / UINT8_MAX));
	}
}

/* How many pixels of a row, on one side of a circle's centre, have their own centres in it. */
static int64_t half_chord(int64_t diameter, int64_t dy) {
	return dy < diameter ? (int64_t)((sqrt((double)(diameter * diameter - dy * dy)) + 1) / 2) : 0;
}

static void mix_corners(struct mixer *mixer, int64_t dy) {
	const struct dmg_mix_mask *mask = mixer->mask;
	const int64_t radius = mask->corner_radius;
	const int64_t left = mask->box.x1 + radius, right = mask->box.x2 - radius;
	const int64_t inside = half_chord(2 * radius - 1, dy), touched = half_chord(2 * radius + 1, dy);
	mix_run(mixer, mask->box.x1, mask->opacity);
	mix_run(mixer, left - touched, 0);
	mix_arc(mixer, left - inside, left, dy);
	mix_run(mixer, right + inside, mask->opacity);
	mix_arc(mixer, right + touched, right, dy);
	mix_run(mixer, mask->box.x2, 0);
}

/* How far a row's centre is past the centres of the arcs, in half pixels, or 0 if it is not. */
static int64_t past_arcs(int64_t y, const struct dmg_mix_mask *mask) {
	const int64_t radius = mask->corner_radius;
	const int64_t above = mask->box.y1 + radius - y, below = y + 1 - (mask->box.y2 - radius);
	const int64_t past = above > 0 ? above : below;
	return past > 0 && past <= radius ? 2 * past - 1 : 0;
}

void dmg_mix(const struct dmg_plane *target, pixman_box32_t box, const struct dmg_plane *saved,
	const struct dmg_mix_mask *mask) {
	const enum dmg_kernels kernels = dmg_kernels_current();
	struct mixer mixer = {layout_of(target), (size_t)target->bits / 8,
		kernels == DMG_KERNELS_C ? NULL : dmg_mix_vectors_128, mask, .end = box.x2};
#if DMG_X86
	if (kernels == DMG_KERNELS_AVX2) {
		mixer.mix_vectors = dmg_mix_vectors_avx2;
	}
#endif
	for (int32_t y = box.y1; y < box.y2; y++) {
		mixer.target = dmg_plane_at(target, box.x1, y);
		mixer.saved = dmg_plane_at(saved, 0, y - box.y1);
		mixer.x = box.x1;
		const int64_t dy = past_arcs(y, mask);
		if (dy > 0) {
			mix_corners(&mixer, dy);
		}
		mix_run(&mixer, box.x2, mask->opacity);
	}
}
