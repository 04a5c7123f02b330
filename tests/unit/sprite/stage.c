#include "stage.h"

#include <math.h>
#include <stdlib.h>

struct stage stage;

static pixman_box32_t whole(pixman_image_t *image) {
	return BOX(0, 0, pixman_image_get_width(image), pixman_image_get_height(image));
}

static size_t pixel_size(pixman_image_t *image) {
	return PIXMAN_FORMAT_BPP(pixman_image_get_format(image)) / 8;
}

static uint8_t *pixel_at(pixman_image_t *image, int32_t x, int32_t y) {
	return (uint8_t *)pixman_image_get_data(image) + y * pixman_image_get_stride(image) +
		(size_t)x * pixel_size(image);
}

static void draw(
	pixman_op_t op, pixman_image_t *source, pixman_image_t *target, pixman_box32_t place) {
	pixman_image_composite32(op, source, NULL, target, 0, 0, 0, 0, place.x1, place.y1,
		place.x2 - place.x1, place.y2 - place.y1);
}

static uint32_t random_pixel(enum texture texture) {
	const uint32_t bits = random_next(&stage.random);
	// A third of the translucent pixels are wholly clear or opaque, as in a real sprite.
	const uint32_t alphas[] = {0, 255, bits >> 24, bits >> 24, 128, 1 + (bits >> 25)};
	const uint32_t alpha = texture <= TEXTURE_OPAQUE ? 255
		: texture == TEXTURE_CLEAR					 ? 0
								   : alphas[texture == TEXTURE_TINT ? 5 : bits % LENGTH(alphas)];
	uint32_t pixel = alpha << 24;
	for (int shift = 0; shift < 24; shift += 8) {
		pixel |= (bits >> shift & 255) * alpha / 255 << shift;
	}
	return pixel;
}

void stage_scribble(pixman_image_t *image, pixman_box32_t box, enum texture texture) {
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	pixman_image_t *source = pixman_image_create_bits(PIXMAN_a8r8g8b8, width, height, NULL, 0);
	uint32_t *pixels = pixman_image_get_data(source);
	const bool varies = texture == TEXTURE_OPAQUE || texture == TEXTURE_TRANSLUCENT;
	for (int32_t i = 0; i < width * height; i++) {
		pixels[i] = i == 0 || varies ? random_pixel(texture) : pixels[0];
	}
	draw(PIXMAN_OP_SRC, source, image, box);
	pixman_image_unref(source);
}

static void free_pixels(pixman_image_t *image, void *pixels) {
	(void)image;
	free(pixels);
}

static pixman_image_t *create_image(pixman_format_code_t format, int32_t width, int32_t height) {
	const int32_t stride = (width * (int32_t)PIXMAN_FORMAT_BPP(format) + 31) / 32 * 4 + 12;
	const size_t size = (size_t)stride * (size_t)height;
	uint32_t *pixels = malloc(size);
	require(pixels != NULL, "no memory for an image");
	memset(pixels, 0x5a, size);
	pixman_image_t *image = pixman_image_create_bits(format, width, height, pixels, stride);
	pixman_image_set_destroy_function(image, free_pixels, pixels);
	return image;
}

pixman_image_t *stage_make_image(
	pixman_format_code_t format, int32_t width, int32_t height, enum texture texture) {
	pixman_image_t *image = create_image(format, width, height);
	stage_scribble(image, whole(image), texture);
	return image;
}

pixman_image_t *stage_create_buffer(void) {
	return create_image(stage.format, stage.width, stage.height);
}

static void create_buffers(int32_t width, int32_t height) {
	stage.width = width;
	stage.height = height;
	for (int i = 0; i < STAGE_MOST_BUFFERS; i++) {
		stage.buffers[i] = stage_create_buffer();
	}
	stage.screen = stage_create_buffer();
	stage.changed = bitmap_create(width, height);
	bitmap_set_box(stage.changed, EVERYWHERE, true);
}

static void destroy_buffers(void) {
	for (int i = 0; i < STAGE_MOST_BUFFERS; i++) {
		dmg_history_forget_buffer(dmg_tracker_history(stage.tracker), stage.buffers[i]);
		pixman_image_unref(stage.buffers[i]);
	}
	pixman_image_unref(stage.screen);
	bitmap_destroy(stage.changed);
}

void stage_open(int32_t width, int32_t height, pixman_format_code_t format, uint64_t seed) {
	memset(&stage, 0, sizeof(stage));
	stage.random.state = seed;
	stage.format = format;
	stage.paint_expected = stage_paint_naively;
	assert_ok(dmg_tracker_create(width, height, NULL, &stage.tracker));
	assert_ok(dmg_layer_create(dmg_tracker_damage(stage.tracker), &stage.layer));
	create_buffers(width, height);
}

