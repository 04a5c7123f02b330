/* The model of posed sprites, and random changes to it. */
#include "pose_model.h"

#include <float.h>

struct pose_model model;

enum property {
	IMAGE,
	X,
	Y,
	Z,
	VISIBLE,
	ANGLE,
	SCALE_X,
	SCALE_Y,
	ORIGIN_X,
	ORIGIN_Y,
	OPACITY,
	TINT,
	SOURCE,
	FILTER,
	PROPERTY_COUNT,
};

/* Sets of properties. */
enum {
	POSITION = 1 << X | 1 << Y,
	UNPOSED = (1 << ANGLE) - 1,
	EVERYTHING = (1 << PROPERTY_COUNT) - 1,
};

pixman_image_t *model_paint(struct dmg_layer *layer) {
	pixman_image_t *picture = fixture_create_buffer();
	require_ok(dmg_layer_paint(layer, picture, BOXES(BOX(0, 0, fixture.width, fixture.height))));
	return picture;
}

static pixman_image_t *paint_rebuilt(void) {
	const enum dmg_kernels kernels = dmg_kernels_current();
	require_ok(dmg_kernels_select(DMG_KERNELS_C));
	struct dmg_accumulator *damage = NULL;
	struct dmg_layer *layer = model_rebuild(&damage);
	pixman_image_t *picture = model_paint(layer);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
	require_ok(dmg_kernels_select(kernels));
	// Tests that care about the amount of damage check it themselves.
	bitmap_set_box(fixture.changed, EVERYWHERE, true);
	return picture;
}

void model_open(void) {
	memset(&model, 0, sizeof(model));
	model.images = fixture.image_count;
	fixture.paint_expected = paint_rebuilt;
}

int model_add_flat_image(int32_t width, int32_t height, uint32_t pixel) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	pixman_fill(pixman_image_get_data(image), width, 32, 0, 0, width, height, pixel);
	return fixture_add_image(image);
}

struct posed_sprite default_sprite(int image, float x, float y) {
	return (struct posed_sprite){.image = image,
		.x = x,
		.y = y,
		.scale_x = 1,
		.scale_y = 1,
		.opacity = 255,
		.tint = 0xffffff,
		.source = EVERYWHERE};
}

/* Often a multiple of `step`, so that exact cases and ties are common. */
static float random_value(float low, float high, float step) {
	const float extremes[] = {0, FLT_TRUE_MIN, FLT_MIN, 1e-20F, 1e-4F, 0.004F, 300, 32768, 1e6F,
		8388608, 3e9F, 1e20F, FLT_MAX};
	if (model.is_extreme && one_in(5)) {
		const float size = extremes[pick(LENGTH(extremes))];
		return one_in(2) ? size : -size;
	}
	const float value = random_float(&fixture.random, low, high);
	return one_in(2) ? value : roundf(value / step) * step;
}

struct posed_sprite random_sprite(void) {
	struct posed_sprite posed = default_sprite(pick(model.images), 0, 0);
	posed.x = random_value(-15, (float)fixture.width + 5, 0.5F);
	posed.y = random_value(-15, (float)fixture.height + 5, 0.5F);
	posed.z = pick(3) - 1;
	posed.hidden = one_in(10);
	if (model.is_plain || one_in(4)) {
		return posed;
	}
	posed.angle = one_in(3) ? 0 : random_value(-7, 7, RIGHT_ANGLE);
	posed.scale_x = one_in(3) ? 1 : random_value(-3, 3, 1);
	posed.scale_y = one_in(2) ? posed.scale_x : random_value(-3, 3, 1);
	posed.origin_x = one_in(2) ? 0 : random_value(-4, 12, 0.5F);
	posed.origin_y = one_in(2) ? 0 : random_value(-4, 12, 0.5F);
	posed.opacity = one_in(2) ? 255 : (uint8_t)(one_in(10) ? 0 : pick(256));
	posed.tint = one_in(2) ? 0xffffff : random_next(&fixture.random);
	if (one_in(3)) {
		posed.source = model.is_extreme && one_in(3) ? random_extreme_box(&fixture.random)
													 : random_box(&fixture.random, 9, 9, 20);
	}
	posed.filter = one_in(2) ? DMG_FILTER_NEAREST : DMG_FILTER_BILINEAR;
	return posed;
}

#define TAKE(property, field) (posed.field = (properties >> (property)&1 ? other : posed).field)

