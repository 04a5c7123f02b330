/*
 * Searches for layers that are slow or large. A few bytes describe thousands of sprites or changes,
 * which are made to two layers. One is painted with DMG_PAINT_AUTO and the other in full, and the
 * first is held to the bounds below in every frame.
 */
#include <math.h>
#include <stdlib.h>

#include "slow.h"

enum {
	/* A frame, with its changes, in tenths of the steps of the same frame painted in full. */
	FRAME_TENTHS = 25,
	FRAME_SLACK = 20000,
	/* The changes alone may take a full repaint's steps, and these for each call or sprite. */
	CHANGE_STEPS = 1000,
	/* And these for each pixel of an image that is damaged, in that frame or a later one. */
	IMAGE_PIXEL_STEPS = 3,
	IMAGE_VISITS = 1024,
	PIXELS_PER_VISIT = 512,
	/* The heap, for the most sprites and images since the last quiet spell. */
	BYTES_PER_SPRITE = 1200,
	BYTES_PER_IMAGE = 600,
	BYTES_PER_PIXEL = 2,
	HEAP_SLACK = 1 << 20,
	/* After a quiet spell, arrays may still be this many times larger than what is left needs. */
	QUIET_FACTOR = 4,
	QUIET_FRAMES = 600,
};

/* These keep one input to a fraction of a second. */
enum {
	MAX_SPRITES = 1 << 17,
	MAX_IMAGES = 1 << 15,
	MAX_GROUPS = 6,
	MAX_BUFFERS = 6,
	MAX_SIDE = 2048,
	MAX_GROUP_PIXELS = 1 << 22,
	MAX_STEPS = 8000000,
};

enum {
	AUTO,
	FULL
};

/* Sprites that were added together. They share pixels, as one image or as one each. */
struct group {
	pixman_image_t *pixels;
	int32_t width, height;
	int32_t first, count;
	int32_t first_image, images;
};

/* Positions inside an area: at random, in rows or along its diagonal. */
struct pattern {
	int32_t kind, x, y, width, height, pitch;
};

/* What the next bytes of the input say to do. Each kind reads the members that it needs. */
struct change {
	struct group *group;
	struct pattern pattern;
	int32_t count, stride, variant;
	int32_t width, height;
	float dx, dy;
	uint64_t seed;
};

static struct side {
	struct dmg_tracker *tracker;
	struct dmg_layer *layer;
	dmg_sprite_id sprites[MAX_SPRITES], bystander;
	dmg_image_id images[MAX_IMAGES];
	float x[MAX_SPRITES], y[MAX_SPRITES];
	int64_t steps;
} sides[2];

static struct {
	struct random random;
	int32_t width, height, buffers, frames;
	pixman_image_t *target;
	struct group groups[MAX_GROUPS];
	int32_t group_count, sprite_slots, image_slots;
	int64_t sprites, most_sprites, images, most_images, converted_bytes, heap;
	int64_t changes, image_credit, last_step;
	/* Steps to convert images for poses, which the full side may have spent in an earlier frame. */
	int64_t unconverted;
	/* Whether the z-order has changed since the first layer was last painted whole. */
	bool owes_sort;
} run;

static int32_t choose(int32_t count) {
	return random_between(&run.random, 0, count - 1);
}

/* From 1 to `most`, evenly on a logarithmic scale, from one byte. */
static int32_t choose_up_to(int32_t most) {
	return (int32_t)lround(pow(most, choose(256) / 255.0));
}

static int32_t below(struct random *random, int32_t count) {
	return (int32_t)(random_next(random) % (uint32_t)count);
}

static int32_t least(int64_t a, int64_t b) {
	return (int32_t)(a < b ? a : b);
}

static struct pattern choose_pattern(void) {
	struct pattern pattern = {.kind = choose(6), .width = run.width, .height = run.height};
	pattern.pitch = choose_up_to(64);
	if (pattern.kind >= 3) {
		pattern.x = choose(16) * run.width / 14;
		pattern.y = choose(16) * run.height / 14;
		pattern.width = choose_up_to(8 * run.width);
		pattern.height = choose_up_to(8 * run.height);
	}
	return pattern;
}

