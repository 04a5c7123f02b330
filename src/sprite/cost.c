/*
 * The cost model. A small sample of the sprites tells how many lie in the target, and their sizes.
 * If they are spread evenly, a sprite of w x h meets a box of W x H with a probability of
 * (w + W)(h + H) over the target's area, and that sum over all pairs needs only the sums of each
 * side's sizes. budget.c catches the frames in which the sprites are not spread evenly.
 */
#include "sprite/cost.h"

#include <math.h>

enum {
	MIN_SAMPLES = 16,
	MAX_SAMPLES = 128,
	SLOTS_PER_SAMPLE = 128,
	/* The more slots, the more of a search's loads miss the cache, and with this many all do. */
	UNCACHED_SLOTS = 100000,
};

/* Rough costs, from timing sprites on 1080p. Only their ratios matter. */
static const double filled_pixel = 0.09;
static const double copied_pixel = 0.17;
static const double scattered_row = 3;
static const double repainted_box = 50;
static const double searched_level = 15;
static const struct dmg_rates erased = {10, 2, 0.35};
static const struct dmg_rates blitted = {8, 1, 0.2};
static const struct dmg_rates sampled = {120, 6, 1};
/* A call for each rectangle, where the blit kernels cannot take a batch, and one into pixman. */
static const double single_call = 50;
static const double pixman_call = 300;
static const double listed_slot = 2;
static const double sorted_sprite = 6;
static const double visited_sprite = 5;
static const double found_sprite = 25;
static const double cache_miss = 36;
static const double indexed_sprite = 14;
/* Scattered pixels are dearer than those of a full repaint, which the processor prefetches. */
static const double clipped_pixel_factor = 1.3;

static void add_sums(struct dmg_box_sums *sums, struct dmg_box_sums more, double factor) {
	sums->count += more.count * factor;
	sums->width += more.width * factor;
	sums->height += more.height * factor;
	sums->area += more.area * factor;
}

struct dmg_box_sums dmg_box_sums_of(struct dmg_boxes boxes) {
	int64_t width = 0, height = 0, area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		width += boxes.items[i].x2 - boxes.items[i].x1;
		height += boxes.items[i].y2 - boxes.items[i].y1;
		area += (int64_t)dmg_box_area(boxes.items[i]);
	}
	return (struct dmg_box_sums){(double)boxes.count, (double)width, (double)height, (double)area};
}

struct dmg_box_sums dmg_box_sums_guess(struct dmg_damage_estimate estimate) {
	const double sides = sqrt((double)estimate.boxes * (double)estimate.area);
	return (struct dmg_box_sums){(double)estimate.boxes, sides, sides, (double)estimate.area};
}

/* A search visits a sprite from as far as its longest side plus a cell. */
static struct dmg_box_sums reach_of(pixman_box32_t sprite, pixman_box32_t bounds) {
	const int32_t side = dmg_max(sprite.x2 - sprite.x1, sprite.y2 - sprite.y1);
	const int32_t reach = side + (int32_t)dmg_grid_cell_side((uint32_t)side);
	return dmg_box_sums_of_one(
		(pixman_box32_t){0, 0, dmg_min(reach, bounds.x2), dmg_min(reach, bounds.y2)});
}

static double share_of(double part, double whole) {
	return whole > 0 ? part / whole : 0;
}

static void sample_sprites(struct dmg_cost_model *model, const struct dmg_layer *layer) {
	const int32_t slots = (int32_t)layer->sprites.count;
	const size_t samples = (size_t)dmg_min(
		slots, dmg_min(dmg_max(slots / SLOTS_PER_SAMPLE, MIN_SAMPLES), MAX_SAMPLES));
	const double weight = share_of(slots, (double)samples);
	// Blits, then quads.
	struct dmg_box_sums sums[2] = {{0}}, largest[2] = {{0}};
	for (size_t i = 0; i < samples; i++) {
		const struct dmg_sprite *sprite =
			&layer->sprites.items[dmg_layer_sample(layer, i, samples)];
		const pixman_box32_t part = dmg_box_intersect(sprite->bounds, model->bounds);
		if (!dmg_box_is_empty(part)) {
			const bool is_quad = dmg_source_is_quad(sprite->source);
			const struct dmg_box_sums one = dmg_box_sums_of_one(part);
			add_sums(&sums[is_quad], one, weight);
			add_sums(&model->reaches, reach_of(sprite->bounds, model->bounds), weight);
			largest[is_quad] = one.area > largest[is_quad].area ? one : largest[is_quad];
		}
	}
	for (size_t i = 0; i < 2; i++) {
		// One large sprite must not stand for many. A full repaint is safer thought too cheap.
		if (largest[i].area * weight > sums[i].area / 2) {
			add_sums(&sums[i], largest[i], 1 - weight);
		}
		add_sums(&model->sprites, sums[i], 1);
	}
	const struct dmg_rates blit = model->blitting, quad = model->sampling;
	model->drawing = (struct dmg_rates){
		blit.rect + (quad.rect - blit.rect) * share_of(sums[1].count, model->sprites.count),
		blit.row + (quad.row - blit.row) * share_of(sums[1].height, model->sprites.height),
		blit.pixel + (quad.pixel - blit.pixel) * share_of(sums[1].area, model->sprites.area),
	};
	model->sprites.area = fmin(model->sprites.area, (double)layer->sprite_area);
}

