/* A copy of a layer that learns only of the changes that the reader reports. */
#include "cast.h"
#include "support/heap.h"

static struct dmg_layer_reader *reader;

static struct {
	struct dmg_quad quads[CAST_MOST_FIGURES];
	uint32_t order[CAST_MOST_FIGURES];
	size_t order_count;
	pixman_image_t *images[STAGE_MOST_IMAGES], *background;
	dmg_image_id ids[STAGE_MOST_IMAGES];
} copy;

static void open_reader(int seed) {
	stage_open_at_random(141, 93, seed);
	cast_open();
	memset(&copy, 0, sizeof(copy));
	assert_ok(dmg_layer_reader_create(stage.layer, &reader));
}

static void drop(pixman_image_t **image) {
	if (*image != NULL) {
		pixman_image_unref(*image);
	}
	*image = NULL;
}

static void tear_down(void) {
	for (int i = 0; i < STAGE_MOST_IMAGES; i++) {
		drop(&copy.images[i]);
	}
	drop(&copy.background);
	dmg_layer_reader_destroy(reader);
	stage_close();
}

static pixman_box32_t bounds_of(pixman_image_t *image) {
	return BOX(0, 0, pixman_image_get_width(image), pixman_image_get_height(image));
}

static void copy_box(pixman_image_t **to, pixman_image_t *from, pixman_box32_t box) {
	if (*to == NULL) {
		*to = pixman_image_create_bits(
			PIXMAN_a8r8g8b8, bounds_of(from).x2, bounds_of(from).y2, NULL, 0);
	}
	pixman_image_composite32(PIXMAN_OP_SRC, from, NULL, *to, box.x1, box.y1, 0, 0, box.x1, box.y1,
		box.x2 - box.x1, box.y2 - box.y1);
}

static void apply(const struct dmg_layer_reading *reading) {
	for (size_t i = 0; i < reading->changed.count; i++) {
		const uint32_t slot = reading->changed.items[i];
		require(slot < reading->quad_count && (i == 0 || slot > reading->changed.items[i - 1]),
			"slot %u is out of order", slot);
		copy.quads[slot] = reading->quads[slot];
	}
	if (reading->order_changed) {
		for (copy.order_count = 0; copy.order_count < reading->order.count; copy.order_count++) {
			copy.order[copy.order_count] = reading->order.items[copy.order_count];
		}
	}
	for (size_t i = 0; i < reading->image_change_count; i++) {
		const struct dmg_image_change *change = &reading->image_changes[i];
		if (change->id != copy.ids[change->slot]) {
			drop(&copy.images[change->slot]);
		}
		copy.ids[change->slot] = change->id;
		if (change->pixels != NULL) {
			copy_box(&copy.images[change->slot], change->pixels, change->box);
		}
	}
	if (reading->background == NULL ||
		boxes_contain(BOXES(reading->background_change), BOXES(bounds_of(reading->background)))) {
		drop(&copy.background);
	}
	if (reading->background != NULL) {
		copy_box(&copy.background, reading->background, reading->background_change);
	}
}

static const struct dmg_layer_reading *follow(void) {
	const struct dmg_layer_reading *reading = NULL;
	require_ok(dmg_layer_reader_read(reader, &reading));
	apply(reading);
	return reading;
}

static bool shows(const struct dmg_quad *quad) {
	return (quad->across_x | quad->across_y | quad->down_x | quad->down_y) != 0;
}

static void check_image(pixman_image_t *copied, pixman_image_t *original) {
	require((copied == NULL) == (original == NULL), "an image is missing or left over");
	if (copied != NULL && original != NULL) {
		const pixman_box32_t all = bounds_of(original);
		pixman_image_t *fresh = NULL;
		copy_box(&fresh, original, all);
		require(boxes_equal(BOXES(bounds_of(copied)), BOXES(all)) &&
				memcmp(pixel_of(copied, 0, 0), pixel_of(fresh, 0, 0),
					(size_t)all.x2 * (size_t)all.y2 * 4) == 0,
			"an image is out of date");
		drop(&fresh);
	}
}

