/* Generates the rotated sprites, and puts them in a layer. */
#include "sprite_fixture.h"

#include <math.h>
#include <stdlib.h>

#include "support/random.h"

const pixman_color_t sprite_background = {0x1010, 0x1818, 0x2828, 0xffff};

static pixman_image_t *create_disc(int32_t side) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, side, side, NULL, 0);
	bench_require(image != NULL, "memory for an image");
	uint32_t *pixel = pixman_image_get_data(image);
	for (int32_t y = 0; y < side; y++) {
		for (int32_t x = 0; x < side; x++) {
			const double u = (x + 0.5) / side, v = (y + 0.5) / side;
			// The rim is transparent, so painters that treat the edge differently still agree.
			const double alpha = 255 * fmin(fmax(3.4 - 8 * hypot(u - 0.5, v - 0.5), 0), 1);
			*pixel++ = (uint32_t)alpha << 24 | (uint32_t)(alpha * u) << 16 |
				(uint32_t)(alpha * v) << 8 | (uint32_t)(alpha * (1 - u));
		}
	}
	return image;
}

struct sprite_fixture *sprite_fixture_create(size_t count, int32_t side) {
	struct sprite_fixture *fixture = malloc(sizeof(*fixture));
	bench_require(fixture != NULL && count <= MAX_SPRITES, "memory for the sprites");
	fixture->count = count;
	fixture->side = side;
	fixture->image = create_disc(side);
	struct random random = {3};
	for (struct sprite_frame *frame = fixture->frames; frame < fixture->frames + SPRITE_FRAMES;
		 frame++) {
		for (size_t i = 0; i < count; i++) {
			frame->x[i] = random_float(&random, 0, SPRITE_SCREEN_WIDTH);
			frame->y[i] = random_float(&random, 0, SPRITE_SCREEN_HEIGHT);
			frame->angle[i] = random_float(&random, 0, 2 * (float)M_PI);
			frame->scale_x[i] = random_float(&random, 0, 1);
			frame->scale_y[i] = random_float(&random, 0, 1);
		}
	}
	return fixture;
}

void sprite_fixture_destroy(struct sprite_fixture *fixture) {
	pixman_image_unref(fixture->image);
	free(fixture);
}

struct sprite_layer *sprite_layer_create(
	const struct sprite_fixture *fixture, int32_t width, int32_t height) {
	struct sprite_layer *layer = calloc(1, sizeof(*layer));
	dmg_image_id image = 0;
	bench_require(layer != NULL &&
			dmg_tracker_create(width, height, NULL, &layer->tracker) == DMG_OK &&
			dmg_layer_create(dmg_tracker_damage(layer->tracker), &layer->layer) == DMG_OK &&
			dmg_layer_set_background(layer->layer, sprite_background, NULL) == DMG_OK &&
			dmg_layer_add_image(layer->layer, fixture->image, &image) == DMG_OK,
		"a layer");
	layer->fixture = fixture;
	const float centre = (float)fixture->side / 2;
	for (dmg_sprite_id *sprite = layer->sprites; sprite < layer->sprites + fixture->count;
		 sprite++) {
		bench_require(dmg_sprite_add(layer->layer, image, 0, 0, sprite) == DMG_OK &&
				dmg_sprite_set_origin(layer->layer, *sprite, centre, centre) == DMG_OK &&
				dmg_sprite_set_filter(layer->layer, *sprite, DMG_FILTER_BILINEAR) == DMG_OK,
			"a sprite");
	}
	return layer;
}

void sprite_layer_destroy(struct sprite_layer *layer) {
	dmg_layer_destroy(layer->layer);
	dmg_tracker_destroy(layer->tracker);
	free(layer);
}

void sprite_layer_step(struct sprite_layer *layer, size_t count) {
	const struct sprite_frame *frame = &layer->fixture->frames[layer->next_frame++ % SPRITE_FRAMES];
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
		.x = frame->x,
		.y = frame->y,
		.angle = frame->angle,
		.scale_x = frame->scale_x,
		.scale_y = frame->scale_y};
	bench_require(dmg_layer_update(layer->layer, layer->sprites, count, &arrays) == DMG_OK,
		"the update to succeed");
}

double mean_difference(pixman_image_t *a, pixman_image_t *b) {
	const int32_t width = pixman_image_get_width(a), height = pixman_image_get_height(a);
	uint64_t sum = 0;
	for (int32_t y = 0; y < height; y++) {
		const uint32_t *row_a = pixman_image_get_data(a) + y * (pixman_image_get_stride(a) / 4);
		const uint32_t *row_b = pixman_image_get_data(b) + y * (pixman_image_get_stride(b) / 4);
		for (int32_t x = 0; x < width; x++) {
			for (uint32_t shift = 0; shift < 24; shift += 8) {
				sum += (uint64_t)abs(
					(int)(row_a[x] >> shift & 0xff) - (int)(row_b[x] >> shift & 0xff));
			}
		}
	}
	return (double)sum / (3.0 * width * height);
}
