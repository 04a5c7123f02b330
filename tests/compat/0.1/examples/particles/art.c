#include "art.h"

#include <math.h>
#include <stdlib.h>

#include "noise.h"

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

enum {
	CURTAINS = 2,
	RIDGES = 4
};

/* From 0 to 255. */
struct color {
	float red, green, blue;
};

/* What one column of the picture holds. Heights run from 0 at the top to 1 at the bottom. */
struct column {
	float hem[CURTAINS], brightness[CURTAINS], inverse_length[CURTAINS];
	float ridge[RIDGES];
	float afterglow;
};

static float clamp_unit(float value) {
	return value < 0 ? 0 : value > 1 ? 1 : value;
}

static struct color mix(struct color from, struct color to, float share) {
	return (struct color){from.red + (to.red - from.red) * share,
		from.green + (to.green - from.green) * share, from.blue + (to.blue - from.blue) * share};
}

/* Premultiplies. A bias of a half rounds to the nearest level, and a random one dithers. */
static uint32_t pack(struct color color, float alpha, float bias) {
	return (uint32_t)(255 * alpha + bias) << 24 | (uint32_t)(color.red * alpha + bias) << 16 |
		(uint32_t)(color.green * alpha + bias) << 8 | (uint32_t)(color.blue * alpha + bias);
}

static uint32_t *row_of(pixman_image_t *image, int32_t y) {
	return pixman_image_get_data(image) + (size_t)y * (size_t)pixman_image_get_stride(image) / 4;
}

pixman_image_t *art_particle(uint32_t look, int32_t side, bool opaque) {
	static const struct color hues[] = {{255, 206, 120}, {120, 240, 214}, {140, 190, 255},
		{255, 150, 190}, {190, 160, 255}, {255, 232, 190}};
	// Most dots are faint, which gives the swarm depth.
	static const float strengths[] = {0.9F, 0.46F, 0.28F, 0.18F};
	_Static_assert(LENGTH(hues) * LENGTH(strengths) == ART_LOOKS, "one look for each pair");
	const struct color hue = hues[look % LENGTH(hues)];
	const float strength = strengths[look / LENGTH(hues)];

	pixman_image_t *image =
		pixman_image_create_bits(opaque ? PIXMAN_x8r8g8b8 : PIXMAN_a8r8g8b8, side, side, NULL, 0);
	if (!image) {
		return NULL;
	}
	const uint32_t solid = pack(mix((struct color){40, 50, 100}, hue, sqrtf(strength)), 1, 0.5F);
	const float centre = (float)(side - 1) / 2, radius = (float)side / 2 + 0.4F;
	for (int32_t y = 0; y < side; y++) {
		uint32_t *row = row_of(image, y);
		for (int32_t x = 0; x < side; x++) {
			const float dx = ((float)x - centre) / radius, dy = ((float)y - centre) / radius;
			const float inside = clamp_unit(1 - dx * dx - dy * dy), glow = inside * inside;
			const struct color lit = mix(hue, (struct color){255, 255, 255}, glow * glow * 0.3F);
			row[x] = opaque ? solid : pack(lit, glow * strength, 0.5F);
		}
	}
	return image;
}

/* A curve between 0 and 1 that wanders about once for each unit of a positive x. */
static float wander(uint64_t stream, float x, bool smooth) {
	const uint64_t knot = (uint64_t)x;
	const float along = x - (float)knot, eased = smooth ? along * along * (3 - 2 * along) : along;
	return noise_unit(stream, knot) * (1 - eased) + noise_unit(stream, knot + 1) * eased;
}

/* Between -1 and 1, with crags on crags. */
static float skyline(uint64_t stream, float x) {
	float height = 0, weight = 1;
	for (uint64_t octave = 0; octave < 6; octave++) {
		height += (wander(stream * 8 + octave, x, false) - 0.5F) * weight;
		x *= 2.1F;
		weight *= 0.48F;
	}
	return height;
}

