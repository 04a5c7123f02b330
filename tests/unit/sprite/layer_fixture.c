/* The layer fixture, its naive painter, and the checks of each frame. */
#include "layer_fixture.h"

#include <math.h>
#include <stdlib.h>

struct layer_fixture fixture;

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
	const uint32_t bits = random_next(&fixture.random);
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

void fixture_randomize(pixman_image_t *image, pixman_box32_t box, enum texture texture) {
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

pixman_image_t *fixture_make_image(
	pixman_format_code_t format, int32_t width, int32_t height, enum texture texture) {
	pixman_image_t *image = create_image(format, width, height);
	fixture_randomize(image, whole(image), texture);
	return image;
}

pixman_image_t *fixture_create_buffer(void) {
	return create_image(fixture.format, fixture.width, fixture.height);
}

static void create_buffers(int32_t width, int32_t height) {
	fixture.width = width;
	fixture.height = height;
	for (int i = 0; i < FIXTURE_MAX_BUFFERS; i++) {
		fixture.buffers[i] = fixture_create_buffer();
	}
	fixture.screen = fixture_create_buffer();
	fixture.changed = bitmap_create(width, height);
	bitmap_set_box(fixture.changed, EVERYWHERE, true);
}

static void destroy_buffers(void) {
	for (int i = 0; i < FIXTURE_MAX_BUFFERS; i++) {
		dmg_history_forget_buffer(dmg_tracker_history(fixture.tracker), fixture.buffers[i]);
		pixman_image_unref(fixture.buffers[i]);
	}
	pixman_image_unref(fixture.screen);
	bitmap_destroy(fixture.changed);
}

void fixture_open(int32_t width, int32_t height, pixman_format_code_t format, uint64_t seed) {
	memset(&fixture, 0, sizeof(fixture));
	fixture.random.state = seed;
	fixture.format = format;
	fixture.paint_expected = fixture_paint_naively;
	const struct alignment aligns[] = {{8, 4}, {12, 4}, {4, 8}};
	fixture.align =
		seed < FIXTURE_ALIGNED_SEED ? (struct alignment){1, 1} : aligns[seed % LENGTH(aligns)];
	const struct dmg_history_options options = {.size = sizeof(options),
		.align_x = (size_t)fixture.align.x,
		.align_y = (size_t)fixture.align.y};
	assert_ok(dmg_tracker_create(width, height, &options, &fixture.tracker));
	assert_ok(dmg_layer_create(dmg_tracker_damage(fixture.tracker), &fixture.layer));
	create_buffers(width, height);
}

void fixture_close(void) {
	dmg_layer_destroy(fixture.layer);
	destroy_buffers();
	dmg_tracker_destroy(fixture.tracker);
	for (int i = 0; i < fixture.image_count; i++) {
		require(pixman_image_unref(fixture.images[i]), "the layer kept image %d", i);
	}
	require(fixture.background == NULL || pixman_image_unref(fixture.background),
		"the layer kept its background");
}

void fixture_resize(int32_t width, int32_t height) {
	destroy_buffers();
	assert_ok(dmg_tracker_resize(fixture.tracker, width, height));
	create_buffers(width, height);
}

static void run_in_reverse(void *data, int32_t count, dmg_task_function task, void *context) {
	require(count >= 2 && count <= *(const int32_t *)data, "%d tasks", count);
	fixture.parallel_runs++;
	while (count > 0) {
		task(context, --count);
	}
}

void fixture_lend_threads(int32_t threads) {
	static int32_t lent;
	lent = threads;
	require_ok(dmg_layer_set_parallel_for(
		fixture.layer, &(struct dmg_parallel_for){run_in_reverse, &lent, threads}));
}

void fixture_set_background(pixman_color_t color, pixman_image_t *image) {
	assert_ok(dmg_layer_set_background(fixture.layer, color, image));
	if (fixture.background != NULL) {
		pixman_image_unref(fixture.background);
	}
	fixture.color = color;
	fixture.background = image;
	bitmap_set_box(fixture.changed, EVERYWHERE, true);
}

int fixture_add_image(pixman_image_t *image) {
	ck_assert_int_lt(fixture.image_count, FIXTURE_MAX_IMAGES);
	assert_ok(dmg_layer_add_image(fixture.layer, image, &fixture.image_ids[fixture.image_count]));
	fixture.images[fixture.image_count] = image;
	return fixture.image_count++;
}

/* Empty if the sprite is removed, hidden or far away. */
static pixman_box32_t box_of(const struct plain_sprite *sprite) {
	const double x = ceil(sprite->x - 0.5), y = ceil(sprite->y - 0.5);
	if (sprite->id == 0 || !sprite->visible || fabs(x) > 10000 || fabs(y) > 10000) {
		return BOX(0, 0, 0, 0);
	}
	const pixman_box32_t size = whole(fixture.images[sprite->image]);
	return RECT((int32_t)x, (int32_t)y, size.x2, size.y2);
}

void fixture_allow_damage(const struct plain_sprite *sprite) {
	bitmap_set_box(fixture.changed, box_of(sprite), true);
}

struct plain_sprite *fixture_add(int image, float x, float y) {
	require(fixture.sprite_count < FIXTURE_MAX_SPRITES, "too many sprites");
	struct plain_sprite *sprite = &fixture.sprites[fixture.sprite_count++];
	*sprite = (struct plain_sprite){.x = x, .y = y, .image = image, .visible = true};
	require_ok(dmg_sprite_add(fixture.layer, fixture.image_ids[image], x, y, &sprite->id));
	require(sprite->id != 0, "a sprite has the handle zero");
	fixture_allow_damage(sprite);
	return sprite;
}

void fixture_remove(struct plain_sprite *sprite) {
	require_ok(dmg_sprite_remove(fixture.layer, sprite->id));
	fixture_allow_damage(sprite);
	sprite->id = 0;
}

void fixture_record(struct plain_sprite *sprite, struct plain_sprite next) {
	if (sprite->x != next.x || sprite->y != next.y || sprite->z != next.z ||
		sprite->image != next.image || sprite->visible != next.visible) {
		const pixman_box32_t from = box_of(sprite), to = box_of(&next);
		fixture_allow_damage(sprite);
		*sprite = next;
		fixture_allow_damage(sprite);
		const int32_t dx = to.x1 - from.x1, dy = to.y1 - from.y1;
		if (from.x2 > from.x1 && to.x2 > to.x1 && abs(dx) <= 4 && abs(dy) <= 4) {
			// The layer may damage the two corners between the boxes of a short move.
			bitmap_set_box(fixture.changed,
				BOX(dx < 0 ? to.x1 : from.x1, dy < 0 ? to.y1 : from.y1, dx < 0 ? from.x2 : to.x2,
					dy < 0 ? from.y2 : to.y2),
				true);
		}
	}
}

void fixture_change(struct plain_sprite *sprite, struct plain_sprite next) {
	fixture_move(sprite, next.x, next.y);
	require_ok(dmg_sprite_set_z(fixture.layer, sprite->id, next.z));
	require_ok(dmg_sprite_set_image(fixture.layer, sprite->id, fixture.image_ids[next.image]));
	struct plain_sprite intermediate = next;
	intermediate.visible = sprite->visible;
	fixture_record(sprite, intermediate);
	require_ok(dmg_sprite_set_visible(fixture.layer, sprite->id, next.visible));
	fixture_record(sprite, next);
}

void fixture_move(struct plain_sprite *sprite, float x, float y) {
	require_ok(dmg_sprite_move(fixture.layer, sprite->id, x, y));
	struct plain_sprite next = *sprite;
	next.x = x;
	next.y = y;
	fixture_record(sprite, next);
}

static int compare_z_order(const void *left, const void *right) {
	const struct plain_sprite *a = *(struct plain_sprite *const *)left,
							  *b = *(struct plain_sprite *const *)right;
	return a->z != b->z ? (a->z > b->z) - (a->z < b->z) : (a > b) - (a < b);
}

pixman_image_t *fixture_paint_naively(void) {
	pixman_image_t *target = fixture_create_buffer();
	pixman_image_t *color = pixman_image_create_solid_fill(&fixture.color);
	draw(PIXMAN_OP_SRC, color, target, whole(target));
	pixman_image_unref(color);
	if (fixture.background != NULL) {
		draw(PIXMAN_OP_SRC, fixture.background, target, whole(fixture.background));
	}
	static struct plain_sprite *order[FIXTURE_MAX_SPRITES];
	for (int i = 0; i < fixture.sprite_count; i++) {
		order[i] = &fixture.sprites[i];
	}
	qsort(order, (size_t)fixture.sprite_count, sizeof(*order), compare_z_order);
	for (int i = 0; i < fixture.sprite_count; i++) {
		draw(PIXMAN_OP_OVER, fixture.images[order[i]->image], target, box_of(order[i]));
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

static uint32_t defined_bits(pixman_image_t *image) {
	if (pixel_size(image) != 4 || PIXMAN_FORMAT_A(fixture.format) != 0) {
		return UINT32_MAX;
	}
	const uint32_t unused = 32 - 3 * PIXMAN_FORMAT_R(fixture.format);
	const int type = PIXMAN_FORMAT_TYPE(fixture.format);
	return type == PIXMAN_TYPE_RGBA || type == PIXMAN_TYPE_BGRA ? UINT32_MAX << unused
																: UINT32_MAX >> unused;
}

static bool differ_by_rounding(uint32_t a, uint32_t b) {
	static const uint32_t widths[][6] = {{8, 8, 8, 8}, {5, 6, 5, 5, 6, 5}, {10, 10, 10, 2}};
	const uint32_t red = PIXMAN_FORMAT_R(fixture.format);
	bool is_close = true;
	for (int i = 0; i < LENGTH(widths[0]); i++) {
		const uint32_t width = widths[red == 10 ? 2 : red == 5][i], mask = (1U << width) - 1;
		is_close &= abs((int)(a & mask) - (int)(b & mask)) <= 1;
		a >>= width;
		b >>= width;
	}
	return is_close;
}

void fixture_compare(const char *what, pixman_image_t *image, pixman_image_t *expected) {
	const uint32_t defined = defined_bits(image);
	const uint32_t *words = pixman_image_get_data(image), *right = pixman_image_get_data(expected);
	const int32_t row_words = pixman_image_get_stride(image) / 4;
	for (int32_t i = 0; i < row_words * fixture.height; i++) {
		require(((words[i] ^ right[i]) & defined) == 0 ||
				(fixture.allows_rounding &&
					differ_by_rounding(words[i] & defined, right[i] & defined)),
			"frame %d, mode %d: the %s has %08x for %08x in word %d of row %d", fixture.frames,
			dmg_layer_stats(fixture.layer)->mode, what, words[i], right[i], i % row_words,
			i / row_words);
	}
}

static struct dmg_frame *paint_frame(pixman_image_t *buffer, enum dmg_paint_mode mode) {
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(fixture.tracker, buffer, &frame));
	require_ok(dmg_layer_paint_frame(fixture.layer, buffer, frame, mode));
	const enum dmg_paint_mode used = dmg_layer_stats(fixture.layer)->mode;
	require(used != DMG_PAINT_AUTO &&
			(used == mode || mode == DMG_PAINT_AUTO ||
				(mode == DMG_PAINT_ERASE && used == DMG_PAINT_FULL)),
		"frame %d: asked for mode %d and got %d", fixture.frames, mode, used);
	return frame;
}

/* Keeps "damage everything" from passing. */
static void check_damage_is_bounded(struct dmg_boxes damage) {
	const struct bitmap most = bitmap_round_to_tiles(fixture.changed, 4);
	bitmap_align(most, fixture.align);
	require(
		boxes_are_aligned(damage, fixture.align, fixture.width, fixture.height), "a block is cut");
	const struct bitmap damaged = bitmap_from_boxes(fixture.width, fixture.height, damage);
	const bool may_be_full =
		bitmap_area(most) * 4 > (uint64_t)most.width * (uint64_t)most.height * 3;
	require(
		may_be_full || bitmap_contains(most, damaged), "frame %d damages too much", fixture.frames);
	bitmap_destroy(most);
	bitmap_destroy(damaged);
}

void fixture_commit(int buffer, struct dmg_frame *frame) {
	pixman_image_t *expected = fixture.paint_expected();
	fixture_compare("buffer", fixture.buffers[buffer], expected);
	copy_boxes(fixture.screen, expected, dmg_frame_damage(frame));
	fixture_compare("screen", fixture.screen, expected);
	check_damage_is_bounded(dmg_frame_damage(frame));
	pixman_image_unref(expected);
	require_ok(dmg_frame_commit(frame));
	bitmap_set_box(fixture.changed, EVERYWHERE, false);
	fixture.frames++;
}

void fixture_present(int buffer, enum dmg_paint_mode mode) {
	fixture_commit(buffer, paint_frame(fixture.buffers[buffer], mode));
}

void fixture_abort(int buffer, enum dmg_paint_mode mode) {
	struct dmg_frame *frame = paint_frame(fixture.buffers[buffer], mode);
	fixture_randomize(
		fixture.buffers[buffer], RECT(0, 0, fixture.width, fixture.height / 2), TEXTURE_SOLID);
	require_ok(dmg_frame_abort(frame));
}

void fixture_check_clip(struct dmg_boxes clip) {
	pixman_image_t *target = fixture_create_buffer(), *expected = fixture_create_buffer(),
				   *full = fixture.paint_expected();
	require_ok(dmg_layer_paint(fixture.layer, target, clip));
	const struct bitmap inside = bitmap_create(fixture.width, fixture.height);
	bitmap_add_boxes(inside, clip);
	const size_t size = pixel_size(target);
	for (int32_t y = 0; y < fixture.height; y++) {
		for (int32_t x = 0; x < fixture.width; x++) {
			if (bitmap_get(inside, x, y)) {
				memcpy(pixel_at(expected, x, y), pixel_at(full, x, y), size);
			} else {
				require(pixel_at(target, x, y)[size - 1] == pixel_at(expected, x, y)[size - 1],
					"%d,%d is outside the clip", x, y);
			}
		}
	}
	fixture_compare("clipped target", target, expected);
	bitmap_destroy(inside);
	pixman_image_unref(target);
	pixman_image_unref(expected);
	pixman_image_unref(full);
}
