#include "swarm.h"

#include <math.h>
#include <stdlib.h>

#include "art.h"
#include "noise.h"
#include "shapes.h"

enum {
	SINE_BITS = 10,
	SINE_STEPS = 1 << SINE_BITS,
	/* Positions go to the layer in runs that stay in the cache. */
	BATCH = 2048,
	/* Huge sprites get fewer looks, to keep their images within this many bytes. */
	IMAGE_BYTES = 64 << 20,
	/* The world repeats after this many screens, and one takes five seconds to pass. */
	WORLD_SCREENS = 8,
	SCROLL_PHASE_PER_TICK = UINT32_MAX / (5 * SWARM_STEPS_PER_SECOND * SWARM_TICKS_PER_STEP),
};

/*
 * A particle drifts in a straight line, circles about that line, and bounces off the edges. On each
 * axis, 32 bits of phase are one trip across the buffer and back.
 */
struct path {
	uint32_t start_x, start_y;
	/* Phase for each tick. Half of all starts are on the way back, which gives the sign. */
	uint16_t speed_x, speed_y;
	uint16_t start_angle;
	int16_t turn;
};

struct swarm {
	struct dmg_layer *layer;
	struct swarm_options options;
	struct swarm_motion motion;
	dmg_image_id *looks;
	uint32_t look_count;
	struct path *paths;
	dmg_sprite_id *sprites;
	uint32_t count;
	/* How far a sprite's corner can go, in buffer pixels. Negative for a sprite that is larger. */
	int32_t range_x, range_y;
	/* All the time, and the part of it in which the particles have moved. */
	uint64_t ticks, moved_ticks;
	int32_t sine[SINE_STEPS];
};

enum trait {
	START_X,
	START_Y,
	HEADING,
	SPEED,
	START_ANGLE,
	TURN,
	LOOK,
	TRAIT_COUNT
};

static uint32_t trait(const struct swarm *swarm, uint32_t particle, enum trait which) {
	return noise_bits(swarm->options.seed, (uint64_t)particle * TRAIT_COUNT + which);
}

static struct path choose_path(const struct swarm *swarm, uint32_t particle) {
	// One to two pixels a step at 1280x720.
	const double speed = 26000 + trait(swarm, particle, SPEED) % 26000;
	const double heading = (0.1 + 0.8 * trait(swarm, particle, HEADING) / UINT32_MAX) * M_PI_2;
	const uint32_t turn = trait(swarm, particle, TURN);
	const int32_t turn_rate = 300 + (int32_t)(turn / 2 % 500);
	return (struct path){
		.start_x = trait(swarm, particle, START_X),
		.start_y = trait(swarm, particle, START_Y),
		.speed_x = (uint16_t)(speed * cos(heading)),
		.speed_y = (uint16_t)(speed * sin(heading) * 1.25),
		.start_angle = (uint16_t)trait(swarm, particle, START_ANGLE),
		.turn = (int16_t)(turn % 2 ? turn_rate : -turn_rate),
	};
}

static float bounce(uint32_t phase, int32_t range) {
	const uint32_t across = phase >> 31 ? ~phase : phase;
	const int64_t pixel = ((int64_t)across * range + (1 << 30)) >> 31;
	return (float)pixel;
}

static inline void locate(
	const struct swarm *swarm, const struct path *path, uint32_t ticks, float *x, float *y) {
	const uint32_t angle =
		(((uint32_t)path->start_angle << 16) + ((uint32_t)path->turn << 8) * ticks) >>
		(32 - SINE_BITS);
	const int32_t sway_x = swarm->sine[(angle + SINE_STEPS / 4) % SINE_STEPS];
	const int32_t sway_y = swarm->sine[angle] * 3 / 2;
	*x = bounce(path->start_x + path->speed_x * ticks + (uint32_t)sway_x, swarm->range_x);
	*y = bounce(path->start_y + path->speed_y * ticks + (uint32_t)sway_y, swarm->range_y);
}

static uint32_t moving_count(const struct swarm *swarm) {
	return (uint32_t)ceil(swarm->count * swarm->options.moving_percent / 100);
}

static bool is_posed(const struct swarm *swarm) {
	return swarm->motion.turns || swarm->motion.zooms;
}

/* A sprite that leaves on the left comes back on the right, as a particle of the next screen. */
static void scroll(
	const struct swarm *swarm, const struct path *path, float *x, dmg_image_id *look) {
	const uint64_t camera = swarm->moved_ticks * SCROLL_PHASE_PER_TICK;
	const uint32_t ahead = path->start_x - (uint32_t)camera;
	// It turns round out of sight, even when turned.
	const int32_t side = swarm->options.sprite_size, hidden = side + side / 4 + 1;
	const int64_t pixel = (((int64_t)ahead * (swarm->range_x + 2 * hidden)) >> 32) - hidden;
	*x = (float)pixel;
	// Neighbours differ by a little, so that one image does not fill a column.
	const uint32_t along = (uint32_t)((camera + ahead) / WORLD_SCREENS) + (path->start_y >> 6);
	*look = swarm->looks[((uint64_t)along * swarm->look_count) >> 32];
}

