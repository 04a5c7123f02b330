/* The double-precision reference renderer for posed sprites. */
#include "oracle.h"

#include <stdlib.h>

/* A little over half of 1/256 pixel, the error of snapping an origin or an edge. */
static const double SNAP = 1.1 / 512;

struct point {
	double x, y;
};

static struct point in_pixels(int32_t x, int32_t y) {
	return (struct point){x / 256.0, y / 256.0};
}

static double cross(struct point a, struct point b) {
	return a.x * b.y - a.y * b.x;
}

static double clamp(double value, double low, double high) {
	return fmin(fmax(value, low), high);
}

static struct point transform(const struct posed_sprite *posed, double u, double v) {
	const double x = u * posed->scale_x, y = v * posed->scale_y, angle = posed->angle;
	return (struct point){x * cos(angle) - y * sin(angle), x * sin(angle) + y * cos(angle)};
}

static bool is_near(struct point a, struct point b, double reach) {
	// Long edges also carry the error of single precision.
	reach += hypot(a.x, a.y) * 3e-7;
	return fabs(a.x - b.x) <= reach && fabs(a.y - b.y) <= reach;
}

static void check_quad(const struct dmg_quad *quad, const struct posed_sprite *posed) {
	pixman_image_t *image = fixture.images[posed->image];
	const double left = fmax(posed->source.x1, 0), top = fmax(posed->source.y1, 0);
	const double width = fmin(posed->source.x2, pixman_image_get_width(image)) - left;
	const double height = fmin(posed->source.y2, pixman_image_get_height(image)) - top;
	const struct point across = transform(posed, width, 0), down = transform(posed, 0, height);
	const bool shows = !posed->hidden && posed->opacity > 0 && width > 0 && height > 0;
	if ((quad->across_x | quad->across_y | quad->down_x | quad->down_y) == 0) {
		const double thickness = fmin(hypot(across.x, across.y), hypot(down.x, down.y));
		const bool may_miss_all_centres =
			fabs(across.x) + fabs(down.x) < 1 || fabs(across.y) + fabs(down.y) < 1;
		require(!shows || thickness < 4 * SNAP || may_miss_all_centres, "a sprite has no quad");
		return;
	}
	require(shows, "a sprite that shows nothing has a quad");
	require(quad->source_x == left && quad->source_y == top && quad->source_width == width &&
			quad->source_height == height && quad->image == (uint32_t)posed->image &&
			quad->filter == posed->filter,
		"a quad has the wrong source");
	require(is_near(in_pixels(quad->across_x, quad->across_y), across, SNAP) &&
			is_near(in_pixels(quad->down_x, quad->down_y), down, SNAP),
		"wrong edges for angle %g, scale %g,%g", posed->angle, posed->scale_x, posed->scale_y);
	// Moving such a sprite to the nearest whole pixel changes nothing that it shows.
	const bool may_be_rounded = posed->filter == DMG_FILTER_NEAREST &&
		is_near(across, (struct point){width, 0}, SNAP) &&
		is_near(down, (struct point){0, height}, SNAP) && ((quad->x | quad->y) & 255) == 0;
	const struct point origin = transform(posed, posed->origin_x, posed->origin_y);
	require(is_near(in_pixels(quad->x, quad->y),
				(struct point){posed->x - origin.x, posed->y - origin.y},
				3 * SNAP + (may_be_rounded ? 0.5 : 0)),
		"the sprite at %g,%g has its corner at %d,%d", posed->x, posed->y, quad->x, quad->y);
	for (int shift = 0; shift < 32; shift += 8) {
		const double factor = ((posed->tint | 0xff000000) >> shift & 255) * posed->opacity / 255.0;
		require(fabs((quad->color >> shift & 255) - factor) <= 0.5, "a quad has the wrong colour");
	}
}

static pixman_image_t *copy_as_argb(pixman_image_t *image) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	pixman_image_t *copy = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	pixman_image_composite32(PIXMAN_OP_SRC, image, NULL, copy, 0, 0, 0, 0, 0, 0, width, height);
	return copy;
}

static void add_pixel(double *channels, uint32_t pixel, double weight) {
	for (int i = 0; i < 4; i++) {
		channels[i] += (pixel >> 8 * i & 255) * weight;
	}
}

static uint32_t texel(const struct dmg_quad *quad, pixman_image_t *image, double u, double v) {
	return *pixel_of(image, quad->source_x + (int32_t)clamp(floor(u), 0, quad->source_width - 1),
		quad->source_y + (int32_t)clamp(floor(v), 0, quad->source_height - 1));
}

static void blend(struct estimate *estimate, const struct dmg_quad *quad, pixman_image_t *image,
	double u, double v) {
	double sample[4] = {0};
	if (quad->filter == DMG_FILTER_NEAREST) {
		add_pixel(sample, texel(quad, image, u, v), 1);
	} else {
		const double right = u - 0.5 - floor(u - 0.5), below = v - 0.5 - floor(v - 0.5);
		add_pixel(sample, texel(quad, image, u - 0.5, v - 0.5), (1 - right) * (1 - below));
		add_pixel(sample, texel(quad, image, u + 0.5, v - 0.5), right * (1 - below));
		add_pixel(sample, texel(quad, image, u - 0.5, v + 0.5), (1 - right) * below);
		add_pixel(sample, texel(quad, image, u + 0.5, v + 0.5), right * below);
	}
	const double alpha = sample[3] / 255 * (quad->color >> 24) / 255;
	for (int i = 0; i < 4; i++) {
		estimate->channels[i] =
			sample[i] * (quad->color >> 8 * i & 255) / 255 + estimate->channels[i] * (1 - alpha);
	}
	estimate->layers++;
}