void stage_close(void) {
	dmg_layer_destroy(stage.layer);
	destroy_buffers();
	dmg_tracker_destroy(stage.tracker);
	for (int i = 0; i < stage.image_count; i++) {
		require(pixman_image_unref(stage.images[i]), "the layer kept image %d", i);
	}
	require(stage.background == NULL || pixman_image_unref(stage.background),
		"the layer kept its background");
}

void stage_resize(int32_t width, int32_t height) {
	destroy_buffers();
	assert_ok(dmg_tracker_resize(stage.tracker, width, height));
	create_buffers(width, height);
}

void stage_set_background(pixman_color_t color, pixman_image_t *image) {
	assert_ok(dmg_layer_set_background(stage.layer, color, image));
	if (stage.background != NULL) {
		pixman_image_unref(stage.background);
	}
	stage.color = color;
	stage.background = image;
	bitmap_set_box(stage.changed, EVERYWHERE, true);
}

int stage_add_image(pixman_image_t *image) {
	ck_assert_int_lt(stage.image_count, STAGE_MOST_IMAGES);
	assert_ok(dmg_layer_add_image(stage.layer, image, &stage.image_ids[stage.image_count]));
	stage.images[stage.image_count] = image;
	return stage.image_count++;
}

/* Empty if the actor is not to be seen. */
static pixman_box32_t place_of(const struct actor *actor) {
	const double x = ceil(actor->x - 0.5), y = ceil(actor->y - 0.5);
	if (actor->id == 0 || !actor->visible || fabs(x) > 10000 || fabs(y) > 10000) {
		return BOX(0, 0, 0, 0);
	}
	const pixman_box32_t size = whole(stage.images[actor->image]);
	return RECT((int32_t)x, (int32_t)y, size.x2, size.y2);
}

void stage_touch(const struct actor *actor) {
	bitmap_set_box(stage.changed, place_of(actor), true);
}

struct actor *stage_add(int image, float x, float y) {
	require(stage.actor_count < STAGE_MOST_ACTORS, "too many actors");
	struct actor *actor = &stage.actors[stage.actor_count++];
	*actor = (struct actor){.x = x, .y = y, .image = image, .visible = true};
	require_ok(dmg_sprite_add(stage.layer, stage.image_ids[image], x, y, &actor->id));
	require(actor->id != 0, "a sprite has the handle zero");
	stage_touch(actor);
	return actor;
}

void stage_remove(struct actor *actor) {
	require_ok(dmg_sprite_remove(stage.layer, actor->id));
	stage_touch(actor);
	actor->id = 0;
}

void stage_record(struct actor *actor, struct actor next) {
	if (actor->x != next.x || actor->y != next.y || actor->z != next.z ||
		actor->image != next.image || actor->visible != next.visible) {
		const pixman_box32_t from = place_of(actor), to = place_of(&next);
		stage_touch(actor);
		*actor = next;
		stage_touch(actor);
		const int32_t dx = to.x1 - from.x1, dy = to.y1 - from.y1;
		if (from.x2 > from.x1 && to.x2 > to.x1 && abs(dx) <= 4 && abs(dy) <= 4) {
			// The layer may damage the two corners between the places of a short move.
			bitmap_set_box(stage.changed,
				BOX(dx < 0 ? to.x1 : from.x1, dy < 0 ? to.y1 : from.y1, dx < 0 ? from.x2 : to.x2,
					dy < 0 ? from.y2 : to.y2),
				true);
		}
	}
}

void stage_change(struct actor *actor, struct actor next) {
	stage_move(actor, next.x, next.y);
	require_ok(dmg_sprite_set_z(stage.layer, actor->id, next.z));
	require_ok(dmg_sprite_set_image(stage.layer, actor->id, stage.image_ids[next.image]));
	struct actor meanwhile = next;
	meanwhile.visible = actor->visible;
	stage_record(actor, meanwhile);
	require_ok(dmg_sprite_set_visible(stage.layer, actor->id, next.visible));
	stage_record(actor, next);
}

void stage_move(struct actor *actor, float x, float y) {
	require_ok(dmg_sprite_move(stage.layer, actor->id, x, y));
	struct actor next = *actor;
	next.x = x;
	next.y = y;
	stage_record(actor, next);
}

static int compare_stacking(const void *left, const void *right) {
	const struct actor *a = *(struct actor *const *)left, *b = *(struct actor *const *)right;
	return a->z != b->z ? (a->z > b->z) - (a->z < b->z) : (a > b) - (a < b);
}

pixman_image_t *stage_paint_naively(void) {
	pixman_image_t *target = stage_create_buffer();
	pixman_image_t *color = pixman_image_create_solid_fill(&stage.color);
	draw(PIXMAN_OP_SRC, color, target, whole(target));
	pixman_image_unref(color);
	if (stage.background != NULL) {
		draw(PIXMAN_OP_SRC, stage.background, target, whole(stage.background));
	}
	static struct actor *order[STAGE_MOST_ACTORS];
	for (int i = 0; i < stage.actor_count; i++) {
		order[i] = &stage.actors[i];
	}
	qsort(order, (size_t)stage.actor_count, sizeof(*order), compare_stacking);
	for (int i = 0; i < stage.actor_count; i++) {
		draw(PIXMAN_OP_OVER, stage.images[order[i]->image], target, place_of(order[i]));
	}
	return target;
}