static struct posed_sprite mixed(
	struct posed_sprite posed, struct posed_sprite other, int32_t properties) {
	TAKE(IMAGE, image);
	TAKE(X, x);
	TAKE(Y, y);
	TAKE(Z, z);
	TAKE(VISIBLE, hidden);
	TAKE(ANGLE, angle);
	TAKE(SCALE_X, scale_x);
	TAKE(SCALE_Y, scale_y);
	TAKE(ORIGIN_X, origin_x);
	TAKE(ORIGIN_Y, origin_y);
	TAKE(OPACITY, opacity);
	TAKE(TINT, tint);
	TAKE(SOURCE, source);
	TAKE(FILTER, filter);
	return posed;
}

/* Calls every setter if `old` is NULL. */
static void set(struct dmg_layer *layer, dmg_sprite_id id, dmg_image_id image,
	const struct posed_sprite *old, const struct posed_sprite *next) {
	if (old == NULL || old->image != next->image) {
		require_ok(dmg_sprite_set_image(layer, id, image));
	}
	if (old == NULL || old->x != next->x || old->y != next->y) {
		require_ok(dmg_sprite_move(layer, id, next->x, next->y));
	}
	if (old == NULL || old->z != next->z) {
		require_ok(dmg_sprite_set_z(layer, id, next->z));
	}
	if (old == NULL || old->hidden != next->hidden) {
		require_ok(dmg_sprite_set_visible(layer, id, !next->hidden));
	}
	if (old == NULL || old->angle != next->angle) {
		require_ok(dmg_sprite_set_angle(layer, id, next->angle));
	}
	if (old == NULL || old->scale_x != next->scale_x || old->scale_y != next->scale_y) {
		require_ok(dmg_sprite_set_scale(layer, id, next->scale_x, next->scale_y));
	}
	if (old == NULL || old->origin_x != next->origin_x || old->origin_y != next->origin_y) {
		require_ok(dmg_sprite_set_origin(layer, id, next->origin_x, next->origin_y));
	}
	if (old == NULL || old->opacity != next->opacity) {
		require_ok(dmg_sprite_set_opacity(layer, id, next->opacity));
	}
	if (old == NULL || old->tint != next->tint) {
		require_ok(dmg_sprite_set_tint(layer, id, next->tint));
	}
	if (old == NULL || memcmp(&old->source, &next->source, sizeof(next->source)) != 0) {
		const bool is_all = memcmp(&next->source, &EVERYWHERE, sizeof(next->source)) == 0;
		require_ok(dmg_sprite_set_source(layer, id, is_all ? NULL : &next->source));
	}
	if (old == NULL || old->filter != next->filter) {
		require_ok(dmg_sprite_set_filter(layer, id, next->filter));
	}
}

void model_change(struct posed_sprite *posed, struct posed_sprite next) {
	next.id = posed->id;
	set(fixture.layer, posed->id, fixture.image_ids[next.image], posed, &next);
	*posed = next;
}

struct posed_sprite *model_add(struct posed_sprite posed) {
	require(model.count < MODEL_MAX_SPRITES, "too many sprites");
	struct posed_sprite *added = &model.sprites[model.count++];
	*added = default_sprite(posed.image, posed.x, posed.y);
	require_ok(dmg_sprite_add(
		fixture.layer, fixture.image_ids[posed.image], posed.x, posed.y, &added->id));
	model_change(added, posed);
	return added;
}

void model_add_at_random(int count) {
	for (int i = 0; i < count; i++) {
		model_add(random_sprite());
	}
}

void model_remove(struct posed_sprite *posed) {
	require_ok(dmg_sprite_remove(fixture.layer, posed->id));
	posed->id = 0;
}

struct dmg_layer *model_rebuild(struct dmg_accumulator **damage) {
	struct dmg_layer *layer = NULL;
	require_ok(dmg_accumulator_create(fixture.width, fixture.height, NULL, damage));
	require_ok(dmg_layer_create(*damage, &layer));
	require_ok(dmg_layer_set_background(layer, fixture.color, fixture.background));
	dmg_image_id images[FIXTURE_MAX_IMAGES] = {0};
	for (int i = 0; i < fixture.image_count; i++) {
		require_ok(dmg_layer_add_image(layer, fixture.images[i], &images[i]));
	}
	for (const struct posed_sprite *posed = model.sprites; posed < model.sprites + model.count;
		 posed++) {
		if (posed->id != 0) {
			dmg_sprite_id id = 0;
			require_ok(dmg_sprite_add(layer, images[posed->image], 0, 0, &id));
			set(layer, id, images[posed->image], NULL, posed);
		}
	}
	return layer;
}

#define GIVE(property, array) (properties >> (property)&1 ? (array) : NULL)