/* The copy must show the quads of a new layer's first reading, in the same order. */
static void check_copy(void) {
	struct dmg_accumulator *damage = NULL;
	struct dmg_layer *layer = cast_rebuild(&damage);
	struct dmg_layer_reader *newcomer = NULL;
	const struct dmg_layer_reading *first = NULL;
	require_ok(dmg_layer_reader_create(layer, &newcomer));
	require_ok(dmg_layer_reader_read(newcomer, &first));
	static struct dmg_quad shown[CAST_MOST_FIGURES];
	size_t count = 0, matched = 0;
	for (size_t i = 0; i < copy.order_count; i++) {
		shown[count] = copy.quads[copy.order[i]];
		count += shows(&shown[count]);
	}
	for (size_t i = 0; i < first->order.count; i++) {
		const struct dmg_quad *quad = &first->quads[first->order.items[i]];
		if (shows(quad)) {
			require(matched < count && memcmp(quad, &shown[matched], sizeof(*quad)) == 0,
				"quad %zu from the bottom is out of date", matched);
			matched++;
		}
	}
	require(matched == count, "the copy shows too many quads");
	for (int i = 0; i < STAGE_MOST_IMAGES; i++) {
		check_image(copy.images[i], stage.images[i]);
	}
	check_image(copy.background, stage.background);
	dmg_layer_reader_destroy(newcomer);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);
}

START_TEST(applying_only_the_changes_keeps_a_copy_equal_to_the_layer) {
	open_reader(_i);
	cast.is_plain = _i % 2 == 0;
	cast.is_extreme = _i % 3 == 0;
	cast_add_at_random(5 + _i * 20);
	for (int frame = 0; frame < 50; frame++) {
		cast.is_plain &= frame < 25;
		for (int32_t rounds = pick(3); rounds > 0; rounds--) {
			cast_change_at_random();
		}
		if (one_in(10)) {
			stage_present(0, (enum dmg_paint_mode)pick(4));
		}
		const struct dmg_layer_reading *reading = follow();
		require(memcmp(&reading->background_color, &stage.color, sizeof(stage.color)) == 0,
			"the background has the wrong colour");
		check_copy();
	}
}
END_TEST

START_TEST(only_what_changed_is_reported) {
	open_reader(1);
	cast_add_at_random(100);
	struct figure *figure = cast_add(figure_plain(0, 10, 10));
	follow();
	for (int i = 0; i < cast.count; i++) {
		cast_repeat(&cast.figures[i]);
	}
	const struct dmg_layer_reading *reading = follow();
	ck_assert_uint_eq(reading->changed.count, 0);
	ck_assert_uint_eq(reading->image_change_count, 0);
	ck_assert(!reading->order_changed);
	const pixman_box32_t change = reading->background_change;
	ck_assert_int_eq(change.x1 | change.y1 | change.x2 | change.y2, 0);

	cast_change(figure, figure_plain(0, 20, 10));
	assert_ok(dmg_layer_damage_image(stage.layer, stage.image_ids[3], &BOX(-5, -5, 1, 1)));
	reading = follow();
	ck_assert_uint_eq(reading->changed.count, 1);
	ck_assert_int_eq(reading->quads[reading->changed.items[0]].x, 20 * 256);
	ck_assert(!reading->order_changed);
	ck_assert_uint_eq(reading->image_change_count, 1);
	assert_boxes(BOXES(reading->image_changes[0].box), BOXES(BOX(0, 0, 1, 1)));
}
END_TEST

START_TEST(an_image_that_is_removed_or_replaced_is_reported) {
	open_reader(2);
	follow();
	const int last = --stage.image_count;
	assert_ok(dmg_layer_remove_image(stage.layer, stage.image_ids[last]));
	drop(&stage.images[last]);
	if (_i == 1) {
		cast_add(figure_plain(cast_add_flat_image(7, 3, 0xff123456), 1, 1));
	}
	follow();
	check_copy();
}
END_TEST

