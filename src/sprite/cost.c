/*
 * The cost model. A small sample of the sprites tells how many lie in the target, and their sizes.
 * If they are spread evenly, a sprite of w x h meets a box of W x H with a probability of
 * (w + W)(h + H) over the target's area, and that sum over all pairs needs only the sums of each
 * side's sizes. budget.c catches the frames in which the sprites are not spread evenly.
 */
#include "sprite/cost.h"

#include <math.h>

#include "sprite/background.h"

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
/* What is added to those for a 565 target, for a blend in floats, and for a call into pixman. */
static const struct dmg_rates packing = {2, 1.5, 0.13};
static const struct dmg_rates in_floats = {2, 4, 0.6};
static const struct dmg_rates in_pixman = {300, 5, 1};
/* A box for a job, where the blit kernels cannot erase. */
static const double job_box = 20;
static const double listed_slot = 2;
static const double sorted_sprite = 6;
static const double visited_sprite = 5;
static const double found_sprite = 25;
static const double cache_miss = 36;
static const double indexed_sprite = 14;
/* Scattered pixels cost more than those of a full repaint, which the processor prefetches. */
static const double clipped_pixel_factor = 1.3;

static void add_sums(struct dmg_box_sums *sums, struct dmg_box_sums more, double factor) {
	sums->count += more.count * factor;
	sums->width += more.width * factor;
	sums->height += more.height * factor;
	sums->area += more.area * factor;
}

static struct dmg_rates add_rates(struct dmg_rates a, struct dmg_rates b) {
	return (struct dmg_rates){a.rect + b.rect, a.row + b.row, a.pixel + b.pixel};
}

/* Conversions between the kernels' depths are hidden by the time that memory takes. */
static struct dmg_rates surcharge(enum dmg_depth source, enum dmg_depth target, bool blends) {
	if (source == DMG_DEPTH_OTHER || target == DMG_DEPTH_OTHER) {
		return in_pixman;
	}
	if (blends && (source == DMG_DEPTH_2101010 || target == DMG_DEPTH_2101010)) {
		return in_floats;
	}
	return blends && target == DMG_DEPTH_565 ? packing : (struct dmg_rates){0};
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

/* The surcharges of some blits, summed over their count, their rows and their pixels. */
struct surcharges {
	struct dmg_rates costs;
	struct dmg_box_sums sizes;
};

static void add_surcharge(struct surcharges *sum, const struct dmg_layer_image *image,
	enum dmg_depth target, struct dmg_box_sums size) {
	const struct dmg_rates rates =
		surcharge(dmg_format_depth(image->plane.format), target, image->kind == DMG_BLIT_BLEND);
	sum->costs = add_rates(sum->costs,
		(struct dmg_rates){rates.rect, rates.row * size.height, rates.pixel * size.area});
	add_sums(&sum->sizes, size, 1);
}

static struct dmg_rates mean_surcharge(struct surcharges sum) {
	return (struct dmg_rates){share_of(sum.costs.rect, sum.sizes.count),
		share_of(sum.costs.row, sum.sizes.height), share_of(sum.costs.pixel, sum.sizes.area)};
}

static void sample_sprites(
	struct dmg_cost_model *model, const struct dmg_layer *layer, enum dmg_depth target) {
	const int32_t slots = (int32_t)layer->sprites.count;
	const size_t samples = (size_t)dmg_min(
		slots, dmg_min(dmg_max(slots / SLOTS_PER_SAMPLE, MIN_SAMPLES), MAX_SAMPLES));
	const double weight = share_of(slots, (double)samples);
	// Blits, then quads.
	struct dmg_box_sums sums[2] = {{0}}, largest[2] = {{0}};
	const bool has_surcharges = layer->non_argb_images > 0 || target != DMG_DEPTH_8888;
	struct surcharges surcharges = {0};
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
			if (has_surcharges && !is_quad) {
				add_surcharge(&surcharges, &layer->images.items[sprite->source], target, one);
			}
		}
	}
	for (size_t i = 0; i < 2; i++) {
		// One large sprite must not stand for many. A full repaint is safer thought too cheap.
		if (largest[i].area * weight > sums[i].area / 2) {
			add_sums(&sums[i], largest[i], 1 - weight);
		}
		add_sums(&model->sprites, sums[i], 1);
	}
	model->blitting = add_rates(blitted, mean_surcharge(surcharges));
	const struct dmg_rates blit = model->blitting, quad = model->sampling;
	model->drawing = (struct dmg_rates){
		blit.rect + (quad.rect - blit.rect) * share_of(sums[1].count, model->sprites.count),
		blit.row + (quad.row - blit.row) * share_of(sums[1].height, model->sprites.height),
		blit.pixel + (quad.pixel - blit.pixel) * share_of(sums[1].area, model->sprites.area),
	};
	model->sprites.area = fmin(model->sprites.area, (double)layer->sprite_area);
}

struct dmg_cost_model dmg_cost_model_of(
	const struct dmg_layer *layer, const struct dmg_sprite_target *target, pixman_box32_t bounds) {
	const enum dmg_depth depth = dmg_format_depth(target->plane.format);
	const struct dmg_plane *image = layer->background != NULL ? &layer->background_plane : NULL;
	const struct dmg_rates restoring =
		surcharge(image != NULL ? dmg_format_depth(image->format) : DMG_DEPTH_8888, depth, false);
	// The rates are for 32 bits, and the time follows the bytes.
	const double pixel = restoring.pixel +
		(image != NULL ? copied_pixel * (image->bits + target->plane.bits) / 64
					   : filled_pixel * target->plane.bits / 32);
	const double miss = cache_miss * fmin((double)layer->sprites.count / UNCACHED_SLOTS, 1);
	struct dmg_cost_model model = {
		.bounds = bounds,
		.restoring = {repainted_box + restoring.rect +
				searched_level * __builtin_popcount(layer->grid.used_levels | 1),
			scattered_row, pixel * clipped_pixel_factor},
		.erasing = add_rates(erased, restoring),
		.sampling = add_rates(sampled, surcharge(DMG_DEPTH_8888, depth, true)),
		.visit = visited_sprite + miss,
		.find = found_sprite + 1.5 * miss,
	};
	model.erasing.rect += dmg_background_is_mixed(layer, &target->plane) ? job_box : 0;
	sample_sprites(&model, layer, depth);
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
