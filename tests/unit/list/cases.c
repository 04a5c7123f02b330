/* The damage and queries of items and groups, case by case. The fixture checks pixels too. */
#include <string.h>

#include "fixture.h"

static struct list_fixture *f;

static void set_up(void) {
	f = fixture_create(1);
}

static void tear_down(void) {
	fixture_destroy(f);
}

/* Each letter overlaps the next by two columns. A capital has the same box and other bytes. */
#define LETTER(letter) RECT((((letter) | ' ') - 'a') * 6, 4, 8, 10)
/* The columns that a letter shares with the next. */
#define AFTER(letter) RECT(((letter) - 'a') * 6 + 6, 4, 2, 10)

/*
 * Builds and ends a frame. A letter is an item, "1(" begins the group with that key, ")" ends one,
 * "1=" keeps one, and "1!" fails to.
 */
static struct dmg_boxes frame(const char *script) {
	static uint64_t tag;
	for (const char *c = script; *c != '\0'; c++) {
		if (*c == ')') {
			fixture_end_group(f);
		} else if (c[1] == '(') {
			fixture_begin_group(f, (uint64_t)(*c++ - '0'));
		} else if (c[1] == '=' || c[1] == '!') {
			require(fixture_keep_group(f, (uint64_t)(*c - '0')) == (c[1] == '='), "at %s", c);
			c++;
		} else {
			fixture_add(f, (struct dmg_item){LETTER(*c), c, 1, .tag = tag++});
		}
	}
	return fixture_end_frame(f);
}

static void assert_tags(struct dmg_boxes boxes, const char *expected) {
	struct dmg_tags tags;
	assert_ok(dmg_draw_list_query_tags(f->list, boxes, &tags));
	ck_assert_uint_eq(tags.count, strlen(expected));
	for (size_t i = 0; i < tags.count; i++) {
		ck_assert_uint_eq(tags.items[i], (uint64_t)expected[i]);
	}
}

START_TEST(a_new_list_is_empty) {
	assert_tags(BOXES(EVERYWHERE), "");
	assert_boxes(frame(""), NO_BOXES);
	assert_boxes(frame("ac"), BOXES(LETTER('a'), LETTER('c')));
	assert_boxes(frame("ac"), NO_BOXES);
	assert_boxes(frame(""), BOXES(LETTER('a'), LETTER('c')));
}

START_TEST(insertions_removals_and_edits_damage_only_themselves) {
	frame("abcefghi");
	assert_boxes(frame("abcdefghi"), BOXES(LETTER('d')));
	assert_boxes(frame("bcdefghi"), BOXES(LETTER('a')));
	assert_boxes(frame("bcdeFghi"), BOXES(LETTER('f')));
	assert_boxes(frame("abcDeFgh"), BOXES(LETTER('a'), LETTER('d'), LETTER('i')));
}

START_TEST(so_they_do_among_identical_items) {
	frame("bababacbcbc");
	assert_boxes(frame("abababacbcb"), BOXES(LETTER('a'), LETTER('c')));
	assert_boxes(frame("abbabacbccb"), BOXES(LETTER('a'), LETTER('c')));
	assert_boxes(frame("eabbabaecbccbe"), BOXES(LETTER('e')));
}

START_TEST(a_reordering_damages_only_overlaps) {
	frame("acegb");
	assert_boxes(frame("gecab"), NO_BOXES);
	assert_boxes(frame("gecba"), BOXES(AFTER('a')));
	assert_boxes(frame("abceg"), BOXES(AFTER('a'), AFTER('b')));
}

START_TEST(items_that_share_a_box_differ_in_order) {
	frame("aAa");
	assert_boxes(frame("aaA"), BOXES(LETTER('a')));
}

START_TEST(rows_that_cross_thousands_of_columns_damage_every_crossing) {
	enum {
		COLUMNS = 3000,
		COUNT = COLUMNS + MASK_HEIGHT,
	};
	f->is_crowded = true;
	for (int32_t first = 0; first <= COLUMNS; first += COLUMNS) {
		for (int32_t i = 0; i < COUNT; i++) {
			const int32_t id = (first + i) % COUNT;
			const pixman_box32_t box =
				id < COLUMNS ? RECT(id % 60, 0, 1, MASK_HEIGHT) : RECT(0, id - COLUMNS, 60, 1);
			fixture_add(f, (struct dmg_item){box, &id, sizeof(id), .tag = (uint64_t)id});
		}
		assert_boxes(fixture_end_frame(f), BOXES(BOX(0, 0, 60, MASK_HEIGHT)));
	}
}