START_TEST(a_layer_has_one_reader_and_the_next_is_told_everything) {
	open_reader(3);
	cast_add_at_random(50);
	follow();
	struct dmg_layer_reader *second = NULL;
	ck_assert_int_eq(dmg_layer_reader_create(stage.layer, &second), DMG_ERROR_IN_USE);
	dmg_layer_reader_destroy(reader);
	cast_change_at_random();
	memset(copy.quads, 0, sizeof(copy.quads));
	memset(copy.ids, 0, sizeof(copy.ids));
	copy.order_count = 0;
	assert_ok(dmg_layer_reader_create(stage.layer, &reader));
	follow();
	check_copy();
}
END_TEST

START_TEST(a_reading_that_lacks_memory_keeps_the_changes) {
	open_reader(4);
	cast_add_at_random(300);
	int64_t granted = 0;
	const struct dmg_layer_reading *reading = NULL;
	for (enum dmg_status status = DMG_ERROR_NO_MEMORY; status != DMG_OK; granted++) {
		heap_watch(granted > 0);
		status = dmg_layer_reader_read(reader, &reading);
		heap_stop();
		ck_assert(status == DMG_OK || status == DMG_ERROR_NO_MEMORY);
		ck_assert_int_lt(granted, 100);
	}
	ck_assert_int_gt(granted, 1);
	apply(reading);
	check_copy();
}
END_TEST

/* Whether the quad's bounding box, widened by `margin` pixels, overlaps one of the boxes. */
static bool is_near(const struct dmg_quad *quad, struct dmg_boxes boxes, double margin) {
	const double x = (quad->x + (quad->across_x + quad->down_x) / 2.0) / 256;
	const double y = (quad->y + (quad->across_y + quad->down_y) / 2.0) / 256;
	const double reach_x = (fabs(quad->across_x / 512.0) + fabs(quad->down_x / 512.0)) + margin;
	const double reach_y = (fabs(quad->across_y / 512.0) + fabs(quad->down_y / 512.0)) + margin;
	bool overlaps = false;
	for (const pixman_box32_t *box = boxes.items; box < boxes.items + boxes.count; box++) {
		// Only centres count, so a quad thinner than a pixel may fall between them.
		overlaps |= ceil(fmax(x - reach_x, box->x1) - 0.5) < fmin(x + reach_x, box->x2) - 0.5 &&
			ceil(fmax(y - reach_y, box->y1) - 0.5) < fmin(y + reach_y, box->y2) - 0.5;
	}
	return overlaps && shows(quad);
}

START_TEST(a_search_lists_the_quads_near_the_boxes_from_the_bottom_up) {
	open_reader(10 + _i);
	cast_add_at_random(20 + _i * 150);
	for (int round = 0; round < 20; round++) {
		cast_change_at_random();
		follow();
		pixman_box32_t items[20];
		const struct dmg_boxes boxes = {items, (size_t)round + 1};
		for (size_t i = 0; i < boxes.count; i++) {
			items[i] = RECT((int32_t)i * 7, round * 3 + (int32_t)i % 3 * 9, 1 + (int32_t)i % 7, 9);
		}
		struct dmg_slots found = {0};
		require_ok(dmg_layer_reader_search(reader, boxes, &found));
		size_t next = 0;
		for (size_t i = 0; i < copy.order_count; i++) {
			const bool is_listed = next < found.count && found.items[next] == copy.order[i];
			require(is_near(&copy.quads[copy.order[i]], boxes, is_listed ? 1 : 0) == is_listed,
				"slot %u is %s", copy.order[i], is_listed ? "far away" : "missing");
			next += is_listed;
		}
		require(next == found.count, "slots are repeated or out of order");
	}
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, NULL, tear_down);
	tcase_add_loop_test(
		tests, applying_only_the_changes_keeps_a_copy_equal_to_the_layer, 0, test_rounds(12));
	tcase_add_test(tests, only_what_changed_is_reported);
	tcase_add_loop_test(tests, an_image_that_is_removed_or_replaced_is_reported, 0, 2);
	tcase_add_test(tests, a_layer_has_one_reader_and_the_next_is_told_everything);
	tcase_add_test(tests, a_reading_that_lacks_memory_keeps_the_changes);
	tcase_add_loop_test(tests, a_search_lists_the_quads_near_the_boxes_from_the_bottom_up, 0, 4);
}