static float angle_at(const struct path *path, uint32_t ticks) {
	const uint32_t phase = path->start_y * 251 + ((uint32_t)path->turn << 9) * ticks;
	return (float)(phase >> 8) * (float)(2 * M_PI / (1 << 24));
}

/* From a fifth to the whole size, and mostly small, which gives the swarm depth. */
static float scale_at(const struct swarm *swarm, const struct path *path, uint32_t ticks) {
	const uint32_t phase = path->start_x * 241 + (path->speed_x + path->speed_y) * 4U * ticks;
	const float swell = 0.5F + (float)swarm->sine[phase >> (32 - SINE_BITS)] / 0x1p26F;
	return 0.2F + 0.8F * swell * swell;
}

/* Every phase wraps at 32 bits, so the time may too. Particles that do not move keep time 0. */
static enum dmg_status place(struct swarm *swarm, uint32_t first, uint32_t end, bool moving) {
	float x[BATCH], y[BATCH], angle[BATCH], scale[BATCH];
	dmg_image_id look[BATCH];
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays),
		.x = x,
		.y = y,
		.image = swarm->options.scrolls ? look : NULL,
		.angle = swarm->motion.turns ? angle : NULL,
		.scale_x = swarm->motion.zooms ? scale : NULL,
		.scale_y = swarm->motion.zooms ? scale : NULL,
	};
	const uint32_t ticks = moving ? (uint32_t)swarm->ticks : 0;
	const uint32_t moved_ticks = moving ? (uint32_t)swarm->moved_ticks : 0;
	const float origin = (float)swarm->options.sprite_size / 2;
	enum dmg_status status = DMG_OK;
	for (; first < end && status == DMG_OK; first += BATCH) {
		const uint32_t count = end - first < BATCH ? end - first : BATCH;
		const struct path *paths = swarm->paths + first;
		for (uint32_t i = 0; i < count; i++) {
			locate(swarm, &paths[i], moved_ticks, &x[i], &y[i]);
		}
		for (uint32_t i = 0; swarm->options.scrolls && i < count; i++) {
			scroll(swarm, &paths[i], &x[i], &look[i]);
		}
		for (uint32_t i = 0; is_posed(swarm) && i < count; i++) {
			x[i] += origin;
			y[i] += origin;
			angle[i] = angle_at(&paths[i], ticks);
			scale[i] = scale_at(swarm, &paths[i], ticks);
		}
		status = dmg_layer_update(swarm->layer, swarm->sprites + first, count, &arrays);
	}
	return status;
}

static enum dmg_status place_all(struct swarm *swarm) {
	const uint32_t moving = moving_count(swarm);
	const enum dmg_status status = place(swarm, 0, moving, true);
	return status == DMG_OK ? place(swarm, moving, swarm->count, false) : status;
}

/* Makes a sprite upright and of its own size, and ready for the motion to turn or zoom it. */
static enum dmg_status reset_pose(struct swarm *swarm, uint32_t particle) {
	const float upright = 0, whole = 1;
	const float origin = is_posed(swarm) ? (float)swarm->options.sprite_size / 2 : 0;
	const enum dmg_filter filter = is_posed(swarm) ? DMG_FILTER_BILINEAR : DMG_FILTER_NEAREST;
	const struct dmg_sprite_arrays arrays = {
		.size = sizeof(arrays),
		.angle = &upright,
		.scale_x = &whole,
		.scale_y = &whole,
		.origin_x = &origin,
		.origin_y = &origin,
		.filter = &filter,
	};
	return dmg_layer_update(swarm->layer, &swarm->sprites[particle], 1, &arrays);
}

static enum dmg_status add_looks(struct swarm *swarm) {
	const int32_t side = swarm->options.sprite_size;
	const int64_t affordable = IMAGE_BYTES / ((int64_t)side * side * 4);
	const uint32_t shapes = swarm->options.images;
	const int64_t dots = affordable < ART_LOOKS ? affordable : ART_LOOKS;
	swarm->looks = calloc(shapes ? shapes : ART_LOOKS, sizeof(*swarm->looks));
	if (!swarm->looks) {
		return DMG_ERROR_NO_MEMORY;
	}
	do {
		pixman_image_t *image =
			(shapes ? shapes_draw : art_particle)(swarm->look_count, side, swarm->options.opaque);
		if (!image) {
			return DMG_ERROR_NO_MEMORY;
		}
		const enum dmg_status status =
			dmg_layer_add_image(swarm->layer, image, &swarm->looks[swarm->look_count++]);
		pixman_image_unref(image);
		if (status != DMG_OK) {
			return status;
		}
	} while (swarm->look_count < (shapes ? shapes : dots));
	return DMG_OK;
}