/* Each pair crosses at a pixel of its own, and overlaps thousands that keep their order. */
START_TEST(so_do_rows_that_change_places_with_one_column_each) {
	f->is_crowded = true;
	for (int32_t swapped = 0; swapped < 2; swapped++) {
		for (int32_t i = 0; i < 2 * 50 * 40; i++) {
			const int32_t id = i ^ swapped, x = id / 2 % 50, y = id / 2 / 50;
			const pixman_box32_t box = id % 2 == 0 ? RECT(x, 0, 1, 40) : RECT(0, y, 50, 1);
			fixture_add(f, (struct dmg_item){box, &id, sizeof(id), .tag = (uint64_t)id});
		}
		assert_boxes(fixture_end_frame(f), BOXES(BOX(0, 0, 50, 40)));
	}
}

START_TEST(every_byte_and_the_length_are_compared) {
	uint8_t bytes[300] = {0};
	struct dmg_item item = {LETTER('a'), bytes, .byte_count = sizeof(bytes)};
	for (size_t i = 0; i < 2 * sizeof(bytes); i++) {
		if (i < sizeof(bytes)) {
			bytes[i] = 0x80;
		} else {
			item.byte_count--;
		}
		fixture_add(f, item);
		require(boxes_equal(fixture_end_frame(f), BOXES(item.box)), "step %zu", i);
	}
}

START_TEST(bytes_are_copied) {
	char text[] = "one";
	const struct dmg_item item = {LETTER('a'), text, .byte_count = sizeof(text)};
	fixture_add(f, item);
	strcpy(text, "two");
	fixture_end_frame(f);
	fixture_add(f, item);
	assert_boxes(fixture_end_frame(f), BOXES(item.box));
}

START_TEST(a_changed_tag_is_returned_and_damages_nothing) {
	fixture_add(f, (struct dmg_item){LETTER('a'), .tag = 'x'});
	fixture_end_frame(f);
	fixture_add(f, (struct dmg_item){LETTER('a'), .tag = 'y'});
	assert_boxes(fixture_end_frame(f), NO_BOXES);
	assert_tags(BOXES(LETTER('a')), "y");
}

START_TEST(damage_is_added_to_what_the_accumulator_holds) {
	dmg_accumulator_add_box(f->damage, LETTER('e'));
	dmg_draw_list_add(f->list, &(struct dmg_item){.box = LETTER('a')});
	dmg_draw_list_end_frame(f->list, f->damage);
	assert_boxes(dmg_accumulator_boxes(f->damage), BOXES(LETTER('a'), LETTER('e')));
}

START_TEST(a_frame_that_ends_on_full_damage_is_still_remembered) {
	dmg_accumulator_add_all(f->damage);
	dmg_draw_list_add(f->list, &(struct dmg_item){LETTER('a'), .tag = 'a'});
	dmg_draw_list_end_frame(f->list, f->damage);
	assert_tags(BOXES(EVERYWHERE), "a");
	dmg_accumulator_clear(f->damage);
	dmg_draw_list_end_frame(f->list, f->damage);
	assert_boxes(dmg_accumulator_boxes(f->damage), BOXES(LETTER('a')));
}

START_TEST(an_item_that_always_changes_does_so_in_a_kept_group_too) {
	for (int i = 0; i < 2; i++) {
		fixture_begin_group(f, 1);
		fixture_add(f, (struct dmg_item){LETTER('a'), .tag = 1});
		fixture_add(f, (struct dmg_item){LETTER('c'), .tag = 2, .always_changes = true});
		ck_assert_uint_eq(fixture_end_frame(f).count, i == 0 ? 2 : 1);
	}
	assert_boxes(frame("1="), BOXES(LETTER('c')));
	assert_boxes(frame("1="), BOXES(LETTER('c')));
}

START_TEST(a_texture_damages_its_readers_for_one_frame) {
	for (int i = 0; i < 3; i++) {
		if (!fixture_keep_group(f, 1)) {
			fixture_begin_group(f, 1);
			fixture_add(f, (struct dmg_item){LETTER('a'), .texture = 7, .tag = 1});
			fixture_add(f, (struct dmg_item){LETTER('b'), .texture = 8, .tag = 2});
			fixture_end_group(f);
		}
		fixture_add(f, (struct dmg_item){LETTER('d'), .texture = 7, .tag = 3});
		if (i == 1) {
			fixture_damage_texture(f, 7);
			fixture_damage_texture(f, 9);
			fixture_damage_texture(f, 7);
		}
		fixture_add(f, (struct dmg_item){LETTER('f'), .texture = 7, .tag = 4});
		const struct dmg_boxes damage = fixture_end_frame(f);
		if (i > 0) {
			assert_boxes(damage, i == 1 ? BOXES(LETTER('a'), LETTER('d'), LETTER('f')) : NO_BOXES);
		}
	}
}