/* `across` runs from 0 to 1. `x` counts in picture heights, so shapes keep their proportions. */
static struct column plan_column(float across, float x) {
	const float from_sun = (across - 0.68F) * 2.6F;
	struct column column = {.afterglow = expf(-from_sun * from_sun)};
	for (uint32_t i = 0; i < CURTAINS; i++) {
		const float depth = (float)i;
		const float rays =
			0.6F * wander(10 + i, x * 17, true) + 0.4F * wander(20 + i, x * 53, true);
		const float swell = 0.5F + 0.5F * sinf(across * 5.2F - 0.9F - depth * 1.9F);
		column.hem[i] = 0.47F - 0.15F * depth - 0.13F * across +
			0.055F * sinf(x * 4.3F + depth * 2.4F + 0.4F) + 0.018F * sinf(x * 10.7F + depth);
		column.brightness[i] =
			(0.98F - 0.4F * depth) * (0.08F + 0.92F * swell) * (0.72F + 0.28F * rays);
		column.inverse_length[i] = 1 / (0.27F + 0.12F * rays);
	}
	for (uint32_t i = 0; i < RIDGES; i++) {
		const float depth = (float)i;
		column.ridge[i] = 0.71F + 0.07F * depth +
			(0.105F - 0.012F * depth) * skyline(30 + i, x * (4.4F - 0.8F * depth));
	}
	return column;
}

static struct color sky_at_height(float y) {
	static const struct color stops[] = {
		{5, 7, 24}, {9, 14, 44}, {18, 27, 72}, {46, 45, 104}, {104, 70, 128}, {104, 70, 128}};
	// The last stop is doubled, so that the horizon has one to mix with.
	const size_t horizon = LENGTH(stops) - 2;
	const float place = clamp_unit(y / 0.78F) * (float)horizon;
	const int stop = (int)place;
	return mix(stops[stop], stops[stop + 1], place - (float)stop);
}

static struct color light_sky(struct color sky, const struct column *column, float y) {
	const float low = clamp_unit((y - 0.42F) / 0.34F);
	sky = mix(sky, (struct color){250, 150, 120}, low * low * low * column->afterglow * 0.8F);
	for (int i = 0; i < CURTAINS; i++) {
		// A curtain rises quickly from its hem and fades slowly, from green to violet.
		const float up = (column->hem[i] - y) * column->inverse_length[i];
		if (up > 0 && up < 1) {
			const float rise = clamp_unit(up * 6), fade = 1 - up;
			const struct color tint = mix(
				(struct color){50, 240, 170}, (struct color){130, 70, 240}, clamp_unit(up * 1.4F));
			sky =
				mix(sky, tint, column->brightness[i] * rise * rise * (3 - 2 * rise) * fade * fade);
		}
	}
	return sky;
}

static struct color shade(struct color sky, const struct column *column, float y, float rows) {
	static const struct color rock[RIDGES] = {
		{50, 42, 96}, {31, 30, 74}, {17, 20, 52}, {7, 10, 28}};
	static const struct color mist[RIDGES] = {
		{96, 72, 130}, {58, 52, 108}, {33, 35, 78}, {8, 11, 30}};
	struct color color = light_sky(sky, column, y);
	for (int i = 0; i < RIDGES; i++) {
		const float below = y - column->ridge[i];
		if (below > 0) {
			const float valley = clamp_unit((y - 0.68F - 0.07F * (float)i) * 6);
			color = mix(color, mix(rock[i], mist[i], valley), clamp_unit(below * rows));
		}
	}
	return color;
}

pixman_image_t *art_background(int32_t width, int32_t height) {
	struct column *columns = malloc((size_t)width * sizeof(*columns));
	pixman_image_t *image =
		columns ? pixman_image_create_bits_no_clear(PIXMAN_x8r8g8b8, width, height, NULL, 0) : NULL;
	if (!image) {
		free(columns);
		return NULL;
	}
	const float rows = (float)height;
	for (int32_t x = 0; x < width; x++) {
		columns[x] = plan_column((float)x / (float)width, (float)x / rows);
	}
	for (int32_t y = 0; y < height; y++) {
		const float down = (float)y / rows;
		const struct color sky = sky_at_height(down);
		uint32_t *row = row_of(image, y);
		for (int32_t x = 0; x < width; x++) {
			// An even pattern of rounding hides the bands in dark gradients.
			const float dither = (float)((x * 5 + y * 11) % 16) / 16;
			row[x] = pack(shade(sky, &columns[x], down, rows), 1, dither);
		}
	}
	free(columns);
	return image;
}