static void copy_boxes(pixman_image_t *target, pixman_image_t *source, struct dmg_boxes boxes) {
	for (size_t i = 0; i < boxes.count; i++) {
		const pixman_box32_t box = boxes.items[i];
		pixman_image_composite32(PIXMAN_OP_SRC, source, NULL, target, box.x1, box.y1, 0, 0, box.x1,
			box.y1, box.x2 - box.x1, box.y2 - box.y1);
	}
}

void stage_compare(const char *what, pixman_image_t *image, pixman_image_t *expected) {
	const bool has_unused_byte = pixel_size(image) == 4 && PIXMAN_FORMAT_A(stage.format) == 0;
	const uint32_t defined = has_unused_byte ? 0xffffff : UINT32_MAX;
	const uint32_t *words = pixman_image_get_data(image), *right = pixman_image_get_data(expected);
	const int32_t row_words = pixman_image_get_stride(image) / 4;
	for (int32_t i = 0; i < row_words * stage.height; i++) {
		require(((words[i] ^ right[i]) & defined) == 0,
			"frame %d, mode %d: the %s has %08x for %08x in word %d of row %d", stage.frames,
			dmg_layer_stats(stage.layer)->mode, what, words[i], right[i], i % row_words,
			i / row_words);
	}
}

static struct dmg_frame *paint_frame(pixman_image_t *buffer, enum dmg_paint_mode mode) {
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(stage.tracker, buffer, &frame));
	require_ok(dmg_layer_paint_frame(stage.layer, buffer, frame, mode));
	const enum dmg_paint_mode used = dmg_layer_stats(stage.layer)->mode;
	require(used != DMG_PAINT_AUTO &&
			(used == mode || mode == DMG_PAINT_AUTO ||
				(mode == DMG_PAINT_ERASE && used == DMG_PAINT_FULL)),
		"frame %d: asked for mode %d and got %d", stage.frames, mode, used);
	return frame;
}

/* Keeps "damage everything" from passing. */
static void check_damage_has_a_reason(struct dmg_boxes damage) {
	const struct bitmap most = bitmap_snapped(stage.changed, 4);
	const struct bitmap damaged = bitmap_from_boxes(stage.width, stage.height, damage);
	const bool may_be_full =
		bitmap_area(most) * 4 > (uint64_t)most.width * (uint64_t)most.height * 3;
	require(
		may_be_full || bitmap_contains(most, damaged), "frame %d damages too much", stage.frames);
	bitmap_destroy(most);
	bitmap_destroy(damaged);
}

void stage_commit(int buffer, struct dmg_frame *frame) {
	pixman_image_t *expected = stage.paint_expected();
	stage_compare("buffer", stage.buffers[buffer], expected);
	copy_boxes(stage.screen, expected, dmg_frame_damage(frame));
	stage_compare("screen", stage.screen, expected);
	check_damage_has_a_reason(dmg_frame_damage(frame));
	pixman_image_unref(expected);
	require_ok(dmg_frame_commit(frame));
	bitmap_set_box(stage.changed, EVERYWHERE, false);
	stage.frames++;
}

void stage_present(int buffer, enum dmg_paint_mode mode) {
	stage_commit(buffer, paint_frame(stage.buffers[buffer], mode));
}

void stage_fail(int buffer, enum dmg_paint_mode mode) {
	struct dmg_frame *frame = paint_frame(stage.buffers[buffer], mode);
	stage_scribble(stage.buffers[buffer], RECT(0, 0, stage.width, stage.height / 2), TEXTURE_SOLID);
	require_ok(dmg_frame_abort(frame));
}

void stage_check_clip(struct dmg_boxes clip) {
	pixman_image_t *target = stage_create_buffer(), *expected = stage_create_buffer(),
				   *full = stage.paint_expected();
	require_ok(dmg_layer_paint(stage.layer, target, clip));
	const struct bitmap inside = bitmap_create(stage.width, stage.height);
	bitmap_add_boxes(inside, clip);
	const size_t size = pixel_size(target);
	for (int32_t y = 0; y < stage.height; y++) {
		for (int32_t x = 0; x < stage.width; x++) {
			if (bitmap_get(inside, x, y)) {
				memcpy(pixel_at(expected, x, y), pixel_at(full, x, y), size);
			} else {
				require(pixel_at(target, x, y)[size - 1] == pixel_at(expected, x, y)[size - 1],
					"%d,%d is outside the clip", x, y);
			}
		}
	}
	stage_compare("clipped target", target, expected);
	bitmap_destroy(inside);
	pixman_image_unref(target);
	pixman_image_unref(expected);
	pixman_image_unref(full);
}