START_TEST(many_textures_can_change_at_once) {
	for (uint64_t step = 1; step < 4; step++) {
		for (int32_t i = 0; i < 240; i++) {
			const uint64_t id = (uint64_t)(i * 77 % 240);
			fixture_add(
				f, (struct dmg_item){RECT(i % 20 * 3, i / 20 * 3, 2, 2), .texture = id, .tag = id});
			if (id % step == 0) {
				fixture_damage_texture(f, id);
			}
		}
		ck_assert_uint_eq(fixture_end_frame(f).count, 240 / step);
	}
}

START_TEST(groups_are_compared_item_by_item) {
	frame("1(abc)2(def)");
	assert_boxes(frame("1(aBc)2="), BOXES(LETTER('b')));
	assert_boxes(frame("1=2(deF)"), BOXES(LETTER('f')));
	assert_boxes(frame("1=2="), NO_BOXES);
}

START_TEST(reordered_groups_damage_where_their_items_overlap) {
	frame("1(ag)2(be)i");
	assert_boxes(frame("i2=1="), BOXES(AFTER('a')));
	assert_boxes(frame("1(ag)i2="), BOXES(AFTER('a')));
}

START_TEST(a_group_and_a_loose_item_can_change_places) {
	frame("a1(be)f");
	assert_boxes(frame("1=af"), BOXES(AFTER('a')));
	assert_boxes(frame("f1=a"), BOXES(AFTER('e')));
}

START_TEST(a_group_that_comes_or_goes_damages_only_its_items) {
	frame("abc1(df)gh");
	assert_boxes(frame("abcgh"), BOXES(LETTER('d'), LETTER('f')));
	assert_boxes(frame("a1!1(df)bcgh"), BOXES(LETTER('d'), LETTER('f')));
}

START_TEST(a_nested_group_is_part_of_the_outer_one) {
	frame("1(a2(c)e)g");
	assert_boxes(frame("2!1="), BOXES(LETTER('g')));
}

START_TEST(a_group_is_kept_once_and_not_inside_another) {
	frame("1(a)2(c)");
	assert_boxes(frame("1=1!3(2!)2="), NO_BOXES);
}

START_TEST(a_key_that_was_used_twice_cannot_be_kept) {
	frame("1(a)1(c)");
	assert_boxes(frame("1!1(a)"), BOXES(LETTER('c')));
	assert_boxes(frame("1=1(c)"), BOXES(LETTER('c')));
	assert_boxes(frame("1!1(a)1(c)"), NO_BOXES);
}

START_TEST(an_empty_group_can_be_kept) {
	frame("0()");
	assert_boxes(frame("0="), NO_BOXES);
	assert_boxes(frame("0=a"), BOXES(LETTER('a')));
}

START_TEST(groups_need_not_be_balanced) {
	frame("))1(a2(c");
	assert_boxes(frame("1=)e"), BOXES(LETTER('e')));
	assert_boxes(frame("1="), BOXES(LETTER('e')));
}

/* Long enough for several trims of the list's memory, which the others' bursts make worthwhile. */
START_TEST(a_group_is_kept_for_thousands_of_frames_while_others_change) {
	frame("2(d)1(ab)");
	static const uint8_t bytes[4000];
	for (int32_t i = 0; i < 2100; i++) {
		if (i % 3 != 0 || !fixture_keep_group(f, 2)) {
			fixture_begin_group(f, 2);
			for (int32_t j = i % 700 == 1 ? 300 : i % 5; j > 0; j--) {
				fixture_add(f,
					(struct dmg_item){
						RECT(j, 20, 2, 2), bytes, (size_t)(i + j), .tag = UINT64_MAX});
			}
			fixture_end_group(f);
		}
		frame("1=");
	}
	assert_boxes(frame("2=1(ab)"), NO_BOXES);
}

START_TEST(a_query_gives_tags_in_paint_order_and_once_each) {
	for (const char *c = "dbcaf"; *c != '\0'; c++) {
		fixture_add(f, (struct dmg_item){LETTER(*c), .tag = (uint64_t)*c});
		fixture_add(f, (struct dmg_item){LETTER(*c), .tag = (uint64_t)*c});
	}
	fixture_end_frame(f);
	assert_tags(BOXES(AFTER('a'), AFTER('c'), AFTER('a')), "dbca");
	assert_tags(BOXES(BOX(26, 0, 30, 99), BOX(0, 0, 99, 4), BOX(0, 14, 99, 99)), "");
	assert_tags(BOXES(BOX(9, 9, 9, 9), BOX(40, 9, 0, 10), RECT(37, 13, 1, 1)), "f");
	assert_tags(NO_BOXES, "");
}

