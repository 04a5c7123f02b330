/* Computes each particle's position, angle and scale, and passes them to the layer in batches. */
#include "particles.h"

#include <math.h>
#include <stdlib.h>

#include "drift.h"
#include "fireworks.h"
#include "image_set.h"
#include "images.h"
#include "shapes.h"

enum {
	/* Sprites are updated in batches that fit the CPU cache. */
	BATCH = 2048,
	/* The world repeats after this many screens, and one takes five seconds to pass. */
	WORLD_SCREENS = 8,
	SCROLL_PHASE_PER_TICK = UINT32_MAX / (5 * STEPS_PER_SECOND * TICKS_PER_STEP),
};

struct particle_system {
	struct dmg_layer *layer;
	struct particle_options options;
	struct particle_motion motion;
	/* The dots or shapes, and the sparks that replace dots, which are made when first shown. */
	struct image_set images, sparks;
	/* Sparks have an image for each brightness, which blits faster. Shapes and huge dots do not. */
	bool fades_by_opacity;
	struct drift drift;
	struct path *paths;
	dmg_sprite_id *sprites;
	uint32_t count;
	/* Total time, and the part of it during which movement was enabled. */
	uint64_t ticks, moved_ticks;
};

const char *const motion_names[] = {"drift", "fireworks", NULL};

static uint32_t moving_count(const struct particle_system *particles) {
	return (uint32_t)ceil(particles->count * particles->options.moving_percent / 100);
}

static bool is_transformed(const struct particle_system *particles) {
	return particles->motion.rotates || particles->motion.zooms;
}

/* Shapes are assigned round-robin, so that N particles show all N shapes. */
static dmg_image_id own_image(const struct particle_system *particles, uint32_t particle) {
	const uint32_t choice =
		particles->options.images ? particle : drift_variant(&particles->drift, particle);
	return particles->images.ids[choice % particles->images.count];
}

/* Sprites wrap around off screen, with enough margin for a rotated one. */
static int32_t scroll_margin(const struct particle_system *particles) {
	return particles->options.sprite_size + particles->options.sprite_size / 4 + 1;
}

/* Returns the phase that scroll() puts at `x` before the camera has moved. */
static uint32_t scroll_phase(const struct particle_system *particles, float x) {
	const int32_t hidden = scroll_margin(particles);
	const int32_t width = particles->drift.range_x + 2 * hidden;
	return (uint32_t)(int64_t)(0x1p32 * ((double)x + hidden) / width);
}

/* A sprite that leaves on the left comes back on the right, as a particle of the next screen. */
static void scroll(const struct particle_system *particles, const struct path *path, uint32_t phase,
	float *x, dmg_image_id *image_id) {
	const uint64_t camera = particles->moved_ticks * SCROLL_PHASE_PER_TICK;
	const uint32_t ahead = phase - (uint32_t)camera;
	const int32_t hidden = scroll_margin(particles);
	const int64_t pixel =
		(((int64_t)ahead * (particles->drift.range_x + 2 * hidden)) >> 32) - hidden;
	*x = (float)pixel;
	// Add jitter, so that one image does not fill a whole column.
	const uint32_t along = (uint32_t)((camera + ahead) / WORLD_SCREENS) + (path->start_y >> 6);
	*image_id = particles->images.ids[((uint64_t)along * particles->images.count) >> 32];
}

static float angle_at(const struct path *path, uint32_t ticks) {
	const uint32_t phase = path->start_y * 251 + ((uint32_t)path->angular_speed << 9) * ticks;
	return (float)(phase >> 8) * (float)(2 * M_PI / (1 << 24));
}

/* From 0.2 to 1, and mostly small, which gives an impression of depth. */
static float scale_at(
	const struct particle_system *particles, const struct path *path, uint32_t ticks) {
	const uint32_t phase = path->start_x * 241 + (path->speed_x + path->speed_y) * 4U * ticks;
	const float wave = 0.5F + (float)particles->drift.sine[phase >> (32 - SINE_BITS)] / 0x1p26F;
	return 0.2F + 0.8F * wave * wave;
}

/* New values for consecutive sprites. */
struct batch {
	uint32_t first, count;
	float x[BATCH], y[BATCH], angle[BATCH], scale[BATCH];
	dmg_image_id image[BATCH];
	uint8_t opacity[BATCH];
	bool visible[BATCH];
};

static void place_drifting(
	const struct particle_system *particles, uint32_t ticks, struct batch *batch) {
	const struct path *paths = particles->paths + batch->first;
	const uint32_t count = batch->count;
	drift_compute(&particles->drift, ticks, paths, count, batch->x, batch->y);
	for (uint32_t i = 0; particles->options.scrolls && i < count; i++) {
		scroll(particles, &paths[i], paths[i].start_x, &batch->x[i], &batch->image[i]);
	}
}

