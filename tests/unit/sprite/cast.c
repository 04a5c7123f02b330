#include "cast.h"

#include <float.h>

struct cast cast;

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

pixman_image_t *cast_paint(struct dmg_layer *layer) {
	pixman_image_t *picture = stage_create_buffer();
	require_ok(dmg_layer_paint(layer, picture, BOXES(BOX(0, 0, stage.width, stage.height))));
	return picture;
}

static pixman_image_t *paint_afresh(void) {
	const enum dmg_kernels kernels = dmg_kernels_current();
	require_ok(dmg_kernels_select(DMG_KERNELS_C));
	struct dmg_accumulator *damage = NULL;
	struct dmg_layer *layer = cast_rebuild(&damage);
	pixman_image_t *picture = cast_paint(layer);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
	require_ok(dmg_kernels_select(kernels));
	// The cases judge how much is damaged.
	bitmap_set_box(stage.changed, EVERYWHERE, true);
	return picture;
}

void cast_open(void) {
	memset(&cast, 0, sizeof(cast));
	cast.images = stage.image_count;
	stage.paint_expected = paint_afresh;
}

int cast_add_flat_image(int32_t width, int32_t height, uint32_t pixel) {
	pixman_image_t *image = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	pixman_fill(pixman_image_get_data(image), width, 32, 0, 0, width, height, pixel);
	return stage_add_image(image);
}