START_TEST(a_tag_that_is_not_consecutive_still_comes_once) {
	for (const char *c = "abacab"; *c != '\0'; c++) {
		dmg_draw_list_add(f->list, &(struct dmg_item){LETTER(*c), .tag = (uint64_t)*c});
	}
	dmg_draw_list_end_frame(f->list, f->damage);
	assert_tags(BOXES(EVERYWHERE), "abc");
}

START_TEST(tags_outlive_the_other_query_and_the_building_of_a_frame) {
	frame("abc");
	struct dmg_tags tags;
	struct dmg_index_ranges ranges;
	assert_ok(dmg_draw_list_query_tags(f->list, BOXES(LETTER('a')), &tags));
	assert_ok(dmg_draw_list_query_indices(f->list, LETTER('c'), &ranges));
	for (int32_t i = 0; i < 5000; i++) {
		dmg_draw_list_add(f->list, &(struct dmg_item){.box = RECT(i, 0, 1, 1)});
	}
	model_check_tags(f->last, BOXES(LETTER('a')), tags, 1);
	model_check_ranges(f->last, LETTER('c'), ranges, 1);
}

START_TEST(any_coordinates_are_safe) {
	const pixman_box32_t boxes[] = {EVERYWHERE, BOX(INT32_MIN, INT32_MIN, INT32_MIN + 1, 5),
		BOX(INT32_MAX - 1, INT32_MAX - 1, INT32_MAX, INT32_MAX), BOX(INT32_MIN, 3, INT32_MAX, 4),
		BOX(INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN), BOX(5, 5, 5, 9), BOX(7, -70000, 9, 70000)};
	for (int first = 0; first < LENGTH(boxes); first++) {
		for (int i = 0; i < LENGTH(boxes); i++) {
			const pixman_box32_t box = boxes[(first + i) % LENGTH(boxes)];
			fixture_add(f, (struct dmg_item){box, .tag = (uint64_t)i});
		}
		fixture_end_frame(f);
		for (int i = 0; i < LENGTH(boxes); i++) {
			fixture_check_queries(f, BOXES(boxes[i]));
		}
	}
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_new_list_is_empty);
	tcase_add_test(tests, insertions_removals_and_edits_damage_only_themselves);
	tcase_add_test(tests, so_they_do_among_identical_items);
	tcase_add_test(tests, a_reordering_damages_only_overlaps);
	tcase_add_test(tests, items_that_share_a_box_differ_in_order);
	tcase_add_test(tests, rows_that_cross_thousands_of_columns_damage_every_crossing);
	tcase_add_test(tests, so_do_rows_that_change_places_with_one_column_each);
	tcase_add_test(tests, every_byte_and_the_length_are_compared);
	tcase_add_test(tests, bytes_are_copied);
	tcase_add_test(tests, a_changed_tag_is_returned_and_damages_nothing);
	tcase_add_test(tests, damage_is_added_to_what_the_accumulator_holds);
	tcase_add_test(tests, a_frame_that_ends_on_full_damage_is_still_remembered);
	tcase_add_test(tests, an_item_that_always_changes_does_so_in_a_kept_group_too);
	tcase_add_test(tests, a_texture_damages_its_readers_for_one_frame);
	tcase_add_test(tests, many_textures_can_change_at_once);
	tcase_add_test(tests, groups_are_compared_item_by_item);
	tcase_add_test(tests, reordered_groups_damage_where_their_items_overlap);
	tcase_add_test(tests, a_group_and_a_loose_item_can_change_places);
	tcase_add_test(tests, a_group_that_comes_or_goes_damages_only_its_items);
	tcase_add_test(tests, a_nested_group_is_part_of_the_outer_one);
	tcase_add_test(tests, a_group_is_kept_once_and_not_inside_another);
	tcase_add_test(tests, a_key_that_was_used_twice_cannot_be_kept);
	tcase_add_test(tests, an_empty_group_can_be_kept);
	tcase_add_test(tests, groups_need_not_be_balanced);
	tcase_add_test(tests, a_group_is_kept_for_thousands_of_frames_while_others_change);
	tcase_add_test(tests, a_query_gives_tags_in_paint_order_and_once_each);
	tcase_add_test(tests, a_tag_that_is_not_consecutive_still_comes_once);
	tcase_add_test(tests, tags_outlive_the_other_query_and_the_building_of_a_frame);
	tcase_add_test(tests, any_coordinates_are_safe);
}