struct dmg_cost_model dmg_cost_model_of(const struct dmg_layer *layer,
	const struct dmg_sprite_target *target, pixman_box32_t bounds, bool can_blit_background) {
	const pixman_format_code_t format = target->plane.format;
	const bool is_argb = format == PIXMAN_a8r8g8b8 || format == PIXMAN_x8r8g8b8;
	const bool may_use_pixman = !is_argb || layer->image_needs[DMG_NEEDS_CONVERSION] > 0 ||
		layer->image_needs[DMG_NEEDS_BGR_ORDER] > 0;
	const double call = may_use_pixman ? pixman_call : single_call;
	const double pixel = layer->background != NULL ? copied_pixel : filled_pixel;
	const double miss = cache_miss * fmin((double)layer->sprites.count / UNCACHED_SLOTS, 1);
	struct dmg_cost_model model = {
		.bounds = bounds,
		.restoring = {repainted_box +
				searched_level * __builtin_popcount(layer->grid.used_levels | 1),
			scattered_row, pixel * clipped_pixel_factor},
		.erasing = erased,
		.blitting = blitted,
		.sampling = sampled,
		.visit = visited_sprite + miss,
		.find = found_sprite + 1.5 * miss,
	};
	model.erasing.rect += can_blit_background ? 0 : pixman_call;
	model.restoring.rect += can_blit_background || is_argb ? 0 : single_call;
	model.blitting.rect += target->can_blit ? 0 : call;
	model.sampling.rect += is_argb ? 0 : pixman_call;
	sample_sprites(&model, layer);
	model.listing = layer->order_is_current
		? (double)layer->order.count * listed_slot
		: layer->sprite_handles.count * (listed_slot + sorted_sprite);
	model.full = (double)dmg_box_area(bounds) * pixel + model.listing +
		dmg_cost_at(model.drawing, model.sprites);
	return model;
}

/* The sum of (w + W)(h + H) over all pairs. */
static double meetings(struct dmg_box_sums a, struct dmg_box_sums b) {
	return a.area * b.count + a.width * b.height + a.height * b.width + a.count * b.area;
}

double dmg_cost_of_clip(const struct dmg_cost_model *model, struct dmg_box_sums clip) {
	const struct dmg_box_sums sprites = model->sprites;
	const double density = share_of(1, (double)dmg_box_area(model->bounds));
	struct dmg_box_sums pieces = {
		.count = meetings(sprites, clip) * density,
		.height = (sprites.area * clip.height + sprites.height * clip.area) * density,
		.area = sprites.area * clip.area * density * clipped_pixel_factor,
	};
	// Most boxes also hold the sprite that caused them.
	const double causes = fmin(clip.count, sprites.count);
	pieces.count += causes;
	pieces.area += fmin(clip.area / 2, sprites.area * share_of(causes, sprites.count));
	return dmg_cost_at(model->restoring, clip) +
		meetings(model->reaches, clip) * density * model->visit + pieces.count * model->find +
		dmg_cost_at(model->drawing, pieces);
}

double dmg_cost_of_erasing(const struct dmg_cost_model *model, const struct dmg_blit_list *shown) {
	const struct dmg_box_sums old = shown == NULL
		? model->sprites
		: dmg_box_sums_guess(
			  (struct dmg_damage_estimate){.boxes = shown->rects.count, .area = shown->area});
	return dmg_cost_at(model->erasing, old) + model->listing +
		dmg_cost_at(model->drawing, model->sprites);
}

double dmg_cost_of_grid(const struct dmg_layer *layer) {
	return (double)(layer->sprites.count - layer->slots_in_grid) * indexed_sprite;
}