enum dmg_status swarm_create(
	struct dmg_layer *layer, const struct swarm_options *options, struct swarm **out) {
	struct swarm *swarm = calloc(1, sizeof(*swarm));
	if (!swarm) {
		return DMG_ERROR_NO_MEMORY;
	}
	swarm->layer = layer;
	swarm->options = *options;
	swarm->motion.moves = true;
	// The circle's radius is a 64th of the buffer's width.
	for (int i = 0; i < SINE_STEPS; i++) {
		swarm->sine[i] = (int32_t)lround(sin(2 * M_PI * i / SINE_STEPS) * (1 << 25));
	}
	const enum dmg_status status = add_looks(swarm);
	if (status != DMG_OK) {
		swarm_destroy(swarm);
		return status;
	}
	*out = swarm;
	return DMG_OK;
}

void swarm_destroy(struct swarm *swarm) {
	if (swarm) {
		free(swarm->looks);
		free(swarm->paths);
		free(swarm->sprites);
		free(swarm);
	}
}

static enum dmg_status grow(struct swarm *swarm, uint32_t count) {
	struct path *paths = realloc(swarm->paths, count * sizeof(*paths));
	if (!paths) {
		return DMG_ERROR_NO_MEMORY;
	}
	swarm->paths = paths;
	dmg_sprite_id *sprites = realloc(swarm->sprites, count * sizeof(*sprites));
	if (!sprites) {
		return DMG_ERROR_NO_MEMORY;
	}
	swarm->sprites = sprites;

	for (uint32_t i = swarm->count; i < count; i++) {
		paths[i] = choose_path(swarm, i);
		float x, y;
		locate(swarm, &paths[i], 0, &x, &y);
		// Shapes go round in turn, so that as many particles show them all.
		const uint32_t choice = swarm->options.images ? i : trait(swarm, i, LOOK);
		const dmg_image_id look = swarm->looks[choice % swarm->look_count];
		enum dmg_status status = dmg_sprite_add(swarm->layer, look, x, y, &sprites[i]);
		if (status == DMG_OK) {
			swarm->count++;
			status = is_posed(swarm) ? reset_pose(swarm, i) : DMG_OK;
		}
		if (status != DMG_OK) {
			return status;
		}
	}
	return DMG_OK;
}

enum dmg_status swarm_set_count(struct swarm *swarm, uint32_t count) {
	enum dmg_status status = count > swarm->count ? grow(swarm, count) : DMG_OK;
	while (swarm->count > count && status == DMG_OK) {
		status = dmg_sprite_remove(swarm->layer, swarm->sprites[--swarm->count]);
	}
	return status == DMG_OK ? place_all(swarm) : status;
}

enum dmg_status swarm_resize(struct swarm *swarm, int32_t width, int32_t height) {
	swarm->range_x = width - swarm->options.sprite_size;
	swarm->range_y = height - swarm->options.sprite_size;
	return place_all(swarm);
}

enum dmg_status swarm_set_motion(struct swarm *swarm, struct swarm_motion motion) {
	const bool same_pose =
		motion.turns == swarm->motion.turns && motion.zooms == swarm->motion.zooms;
	swarm->motion = motion;
	if (same_pose) {
		return DMG_OK;
	}
	enum dmg_status status = DMG_OK;
	for (uint32_t i = 0; i < swarm->count && status == DMG_OK; i++) {
		status = reset_pose(swarm, i);
	}
	return status == DMG_OK ? place_all(swarm) : status;
}

enum dmg_status swarm_set_time(struct swarm *swarm, uint64_t ticks) {
	if (ticks == swarm->ticks) {
		return DMG_OK;
	}
	swarm->moved_ticks += swarm->motion.moves ? ticks - swarm->ticks : 0;
	swarm->ticks = ticks;
	return swarm->options.scrolls ? place_all(swarm) : place(swarm, 0, moving_count(swarm), true);
}

uint32_t swarm_count(const struct swarm *swarm) {
	return swarm->count;
}

bool swarm_is_moving(const struct swarm *swarm) {
	const bool scrolling = swarm->options.scrolls && swarm->motion.moves && swarm->count > 0;
	return scrolling || (moving_count(swarm) > 0 && (swarm->motion.moves || is_posed(swarm)));
}