static void place(const struct pattern *pattern, struct random *random, int32_t i, int32_t at[2]) {
	const int64_t along = (int64_t)i * pattern->pitch;
	const int64_t row = pattern->kind % 3 == 1 ? along / pattern->width * pattern->pitch : along;
	const bool is_random = pattern->kind % 3 == 0;
	at[0] = pattern->x +
		(is_random ? below(random, pattern->width) : (int32_t)(along % pattern->width));
	at[1] = pattern->y +
		(is_random ? below(random, pattern->height) : (int32_t)(row % pattern->height));
}

static void check_heap(int64_t bytes) {
	slow_require(SLOW_HEAP_BYTES, bytes,
		HEAP_SLACK + BYTES_PER_SPRITE * run.most_sprites + BYTES_PER_IMAGE * run.most_images +
			(int64_t)BYTES_PER_PIXEL * run.width * run.height + run.converted_bytes);
}

typedef void (*action)(struct side *side, const struct change *change);

/* Does it to both layers, and returns the steps that it took for the first. */
static int64_t apply(action act, const struct change *change) {
	int64_t before = meter_steps();
	act(&sides[FULL], change);
	sides[FULL].steps += meter_steps() - before;
	before = meter_steps();
	heap_watch(HEAP_UNLIMITED);
	act(&sides[AUTO], change);
	const struct heap_stats use = heap_stop();
	const int64_t steps = meter_steps() - before;
	sides[AUTO].steps += steps;
	check_heap(run.heap + use.peak);
	run.heap += use.growth;
	return steps;
}

static int64_t steps_to_scan(int32_t width, int32_t height) {
	return (int64_t)IMAGE_PIXEL_STEPS * (width + 2) * height;
}

static int64_t steps_to_convert(const struct group *group, int32_t width, int32_t height) {
	return pixman_image_get_format(group->pixels) != PIXMAN_a8r8g8b8 ? (int64_t)width * height : 0;
}

static void add_sprites(struct side *side, const struct change *change) {
	const struct group *group = change->group;
	struct random random = {change->seed};
	dmg_image_id *images = side->images + group->first_image;
	for (int32_t i = 0; i < group->images; i++) {
		require_ok(dmg_layer_add_image(side->layer, group->pixels, &images[i]));
	}
	for (int32_t i = 0, slot = group->first; i < group->count; i++, slot++) {
		int32_t at[2];
		place(&change->pattern, &random, i, at);
		side->x[slot] = (float)at[0];
		side->y[slot] = (float)at[1];
		require_ok(dmg_sprite_add(side->layer, images[i % group->images], side->x[slot],
			side->y[slot], &side->sprites[slot]));
	}
}

static pixman_image_t *create_image(
	pixman_format_code_t format, int32_t width, int32_t height, int32_t look) {
	static const uint8_t bytes[] = {0x40, 0xff, 0xff};
	pixman_image_t *image = pixman_image_create_bits(format, width, height, NULL, 0);
	uint8_t *data = (uint8_t *)pixman_image_get_data(image);
	memset(data, bytes[look], (size_t)pixman_image_get_stride(image) * (size_t)height);
	data[0] = look == 1 ? 0 : data[0];
	return image;
}

static pixman_format_code_t choose_format(void) {
	static const pixman_format_code_t rare[] = {PIXMAN_x8r8g8b8, PIXMAN_a8b8g8r8, PIXMAN_r5g6b5};
	const int32_t choice = choose(16);
	return choice < LENGTH(rare) * 4 + 1 ? PIXMAN_a8r8g8b8 : rare[choice - LENGTH(rare) * 4 - 1];
}

