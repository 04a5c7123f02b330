/* Estimates what each way of painting a frame would cost, in nanoseconds. */
#ifndef DMG_SPRITE_COST_H
#define DMG_SPRITE_COST_H

#include "sprite/draw.h"

/* Sums over a set of boxes. */
struct dmg_box_sums {
	double count, width, height, area;
};

/* What painting a rectangle costs: for the call, for each row and for each pixel. */
struct dmg_rates {
	double rect, row, pixel;
};

struct dmg_cost_model {
	pixman_box32_t bounds;
	/* For a box of a clip, for a rectangle that is erased, and for the two kinds of sprite. */
	struct dmg_rates restoring, erasing, blitting, sampling;
	/* For each sprite that a search of the grid looks at, and for each that it finds. */
	double visit, find;
	/* The parts of the sprites inside the bounds, and the areas from which searches visit them. */
	struct dmg_box_sums sprites, reaches;
	/* The mean rates of those sprites. */
	struct dmg_rates drawing;
	/* A full repaint, and the part of it that lists the sprites. */
	double full, listing;
};

struct dmg_cost_model dmg_cost_model_of(
	const struct dmg_layer *layer, const struct dmg_sprite_target *target, pixman_box32_t bounds);

struct dmg_box_sums dmg_box_sums_of(struct dmg_boxes boxes);

/* Takes the boxes for equal squares. */
struct dmg_box_sums dmg_box_sums_guess(struct dmg_damage_estimate estimate);

static inline struct dmg_box_sums dmg_box_sums_of_one(pixman_box32_t box) {
	const double width = box.x2 - box.x1, height = box.y2 - box.y1;
	return (struct dmg_box_sums){1, width, height, width * height};
}

static inline double dmg_cost_at(struct dmg_rates rates, struct dmg_box_sums rects) {
	return rects.count * rates.rect + rects.height * rates.row + rects.area * rates.pixel;
}

/* Drawing the part of a sprite that a search has found, which is not empty. */
static inline double dmg_cost_of_piece(
	const struct dmg_cost_model *model, const struct dmg_sprite *sprite, pixman_box32_t part) {
	return model->find +
		dmg_cost_at(dmg_source_is_quad(sprite->source) ? model->sampling : model->blitting,
			dmg_box_sums_of_one(part));
}

/* Painting through a clip, if the sprites are spread evenly and the grid is current. */
double dmg_cost_of_clip(const struct dmg_cost_model *model, struct dmg_box_sums clip);

/* Erasing a list and drawing everything. For NULL, the list is taken to be of these sprites. */
double dmg_cost_of_erasing(const struct dmg_cost_model *model, const struct dmg_blit_list *shown);

/* Bringing the grid up to date. */
double dmg_cost_of_grid(const struct dmg_layer *layer);

/* Slot `i` of a sample of `count`, which differs in each frame. */
static inline uint32_t dmg_layer_sample(const struct dmg_layer *layer, size_t i, size_t count) {
	// One from each equal range, at a hashed offset, so that no pattern in the slots is followed.
	const uint64_t first = (uint64_t)layer->sprites.count * i / count;
	const uint64_t end = (uint64_t)layer->sprites.count * (i + 1) / count;
	const uint32_t hash = ((uint32_t)i * 0x85ebca6bU + layer->paints) * 0x9e3779b9U;
	return (uint32_t)(first + ((end - first) * hash >> 32));
}

#endif