static void update(struct posed_sprite *const *sprites, size_t count, int32_t properties) {
	enum {
		CAPACITY = MODEL_MAX_SPRITES
	};
	static dmg_sprite_id ids[CAPACITY];
	static dmg_image_id image[CAPACITY];
	static float x[CAPACITY], y[CAPACITY], angle[CAPACITY];
	static float scale_x[CAPACITY], scale_y[CAPACITY], origin_x[CAPACITY], origin_y[CAPACITY];
	static int32_t z[CAPACITY];
	static bool visible[CAPACITY];
	static uint8_t opacity[CAPACITY];
	static uint32_t tint[CAPACITY];
	static pixman_box32_t source[CAPACITY];
	static enum dmg_filter filter[CAPACITY];
	for (size_t i = 0; i < count; i++) {
		const struct posed_sprite *posed = sprites[i];
		ids[i] = posed->id;
		image[i] = fixture.image_ids[posed->image];
		x[i] = posed->x;
		y[i] = posed->y;
		z[i] = posed->z;
		visible[i] = !posed->hidden;
		angle[i] = posed->angle;
		scale_x[i] = posed->scale_x;
		scale_y[i] = posed->scale_y;
		origin_x[i] = posed->origin_x;
		origin_y[i] = posed->origin_y;
		opacity[i] = posed->opacity;
		tint[i] = posed->tint;
		source[i] = posed->source;
		filter[i] = posed->filter;
	}
	const struct dmg_sprite_arrays arrays = {.size = sizeof(arrays),
		.image = GIVE(IMAGE, image),
		.x = GIVE(X, x),
		.y = GIVE(Y, y),
		.z = GIVE(Z, z),
		.visible = GIVE(VISIBLE, visible),
		.angle = GIVE(ANGLE, angle),
		.scale_x = GIVE(SCALE_X, scale_x),
		.scale_y = GIVE(SCALE_Y, scale_y),
		.origin_x = GIVE(ORIGIN_X, origin_x),
		.origin_y = GIVE(ORIGIN_Y, origin_y),
		.opacity = GIVE(OPACITY, opacity),
		.tint = GIVE(TINT, tint),
		.source = GIVE(SOURCE, source),
		.filter = GIVE(FILTER, filter)};
	require_ok(dmg_layer_update(fixture.layer, ids, count, &arrays));
}

void model_set_same_values(struct posed_sprite *posed) {
	set(fixture.layer, posed->id, fixture.image_ids[posed->image], NULL, posed);
	update(&posed, 1, EVERYTHING);
	update(&posed, 1, POSITION);
	update(&posed, 1, POSITION | 1 << ANGLE);
}

/* Mostly the sets that an animation changes, which the layer may have fast paths for. */
static int32_t random_properties(void) {
	const int32_t one = 1 << pick(PROPERTY_COUNT), some = pick(EVERYTHING + 1);
	const int32_t sets[] = {POSITION, POSITION, POSITION | 1 << ANGLE,
		POSITION | 1 << ANGLE | 1 << SCALE_X | 1 << SCALE_Y, one, one, some, EVERYTHING};
	return sets[pick(LENGTH(sets))] & (model.is_plain ? UNPOSED : EVERYTHING);
}

static struct posed_sprite changed(const struct posed_sprite *posed, int32_t properties) {
	struct posed_sprite wanted = random_sprite();
	if (!one_in(4)) {
		const float reach = one_in(2) ? 0.3F : 5;
		wanted.x = posed->x + random_float(&fixture.random, -reach, reach);
		wanted.y = posed->y + random_float(&fixture.random, -reach, reach);
	}
	return mixed(*posed, wanted, properties);
}

static void update_at_random(void) {
	static struct posed_sprite *listed[MODEL_MAX_SPRITES];
	const int32_t properties = random_properties();
	const uint32_t rarity = one_in(3) ? 1 : (uint32_t)(1 + model.count / 4);
	const bool lists_all = one_in(2);
	size_t count = 0;
	for (struct posed_sprite *posed = model.sprites; posed < model.sprites + model.count; posed++) {
		const bool changes = one_in(rarity);
		if (posed->id != 0 && (changes || lists_all)) {
			*posed = changes ? changed(posed, properties) : *posed;
			listed[count++] = posed;
		}
	}
	update(listed, count, properties);
}

void model_change_at_random(void) {
	if (!one_in(4)) {
		update_at_random();
	}
	for (int32_t changes = pick(4); changes > 0; changes--) {
		struct posed_sprite *posed = &model.sprites[pick(model.count)];
		const int32_t choice = pick(40);
		if (choice < 5 || posed->id == 0) {
			model_add_at_random(1);
		} else if (choice < 10) {
			model_remove(posed);
		} else if (choice < 15) {
			fixture_randomize_image(posed->image);
		} else if (choice < 17 && fixture.background != NULL) {
			fixture_randomize_background();
		} else if (choice == 17) {
			fixture_change_background();
		} else {
			model_change(posed, changed(posed, random_properties()));
		}
	}
}
