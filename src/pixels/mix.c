/* Each channel becomes (target * share + saved * (255 - share) + 127) / 255. */
#include "mix.h"

#include <math.h>

#include "base/box.h"

struct channels {
	size_t bytes;
	/* From the lowest bits up. They add up to the whole pixel, padding included. */
	uint32_t widths[4];
};

static struct channels channels_of(const struct dmg_plane *plane) {
	const pixman_format_code_t format = plane->format;
	const uint32_t red = PIXMAN_FORMAT_R(format), green = PIXMAN_FORMAT_G(format);
	const uint32_t blue = PIXMAN_FORMAT_B(format);
	const uint32_t rest = (uint32_t)plane->bits - red - green - blue;
	const size_t bytes = (size_t)plane->bits / 8;
	switch (PIXMAN_FORMAT_TYPE(format)) {
	case PIXMAN_TYPE_ABGR:
		return (struct channels){bytes, {red, green, blue, rest}};
	case PIXMAN_TYPE_BGRA:
		return (struct channels){bytes, {rest, red, green, blue}};
	case PIXMAN_TYPE_RGBA:
		return (struct channels){bytes, {rest, blue, green, red}};
	default:
		return (struct channels){bytes, {blue, green, red, rest}};
	}
}

bool dmg_can_mix(const struct dmg_plane *plane) {
	const uint32_t type = PIXMAN_FORMAT_TYPE(plane->format);
	return plane->bits % 8 == 0 && plane->bits <= 32 &&
		(PIXMAN_FORMAT_COLOR(plane->format) || type == PIXMAN_TYPE_ARGB_SRGB ||
			plane->format == PIXMAN_a8);
}

static void mix_row(uint8_t *target, const uint8_t *saved, int32_t count, uint32_t share,
	struct channels channels) {
	for (; count > 0; count--, target += channels.bytes, saved += channels.bytes) {
		uint32_t above = 0, below = 0, mixed = 0;
		memcpy(&above, target, channels.bytes);
		memcpy(&below, saved, channels.bytes);
		for (uint32_t i = 0, shift = 0; i < 4 && shift < 32; shift += channels.widths[i++]) {
			const uint32_t most = (UINT32_C(1) << channels.widths[i]) - 1;
			const uint32_t sum =
				(above >> shift & most) * share + (below >> shift & most) * (UINT8_MAX - share);
			mixed |= (sum + 127) / UINT8_MAX << shift;
		}
		memcpy(target, &mixed, channels.bytes);
	}
}

/* How far a pixel's centre is past the centres of the arcs, in half pixels, or 0 if it is not. */
static int64_t past_arcs(int64_t at, int64_t low, int64_t high, int64_t radius) {
	const int64_t before = low + radius - at, after = at + 1 - (high - radius);
	return at < low || at >= high ? 0 : before > 0 ? 2 * before - 1 : after > 0 ? 2 * after - 1 : 0;
}

/* 255 * (radius + 1/2 - distance), rounded and clamped. */
static uint32_t coverage(int64_t dx, int64_t dy, int32_t radius) {
	const double share = (radius + 0.5 - sqrt((double)(dx * dx + dy * dy)) / 2) * UINT8_MAX + 0.5;
	return share <= 0 ? 0 : share >= UINT8_MAX ? UINT8_MAX : (uint32_t)share;
}

void dmg_mix(const struct dmg_plane *target, pixman_box32_t box, const struct dmg_plane *saved,
	const struct dmg_mix_mask *mask) {
	const struct channels channels = channels_of(target);
	const int32_t radius = mask->corner_radius;
	for (int32_t y = box.y1; y < box.y2; y++) {
		const int64_t dy = past_arcs(y, mask->box.y1, mask->box.y2, radius);
		for (int32_t x = box.x1, count; x < box.x2; x += count) {
			const int64_t dx = dy > 0 ? past_arcs(x, mask->box.x1, mask->box.x2, radius) : 0;
			const uint32_t covered = dx > 0 ? coverage(dx, dy, radius) : UINT8_MAX;
			count = dy > 0 ? 1 : box.x2 - x;
			mix_row(dmg_plane_at(target, x, y), dmg_plane_at(saved, x - box.x1, y - box.y1), count,
				(covered * mask->opacity + 127) / UINT8_MAX, channels);
		}
	}
}