static void place_sparks(
	const struct particle_system *particles, uint32_t ticks, struct batch *batch) {
	const int32_t side = particles->options.sprite_size;
	const struct fireworks fireworks = {particles->options.seed, particles->count,
		particles->drift.range_x + side, particles->drift.range_y + side};
	struct spark sparks[BATCH];
	fireworks_compute(&fireworks, ticks, batch->first, batch->count, sparks);
	for (uint32_t i = 0; i < batch->count; i++) {
		const uint32_t particle = batch->first + i;
		batch->x[i] = sparks[i].x - (float)side / 2;
		batch->y[i] = sparks[i].y - (float)side / 2;
		batch->opacity[i] = sparks[i].brightness;
		const uint32_t level = (uint32_t)sparks[i].brightness * SPARK_LEVELS / (UINT8_MAX + 1);
		batch->visible[i] = level > 0;
		batch->image[i] = particles->fades_by_opacity
			? own_image(particles, particle)
			: particles->sparks.ids[sparks[i].hue * SPARK_LEVELS + level];
		if (particles->options.scrolls) {
			scroll(particles, &particles->paths[particle], scroll_phase(particles, batch->x[i]),
				&batch->x[i], &batch->image[i]);
		}
	}
}

/* Every phase wraps at 32 bits, so the time may too. Particles that do not move keep time 0. */
static enum dmg_status update_sprites(
	struct particle_system *particles, uint32_t first, uint32_t end, bool moving) {
	struct batch batch;
	const bool fireworks = particles->motion.kind == MOTION_FIREWORKS;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays),
		.x = batch.x,
		.y = batch.y,
		.image = fireworks || particles->options.scrolls ? batch.image : NULL,
		.visible = fireworks ? batch.visible : NULL,
		.opacity = fireworks && particles->fades_by_opacity ? batch.opacity : NULL,
		.angle = particles->motion.rotates ? batch.angle : NULL,
		.scale_x = particles->motion.zooms ? batch.scale : NULL,
		.scale_y = particles->motion.zooms ? batch.scale : NULL,
	};
	const uint32_t ticks = moving ? (uint32_t)particles->ticks : 0;
	const uint32_t moved_ticks = moving ? (uint32_t)particles->moved_ticks : 0;
	const float origin = (float)particles->options.sprite_size / 2;
	enum dmg_status status = DMG_OK;
	for (; first < end && status == DMG_OK; first += BATCH) {
		batch.first = first;
		batch.count = end - first < BATCH ? end - first : BATCH;
		(fireworks ? place_sparks : place_drifting)(particles, moved_ticks, &batch);
		const struct path *paths = particles->paths + first;
		for (uint32_t i = 0; is_transformed(particles) && i < batch.count; i++) {
			batch.x[i] += origin;
			batch.y[i] += origin;
			batch.angle[i] = angle_at(&paths[i], ticks);
			batch.scale[i] = scale_at(particles, &paths[i], ticks);
		}
		status =
			dmg_layer_update(particles->layer, particles->sprites + first, batch.count, &arrays);
	}
	return status;
}

static enum dmg_status update_all_sprites(struct particle_system *particles) {
	const uint32_t moving = moving_count(particles);
	const enum dmg_status status = update_sprites(particles, 0, moving, true);
	return status == DMG_OK ? update_sprites(particles, moving, particles->count, false) : status;
}

/* Undoes what fireworks did to a sprite. */
static enum dmg_status reset_image(struct particle_system *particles, uint32_t particle) {
	const dmg_image_id image = own_image(particles, particle);
	const bool visible = true;
	const uint8_t opacity = UINT8_MAX;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays),
		.image = &image,
		.visible = &visible,
		.opacity = particles->fades_by_opacity ? &opacity : NULL,
	};
	return dmg_layer_update(particles->layer, &particles->sprites[particle], 1, &arrays);
}

/* Resets a sprite's angle and scale, and sets its origin and filter for the current motion. */
static enum dmg_status reset_transform(struct particle_system *particles, uint32_t particle) {
	const float no_rotation = 0, unit_scale = 1;
	const float origin = is_transformed(particles) ? (float)particles->options.sprite_size / 2 : 0;
	const enum dmg_filter filter =
		is_transformed(particles) ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays),
		.angle = &no_rotation,
		.scale_x = &unit_scale,
		.scale_y = &unit_scale,
		.origin_x = &origin,
		.origin_y = &origin,
		.filter = &filter,
	};
	return dmg_layer_update(particles->layer, &particles->sprites[particle], 1, &arrays);
}