static void draw(struct estimate *estimates, const struct dmg_quad *quad, pixman_image_t *image,
	double epsilon) {
	const struct point corner = in_pixels(quad->x, quad->y);
	const struct point across = in_pixels(quad->across_x, quad->across_y);
	const struct point down = in_pixels(quad->down_x, quad->down_y);
	const double area = cross(across, down), width = quad->source_width;
	const double height = quad->source_height;
	if (area == 0) {
		return;
	}
	// Epsilon in texels.
	const double epsilon_u = epsilon * width * hypot(down.x, down.y) / fabs(area);
	const double epsilon_v = epsilon * height * hypot(across.x, across.y) / fabs(area);
	const double reach_x = fabs(across.x) + fabs(down.x) + 2;
	const double reach_y = fabs(across.y) + fabs(down.y) + 2;
	const int32_t x1 = (int32_t)fmax(corner.x - reach_x, 0),
				  y1 = (int32_t)fmax(corner.y - reach_y, 0);
	const int32_t x2 = (int32_t)fmin(corner.x + reach_x, fixture.width);
	const int32_t y2 = (int32_t)fmin(corner.y + reach_y, fixture.height);
	for (int32_t y = y1; y < y2; y++) {
		for (int32_t x = x1; x < x2; x++) {
			const struct point centre = {x + 0.5 - corner.x, y + 0.5 - corner.y};
			const double u = cross(centre, down) / area * width;
			const double v = cross(across, centre) / area * height;
			if (u < -epsilon_u || v < -epsilon_v || u > width + epsilon_u ||
				v > height + epsilon_v) {
				continue;
			}
			struct estimate *estimate = &estimates[y * fixture.width + x];
			const bool is_nearest = quad->filter == DMG_FILTER_NEAREST;
			estimate->is_tie |=
				(is_nearest ? fabs(u - round(u)) : fmin(u, width - u)) <= epsilon_u ||
				(is_nearest ? fabs(v - round(v)) : fmin(v, height - v)) <= epsilon_v;
			blend(estimate, quad, image, u, v);
		}
	}
}

struct entry {
	const struct posed_sprite *posed;
	const struct dmg_quad *quad;
};

static int compare_entries(const void *left, const void *right) {
	const struct posed_sprite *a = ((const struct entry *)left)->posed;
	const struct posed_sprite *b = ((const struct entry *)right)->posed;
	return a->z < b->z || (a->z == b->z && a < b) ? -1 : a != b;
}

static struct estimate *estimate_background(void) {
	struct estimate *estimates =
		calloc((size_t)fixture.width * (size_t)fixture.height, sizeof(*estimates));
	require(estimates != NULL, "no memory for the estimates");
	pixman_image_t *background = fixture_paint_naively();
	for (int32_t i = 0; i < fixture.width * fixture.height; i++) {
		add_pixel(
			estimates[i].channels, *pixel_of(background, i % fixture.width, i / fixture.width), 1);
	}
	pixman_image_unref(background);
	return estimates;
}

struct estimate *oracle_estimate(double epsilon) {
	struct dmg_accumulator *damage = NULL;
	struct dmg_layer *layer = model_rebuild(&damage);
	struct dmg_layer_reader *reader = NULL;
	const struct dmg_layer_reading *reading = NULL;
	require_ok(dmg_layer_reader_create(layer, &reader));
	require_ok(dmg_layer_reader_read(reader, &reading));
	static struct entry entries[MODEL_MAX_SPRITES];
	size_t count = 0;
	for (int i = 0; i < model.count; i++) {
		if (model.sprites[i].id != 0) {
			require(count < reading->quad_count, "too few quads");
			entries[count] = (struct entry){&model.sprites[i], &reading->quads[count]};
			count++;
		}
	}
	qsort(entries, count, sizeof(*entries), compare_entries);
	struct estimate *estimates = estimate_background();
	for (size_t i = 0; i < count; i++) {
		check_quad(entries[i].quad, entries[i].posed);
		pixman_image_t *image = copy_as_argb(fixture.images[entries[i].posed->image]);
		draw(estimates, entries[i].quad, image, epsilon);
		pixman_image_unref(image);
	}
	dmg_layer_reader_destroy(reader);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
	return estimates;
}

int oracle_compare(const struct estimate *estimates, pixman_image_t *picture, pixman_image_t *other,
	double tolerance) {
	const int channels = PIXMAN_FORMAT_A(fixture.format) > 0 ? 4 : 3;
	int shown = 0;
	for (int32_t i = 0; i < fixture.width * fixture.height; i++) {
		const struct estimate *estimate = &estimates[i];
		const int32_t x = i % fixture.width, y = i / fixture.width;
		for (int channel = 0; channel < channels && !estimate->is_tie; channel++) {
			const double value = *pixel_of(picture, x, y) >> 8 * channel & 255;
			const double expected = other != NULL ? *pixel_of(other, x, y) >> 8 * channel & 255
												  : estimate->channels[channel];
			require(fabs(value - expected) <= tolerance * estimate->layers,
				"frame %d: channel %d at %d,%d is %g for %g under %d sprites", fixture.frames,
				channel, x, y, value, expected, estimate->layers);
		}
		shown += !estimate->is_tie && estimate->layers > 0;
	}
	return shown;
}