static void add_group(void) {
	if (run.group_count == MAX_GROUPS || run.sprite_slots == MAX_SPRITES ||
		run.image_slots == MAX_IMAGES) {
		return;
	}
	struct group *group = &run.groups[run.group_count++];
	*group = (struct group){.first = run.sprite_slots, .first_image = run.image_slots};
	group->width = choose_up_to(MAX_SIDE);
	group->height = choose_up_to(MAX_SIDE);
	const int32_t area = group->width * group->height;
	group->count = least(
		choose_up_to(MAX_SPRITES), least(MAX_SPRITES - run.sprite_slots, MAX_GROUP_PIXELS / area));
	group->images = choose(4) == 3 ? least(group->count, MAX_IMAGES - run.image_slots) : 1;
	const pixman_format_code_t format = choose_format();
	group->pixels = create_image(format, group->width, group->height, choose(3));
	run.sprite_slots += group->count;
	run.image_slots += group->images;
	run.sprites += group->count;
	run.images += group->images;
	run.most_sprites = run.sprites > run.most_sprites ? run.sprites : run.most_sprites;
	run.most_images = run.images > run.most_images ? run.images : run.most_images;
	// A posed image of another format gets a copy, which pixman holds in a large struct.
	run.converted_bytes +=
		format != PIXMAN_a8r8g8b8 ? (4 * (int64_t)area + 400) * group->images : 0;
	run.unconverted += steps_to_convert(group, group->width, group->height) * group->images;
	run.changes += group->count + group->images;
	run.image_credit += steps_to_scan(group->width, group->height) * group->images;
	run.owes_sort = true;
	apply(add_sprites,
		&(struct change){
			.group = group, .pattern = choose_pattern(), .seed = (uint64_t)run.group_count});
}

enum variant {
	NUDGE,
	JUMP,
	NUDGE_SINGLY,
	RESTACK,
	HIDE,
	ROTATE,
	FADE,
	VARIANTS
};

static void change_sprites(struct side *side, const struct change *change) {
	static dmg_sprite_id ids[MAX_SPRITES];
	static float xs[MAX_SPRITES], ys[MAX_SPRITES], angles[MAX_SPRITES], scales[MAX_SPRITES];
	static int32_t zs[MAX_SPRITES];
	static bool visible[MAX_SPRITES];
	static uint8_t opacities[MAX_SPRITES];
	struct random random = {change->seed};
	for (int32_t i = 0; i < change->count; i++) {
		const int32_t slot = change->group->first + i * change->stride;
		int32_t at[2];
		place(&change->pattern, &random, i, at);
		if (change->variant <= NUDGE_SINGLY) {
			side->x[slot] = change->variant == JUMP ? (float)at[0] : side->x[slot] + change->dx;
			side->y[slot] = change->variant == JUMP ? (float)at[1] : side->y[slot] + change->dy;
		}
		ids[i] = side->sprites[slot];
		xs[i] = side->x[slot];
		ys[i] = side->y[slot];
		zs[i] = (int32_t)random_next(&random) >> (int32_t)(change->seed % 32);
		visible[i] = change->dx > 0;
		angles[i] = change->dx * (float)(1 + i % change->pattern.pitch) / 8;
		scales[i] = change->dy / 8;
		opacities[i] = (uint8_t)change->seed;
	}
	const struct dmg_sprite_arrays arrays[VARIANTS] = {
		[NUDGE] = {.size = sizeof(*arrays), .x = xs, .y = ys},
		[JUMP] = {.size = sizeof(*arrays), .x = xs, .y = ys},
		[RESTACK] = {.size = sizeof(*arrays), .z = zs},
		[HIDE] = {.size = sizeof(*arrays), .visible = visible},
		[ROTATE] = {.size = sizeof(*arrays), .angle = angles, .scale_x = scales},
		[FADE] = {.size = sizeof(*arrays), .opacity = opacities},
	};
	if (change->variant != NUDGE_SINGLY) {
		require_ok(
			dmg_layer_update(side->layer, ids, (size_t)change->count, &arrays[change->variant]));
	}
	for (int32_t i = 0; change->variant == NUDGE_SINGLY && i < change->count; i++) {
		require_ok(dmg_sprite_move(side->layer, ids[i], xs[i], ys[i]));
	}
}

/* Removes the first `count` sprites of a group, and the images that only they had. */
static void remove_sprites(struct side *side, const struct change *change) {
	const struct group *group = change->group;
	for (int32_t i = 0; i < change->count; i++) {
		require_ok(dmg_sprite_remove(side->layer, side->sprites[group->first + i]));
		if (group->images == group->count) {
			require_ok(dmg_layer_remove_image(side->layer, side->images[group->first_image + i]));
		}
	}
}