enum dmg_status particles_create(
	struct dmg_layer *layer, const struct particle_options *options, struct particle_system **out) {
	struct particle_system *particles = calloc(1, sizeof(*particles));
	if (!particles) {
		return DMG_ERROR_NO_MEMORY;
	}
	particles->layer = layer;
	particles->options = *options;
	particles->motion.moves = true;
	drift_init(&particles->drift, options->seed);
	const uint32_t shapes = options->images, max_images = image_set_max_count(options->sprite_size);
	const uint32_t dots = max_images < DOT_VARIANTS ? max_images : DOT_VARIANTS;
	particles->fades_by_opacity = shapes || max_images < SPARK_VARIANTS;
	const enum dmg_status status =
		image_set_fill(&particles->images, layer, shapes ? shapes_draw : images_create_dot,
			shapes ? shapes : dots, options->sprite_size, options->opaque);
	if (status != DMG_OK) {
		particles_destroy(particles);
		return status;
	}
	*out = particles;
	return DMG_OK;
}

void particles_destroy(struct particle_system *particles) {
	if (particles) {
		image_set_finish(&particles->images);
		image_set_finish(&particles->sparks);
		free(particles->paths);
		free(particles->sprites);
		free(particles);
	}
}

static enum dmg_status grow(struct particle_system *particles, uint32_t count) {
	struct path *paths = realloc(particles->paths, count * sizeof(*paths));
	if (!paths) {
		return DMG_ERROR_NO_MEMORY;
	}
	particles->paths = paths;
	dmg_sprite_id *sprites = realloc(particles->sprites, count * sizeof(*sprites));
	if (!sprites) {
		return DMG_ERROR_NO_MEMORY;
	}
	particles->sprites = sprites;

	for (uint32_t i = particles->count; i < count; i++) {
		paths[i] = drift_path(&particles->drift, i);
		float x, y;
		drift_compute(&particles->drift, 0, &paths[i], 1, &x, &y);
		enum dmg_status status =
			dmg_sprite_add(particles->layer, own_image(particles, i), x, y, &sprites[i]);
		if (status == DMG_OK) {
			particles->count++;
			status = is_transformed(particles) ? reset_transform(particles, i) : DMG_OK;
		}
		if (status != DMG_OK) {
			return status;
		}
	}
	return DMG_OK;
}

enum dmg_status particles_set_count(struct particle_system *particles, uint32_t count) {
	enum dmg_status status = count > particles->count ? grow(particles, count) : DMG_OK;
	while (particles->count > count && status == DMG_OK) {
		status = dmg_sprite_remove(particles->layer, particles->sprites[--particles->count]);
	}
	return status == DMG_OK ? update_all_sprites(particles) : status;
}

enum dmg_status particles_resize(struct particle_system *particles, int32_t width, int32_t height) {
	particles->drift.range_x = width - particles->options.sprite_size;
	particles->drift.range_y = height - particles->options.sprite_size;
	return update_all_sprites(particles);
}

enum dmg_status particles_set_motion(
	struct particle_system *particles, struct particle_motion motion) {
	const bool same_kind = motion.kind == particles->motion.kind;
	const bool same_transform =
		motion.rotates == particles->motion.rotates && motion.zooms == particles->motion.zooms;
	particles->motion = motion;
	if (same_kind && same_transform) {
		return DMG_OK;
	}
	enum dmg_status status = DMG_OK;
	if (motion.kind == MOTION_FIREWORKS && !particles->fades_by_opacity && !particles->sparks.ids) {
		status = image_set_fill(&particles->sparks, particles->layer, images_create_spark,
			SPARK_VARIANTS, particles->options.sprite_size, particles->options.opaque);
	}
	for (uint32_t i = 0; !same_kind && i < particles->count && status == DMG_OK; i++) {
		status = reset_image(particles, i);
	}
	for (uint32_t i = 0; !same_transform && i < particles->count && status == DMG_OK; i++) {
		status = reset_transform(particles, i);
	}
	return status == DMG_OK ? update_all_sprites(particles) : status;
}

enum dmg_status particles_set_time(struct particle_system *particles, uint64_t ticks) {
	if (ticks == particles->ticks) {
		return DMG_OK;
	}
	particles->moved_ticks += particles->motion.moves ? ticks - particles->ticks : 0;
	particles->ticks = ticks;
	return particles->options.scrolls ? update_all_sprites(particles)
									  : update_sprites(particles, 0, moving_count(particles), true);
}

uint32_t particles_count(const struct particle_system *particles) {
	return particles->count;
}

bool particles_are_moving(const struct particle_system *particles) {
	const bool scrolling =
		particles->options.scrolls && particles->motion.moves && particles->count > 0;
	return scrolling ||
		(moving_count(particles) > 0 && (particles->motion.moves || is_transformed(particles)));
}