struct figure figure_plain(int image, float x, float y) {
	return (struct figure){.image = image,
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
	if (cast.is_extreme && one_in(5)) {
		const float size = extremes[pick(LENGTH(extremes))];
		return one_in(2) ? size : -size;
	}
	const float value = random_float(&stage.random, low, high);
	return one_in(2) ? value : roundf(value / step) * step;
}

struct figure figure_at_random(void) {
	struct figure figure = figure_plain(pick(cast.images), 0, 0);
	figure.x = random_value(-15, (float)stage.width + 5, 0.5F);
	figure.y = random_value(-15, (float)stage.height + 5, 0.5F);
	figure.z = pick(3) - 1;
	figure.hidden = one_in(10);
	if (cast.is_plain || one_in(4)) {
		return figure;
	}
	figure.angle = one_in(3) ? 0 : random_value(-7, 7, QUARTER_TURN);
	figure.scale_x = one_in(3) ? 1 : random_value(-3, 3, 1);
	figure.scale_y = one_in(2) ? figure.scale_x : random_value(-3, 3, 1);
	figure.origin_x = one_in(2) ? 0 : random_value(-4, 12, 0.5F);
	figure.origin_y = one_in(2) ? 0 : random_value(-4, 12, 0.5F);
	figure.opacity = one_in(2) ? 255 : (uint8_t)(one_in(10) ? 0 : pick(256));
	figure.tint = one_in(2) ? 0xffffff : random_next(&stage.random);
	if (one_in(3)) {
		figure.source = cast.is_extreme && one_in(3) ? random_extreme_box(&stage.random)
													 : random_box(&stage.random, 9, 9, 20);
	}
	figure.filter = one_in(2) ? DMG_FILTER_NEAREST : DMG_FILTER_BILINEAR;
	return figure;
}

#define TAKE(property, field) (figure.field = (properties >> (property)&1 ? other : figure).field)

static struct figure mixed(struct figure figure, struct figure other, int32_t properties) {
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
	return figure;
}

/* Calls every setter if `old` is NULL. */
static void set(struct dmg_layer *layer, dmg_sprite_id id, dmg_image_id image,
	const struct figure *old, const struct figure *next) {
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

void cast_change(struct figure *figure, struct figure next) {
	next.id = figure->id;
	set(stage.layer, figure->id, stage.image_ids[next.image], figure, &next);
	*figure = next;
}

struct figure *cast_add(struct figure figure) {
	require(cast.count < CAST_MOST_FIGURES, "too many figures");
	struct figure *added = &cast.figures[cast.count++];
	*added = figure_plain(figure.image, figure.x, figure.y);
	require_ok(
		dmg_sprite_add(stage.layer, stage.image_ids[figure.image], figure.x, figure.y, &added->id));
	cast_change(added, figure);
	return added;
}

void cast_add_at_random(int count) {
	for (int i = 0; i < count; i++) {
		cast_add(figure_at_random());
	}
}

void cast_remove(struct figure *figure) {
	require_ok(dmg_sprite_remove(stage.layer, figure->id));
	figure->id = 0;
}

struct dmg_layer *cast_rebuild(struct dmg_accumulator **damage) {
	struct dmg_layer *layer = NULL;
	require_ok(dmg_accumulator_create(stage.width, stage.height, NULL, damage));
	require_ok(dmg_layer_create(*damage, &layer));
	require_ok(dmg_layer_set_background(layer, stage.color, stage.background));
	dmg_image_id images[STAGE_MOST_IMAGES] = {0};
	for (int i = 0; i < stage.image_count; i++) {
		require_ok(dmg_layer_add_image(layer, stage.images[i], &images[i]));
	}
	for (const struct figure *figure = cast.figures; figure < cast.figures + cast.count; figure++) {
		if (figure->id != 0) {
			dmg_sprite_id id = 0;
			require_ok(dmg_sprite_add(layer, images[figure->image], 0, 0, &id));
			set(layer, id, images[figure->image], NULL, figure);
		}
	}
	return layer;
}

#define GIVE(property, array) (properties >> (property)&1 ? (array) : NULL)

static void update(struct figure *const *figures, size_t count, int32_t properties) {
	enum {
		MOST = CAST_MOST_FIGURES
	};
	static dmg_sprite_id ids[MOST];
	static dmg_image_id image[MOST];
	static float x[MOST], y[MOST], angle[MOST];
	static float scale_x[MOST], scale_y[MOST], origin_x[MOST], origin_y[MOST];
	static int32_t z[MOST];
	static bool visible[MOST];
	static uint8_t opacity[MOST];
	static uint32_t tint[MOST];
	static pixman_box32_t source[MOST];
	static enum dmg_filter filter[MOST];
	for (size_t i = 0; i < count; i++) {
		const struct figure *figure = figures[i];
		ids[i] = figure->id;
		image[i] = stage.image_ids[figure->image];
		x[i] = figure->x;
		y[i] = figure->y;
		z[i] = figure->z;
		visible[i] = !figure->hidden;
		angle[i] = figure->angle;
		scale_x[i] = figure->scale_x;
		scale_y[i] = figure->scale_y;
		origin_x[i] = figure->origin_x;
		origin_y[i] = figure->origin_y;
		opacity[i] = figure->opacity;
		tint[i] = figure->tint;
		source[i] = figure->source;
		filter[i] = figure->filter;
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
	require_ok(dmg_layer_update(stage.layer, ids, count, &arrays));
}

void cast_repeat(struct figure *figure) {
	set(stage.layer, figure->id, stage.image_ids[figure->image], NULL, figure);
	update(&figure, 1, EVERYTHING);
	update(&figure, 1, POSITION);
	update(&figure, 1, POSITION | 1 << ANGLE);
}

/* Mostly the sets that an animation changes, which the layer may have quick paths for. */
static int32_t random_properties(void) {
	const int32_t one = 1 << pick(PROPERTY_COUNT), some = pick(EVERYTHING + 1);
	const int32_t sets[] = {POSITION, POSITION, POSITION | 1 << ANGLE,
		POSITION | 1 << ANGLE | 1 << SCALE_X | 1 << SCALE_Y, one, one, some, EVERYTHING};
	return sets[pick(LENGTH(sets))] & (cast.is_plain ? UNPOSED : EVERYTHING);
}

static struct figure changed(const struct figure *figure, int32_t properties) {
	struct figure wish = figure_at_random();
	if (!one_in(4)) {
		const float reach = one_in(2) ? 0.3F : 5;
		wish.x = figure->x + random_float(&stage.random, -reach, reach);
		wish.y = figure->y + random_float(&stage.random, -reach, reach);
	}
	return mixed(*figure, wish, properties);
}

static void update_at_random(void) {
	static struct figure *listed[CAST_MOST_FIGURES];
	const int32_t properties = random_properties();
	const uint32_t rarity = one_in(3) ? 1 : (uint32_t)(1 + cast.count / 4);
	const bool lists_all = one_in(2);
	size_t count = 0;
	for (struct figure *figure = cast.figures; figure < cast.figures + cast.count; figure++) {
		const bool changes = one_in(rarity);
		if (figure->id != 0 && (changes || lists_all)) {
			*figure = changes ? changed(figure, properties) : *figure;
			listed[count++] = figure;
		}
	}
	update(listed, count, properties);
}

void cast_change_at_random(void) {
	if (!one_in(4)) {
		update_at_random();
	}
	for (int32_t changes = pick(4); changes > 0; changes--) {
		struct figure *figure = &cast.figures[pick(cast.count)];
		const int32_t choice = pick(40);
		if (choice < 5 || figure->id == 0) {
			cast_add_at_random(1);
		} else if (choice < 10) {
			cast_remove(figure);
		} else if (choice < 15) {
			stage_scribble_on_image(figure->image);
		} else if (choice < 17 && stage.background != NULL) {
			stage_scribble_on_background();
		} else if (choice == 17) {
			stage_change_background();
		} else {
			cast_change(figure, changed(figure, random_properties()));
		}
	}
}