static void damage_images(struct side *side, const struct change *change) {
	const struct group *group = change->group;
	struct random random = {change->seed};
	for (int32_t i = 0; i < change->count; i++) {
		const int32_t x = below(&random, group->width), y = below(&random, group->height);
		require_ok(dmg_layer_damage_image(side->layer,
			side->images[group->first_image + i % group->images],
			&RECT(x, y, change->width, change->height)));
	}
}

static void damage_boxes(struct side *side, const struct change *change) {
	struct random random = {change->seed};
	for (int32_t i = 0; i < change->count; i++) {
		int32_t at[2];
		place(&change->pattern, &random, i, at);
		dmg_layer_damage_background(
			side->layer, &RECT(at[0], at[1], change->width, change->height));
	}
}

/* The full side repeats a sort that the other has put off. */
static void paint(struct side *side, const struct change *change) {
	static const char buffers[MAX_BUFFERS];
	(void)change;
	if (side == &sides[FULL] && run.owes_sort) {
		require_ok(dmg_sprite_set_z(side->layer, side->bystander, 1 + run.frames % 2));
	}
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(side->tracker, &buffers[run.frames % run.buffers], &frame));
	require_ok(dmg_layer_paint_frame(
		side->layer, run.target, frame, side == &sides[AUTO] ? DMG_PAINT_AUTO : DMG_PAINT_FULL));
	require_ok(dmg_frame_commit(frame));
}

static void end_frame(void) {
	const int64_t changing = sides[AUTO].steps, full_before = sides[FULL].steps;
	apply(paint, NULL);
	const int64_t bound = sides[FULL].steps * FRAME_TENTHS / 10 + FRAME_SLACK;
	const int64_t converting = sides[AUTO].steps > bound
		? least(sides[AUTO].steps - sides[FULL].steps, run.unconverted)
		: 0;
	run.unconverted -= converting;
	slow_require(SLOW_FRAME_STEPS, sides[AUTO].steps - converting, bound);
	const int64_t allowed =
		sides[FULL].steps - full_before + CHANGE_STEPS * run.changes + FRAME_SLACK;
	slow_require(SLOW_QUERY_STEPS, changing, allowed + run.image_credit);
	run.image_credit -= changing > allowed ? changing - allowed : 0;
	run.owes_sort &= dmg_layer_stats(sides[AUTO].layer)->mode == DMG_PAINT_DAMAGE;
	sides[AUTO].steps = sides[FULL].steps = run.changes = 0;
	run.frames++;
}

static void stay_quiet(struct side *side, const struct change *change) {
	for (int32_t i = 0; i < QUIET_FRAMES; i++) {
		if (side == &sides[AUTO]) {
			paint(side, change);
			run.frames++;
		} else {
			require_ok(dmg_layer_paint(side->layer, run.target, NO_BOXES));
		}
	}
}

static void give_memory_back(void) {
	end_frame();
	apply(stay_quiet, NULL);
	sides[AUTO].steps = sides[FULL].steps = 0;
	run.most_sprites = least(run.most_sprites, QUIET_FACTOR * run.sprites);
	run.most_images = least(run.most_images, QUIET_FACTOR * run.images);
	run.owes_sort = true;
	check_heap(run.heap);
}

static void remove_most(struct group *group) {
	const int32_t count = group->count - choose_up_to(group->count);
	apply(remove_sprites, &(struct change){.group = group, .count = count});
	if (group->images == group->count) {
		group->first_image += count;
		group->images -= count;
		run.images -= count;
	}
	group->first += count;
	group->count -= count;
	run.sprites -= count;
	run.changes += 2 * (int64_t)count;
}

/* Chooses a change, and makes it in each of several frames or once in the current one. */
static void animate(struct group *group, int32_t kind) {
	struct change change = {.group = group, .pattern = choose_pattern(), .variant = kind};
	const action act = kind < VARIANTS ? change_sprites
		: kind == VARIANTS			   ? damage_images
									   : damage_boxes;
	if (act == change_sprites) {
		change.count = choose_up_to(group->count);
		change.stride = choose(2) == 0 ? group->count / change.count : 1;
		change.dx = (float)(choose(33) - 16);
		change.dy = (float)(choose(33) - 16);
	} else {
		change.width = choose_up_to(act == damage_images ? group->width : run.width);
		change.height = choose_up_to(act == damage_images ? group->height : run.height);
		change.count =
			least(choose_up_to(MAX_IMAGES), MAX_GROUP_PIXELS / (change.width * change.height));
	}
	change.seed = (uint64_t)choose(256);
	const int32_t frames = choose(8);
	for (int32_t i = 0; i == 0 || (i < frames && meter_steps() < run.last_step);
		 i++, change.seed++) {
		// The first pose of a layer gives one to every sprite.
		run.changes += change.count + (kind == ROTATE || kind == FADE ? run.sprite_slots / 8 : 0);
		if (act == damage_images) {
			run.image_credit += steps_to_scan(change.width, change.height) * change.count;
			run.unconverted += steps_to_convert(group, change.width, change.height) * change.count;
			// The sprites that show them count as changed, up to a limit however many calls there
			// are.
			const int64_t limit =
				group->count + IMAGE_VISITS + run.width * run.height / PIXELS_PER_VISIT;
			run.changes += least(limit, (int64_t)change.count * group->count / group->images);
		}
		run.owes_sort |= kind == RESTACK;
		apply(act, &change);
		if (frames > 0) {
			end_frame();
		}
	}
}

static void open_side(struct side *side, const struct change *change) {
	require_ok(dmg_tracker_create(run.width, run.height, NULL, &side->tracker));
	require_ok(dmg_layer_create(dmg_tracker_damage(side->tracker), &side->layer));
	require_ok(dmg_layer_set_background(side->layer, (pixman_color_t){0}, change->group->pixels));
	dmg_image_id image = 0;
	static uint32_t pixel;
	pixman_image_t *dot = pixman_image_create_bits(PIXMAN_a8r8g8b8, 1, 1, &pixel, 4);
	require_ok(dmg_layer_add_image(side->layer, dot, &image));
	require_ok(dmg_sprite_add(side->layer, image, -9, -9, &side->bystander));
	pixman_image_unref(dot);
}

void fuzz_run(const uint8_t *data, size_t size) {
	static const int32_t sizes[][2] = {{160, 120}, {320, 200}, {320, 200}, {640, 480}, {1920, 1080},
		{64, 64}, {2048, 32}, {32, 2048}};
	(void)data;
	(void)size;
	memset(&run, 0, sizeof(run));
	const int32_t *screen = sizes[choose(LENGTH(sizes))];
	run.width = screen[0];
	run.height = screen[1];
	run.buffers = 1 + choose(MAX_BUFFERS);
	// Pixels do not affect the steps, so all buffers of both layers are this one.
	run.target = pixman_image_create_bits(choose_format(), run.width, run.height, NULL, 0);
	struct group background = {0};
	if (choose(2) == 1) {
		background.pixels =
			pixman_image_create_bits(choose_format(), run.width, run.height, NULL, 0);
	}
	apply(open_side, &(struct change){.group = &background});
	add_group();
	for (int32_t i = 0; i < run.buffers; i++) {
		end_frame();
	}
	run.last_step = meter_steps() + MAX_STEPS;
	while (fuzz_has_input() && meter_steps() < run.last_step) {
		const int32_t kind = choose(VARIANTS + 6);
		struct group *group = &run.groups[choose(run.group_count)];
		if (kind < VARIANTS + 2) {
			animate(group, kind);
		} else if (kind == VARIANTS + 2) {
			add_group();
		} else if (kind == VARIANTS + 3) {
			remove_most(group);
		} else {
			(kind == VARIANTS + 4 ? end_frame : give_memory_back)();
		}
	}
	end_frame();
	for (int i = 0; i < LENGTH(sides); i++) {
		dmg_layer_destroy(sides[i].layer);
		dmg_tracker_destroy(sides[i].tracker);
	}
	for (int32_t i = 0; i < run.group_count; i++) {
		pixman_image_unref(run.groups[i].pixels);
	}
	if (background.pixels != NULL) {
		pixman_image_unref(background.pixels);
	}
	pixman_image_unref(run.target);
}
