/* Invalid input and the limits of a draw list: the frame is dropped, and the list recovers. */
#include "fixture.h"

enum {
	INVALID_MESHES = 13,
	MEGABYTE = 1000000,
};

static struct list_fixture *f;
static const struct dmg_item square = {.box = {2, 2, 9, 9}};

static void set_up(void) {
	f = fixture_create(1);
	fixture_begin_group(f, 1);
	fixture_add(f, square);
	fixture_end_frame(f);
}

static void tear_down(void) {
	fixture_destroy(f);
}

/* The fixture checks the queries' status, and that both frames damage everything. */
static void assert_dropped(enum dmg_status status) {
	f->status = status;
	fixture_end_frame(f);
	ck_assert(!fixture_keep_group(f, 1));
	fixture_begin_group(f, 1);
	fixture_add(f, square);
	fixture_end_frame(f);
	ck_assert(fixture_keep_group(f, 1));
	assert_boxes(fixture_end_frame(f), NO_BOXES);
}

/* Ends a frame that is too large for the model. */
static void assert_accepted(size_t tag_count) {
	dmg_draw_list_end_frame(f->list, f->damage);
	struct dmg_tags tags;
	assert_ok(dmg_draw_list_query_tags(f->list, BOXES(EVERYWHERE), &tags));
	ck_assert_uint_eq(tags.count, tag_count);
}

START_TEST(null_arguments_are_refused) {
	ck_assert_int_eq(dmg_draw_list_create(NULL), DMG_ERROR_INVALID);
	dmg_draw_list_destroy(NULL);
	struct dmg_tags tags;
	ck_assert_int_eq(dmg_draw_list_query_tags(f->list, BOXES(square.box), NULL), DMG_ERROR_INVALID);
	ck_assert_int_eq(
		dmg_draw_list_query_tags(f->list, (struct dmg_boxes){NULL, 1}, &tags), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_draw_list_query_indices(f->list, square.box, NULL), DMG_ERROR_INVALID);
	dmg_draw_list_add(f->list, NULL);
	assert_dropped(DMG_ERROR_INVALID);
	dmg_draw_list_add_mesh(f->list, NULL);
	assert_dropped(DMG_ERROR_INVALID);
}

START_TEST(an_item_without_its_bytes_drops_the_frame) {
	ck_assert(fixture_keep_group(f, 1));
	fixture_begin_group(f, 2);
	dmg_draw_list_add(f->list, &(struct dmg_item){square.box, .byte_count = 4});
	assert_dropped(DMG_ERROR_INVALID);
}

static struct dmg_mesh valid_mesh(void) {
	static const float vertices[][2] = {{1, 1}, {9, 1}, {9, 9}, {1, 9}};
	static const uint16_t indices[] = {0, 1, 2, 0, 2, 3, 4};
	return (struct dmg_mesh){.size = sizeof(struct dmg_mesh),
		.vertices = vertices,
		.vertex_count = 4,
		.vertex_size = sizeof(*vertices),
		.indices = indices,
		.index_count = 6,
		.index_size = sizeof(*indices),
		.scissor = EVERYWHERE,
		.tag = 1};
}

START_TEST(an_invalid_mesh_drops_the_frame) {
	struct dmg_mesh meshes[INVALID_MESHES], *mesh = meshes;
	for (int i = 0; i < INVALID_MESHES; i++) {
		meshes[i] = valid_mesh();
	}
	mesh++->size = 0;
	mesh++->vertices = NULL;
	mesh++->indices = NULL;
	mesh++->vertex_count = 0;
	mesh++->vertex_count = 2;
	mesh++->vertex_count = 3;
	mesh++->vertex_size = 7;
	mesh++->vertex_size = 1025;
	mesh++->position_offset = 1;
	mesh++->position_offset = SIZE_MAX - 3;
	mesh++->index_size = 1;
	mesh++->index_size = 3;
	mesh++->byte_count = 1;
	ck_assert_ptr_eq(mesh, meshes + INVALID_MESHES);
	dmg_draw_list_add_mesh(f->list, &meshes[_i]);
	assert_dropped(DMG_ERROR_INVALID);
}

START_TEST(indices_that_make_no_triangle_are_not_read) {
	struct dmg_mesh mesh = valid_mesh();
	mesh.index_count = 7;
	fixture_add_mesh(f, &mesh);
	fixture_end_frame(f);
	mesh.vertices = mesh.indices = NULL;
	mesh.vertex_count = mesh.index_count = 0;
	fixture_add_mesh(f, &mesh);
	ck_assert_uint_gt(fixture_end_frame(f).count, 0);
}

static void add_dots(int32_t count) {
	for (int32_t i = 0; i < count; i++) {
		dmg_draw_list_add(
			f->list, &(struct dmg_item){RECT(i % 1000, i / 1000, 1, 1), .tag = (uint64_t)i / 1000});
	}
}

START_TEST(items_are_limited_and_kept_ones_count) {
	dmg_draw_list_begin_group(f->list, 2);
	add_dots(DMG_MAX_ITEMS);
	dmg_draw_list_add(f->list, &(struct dmg_item){.box = {5, 5, 5, 5}});
	assert_accepted(DMG_MAX_ITEMS / 1000);
	ck_assert(dmg_draw_list_keep_group(f->list, 2));
	if (_i == 0) {
		add_dots(1);
	} else {
		const struct dmg_mesh mesh = valid_mesh();
		dmg_draw_list_add_mesh(f->list, &mesh);
	}
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
}

START_TEST(groups_are_limited) {
	for (uint64_t count = DMG_MAX_ITEMS; count <= DMG_MAX_ITEMS + 1; count++) {
		for (uint64_t key = 0; key < count; key++) {
			dmg_draw_list_begin_group(f->list, key);
			dmg_draw_list_end_group(f->list);
		}
		if (count == DMG_MAX_ITEMS) {
			assert_accepted(0);
		}
	}
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
}

START_TEST(changed_textures_are_limited) {
	for (uint64_t count = DMG_MAX_ITEMS; count <= DMG_MAX_ITEMS + 1; count++) {
		for (uint64_t texture = 0; texture < count; texture++) {
			dmg_draw_list_damage_texture(f->list, texture);
		}
		if (count == DMG_MAX_ITEMS) {
			assert_accepted(0);
		}
	}
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
}

START_TEST(bytes_are_limited_and_kept_ones_count) {
	static uint8_t bytes[MEGABYTE];
	dmg_draw_list_begin_group(f->list, 2);
	for (int i = 0; i < DMG_MAX_ITEM_BYTES / MEGABYTE; i++) {
		dmg_draw_list_add(
			f->list, &(struct dmg_item){square.box, bytes, .byte_count = sizeof(bytes)});
	}
	assert_accepted(1);
	dmg_draw_list_add(f->list, &(struct dmg_item){square.box, bytes, .byte_count = 1});
	ck_assert(!dmg_draw_list_keep_group(f->list, 2));
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
}

START_TEST(a_byte_count_does_not_overflow) {
	struct dmg_mesh mesh = valid_mesh();
	mesh.bytes = &mesh;
	mesh.byte_count = SIZE_MAX - 3;
	dmg_draw_list_add_mesh(f->list, &mesh);
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
	dmg_draw_list_add(f->list, &(struct dmg_item){square.box, &mesh, .byte_count = 8});
	dmg_draw_list_add(f->list, &(struct dmg_item){square.box, &mesh, .byte_count = SIZE_MAX - 3});
	assert_dropped(DMG_ERROR_TOO_MANY_ITEMS);
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, null_arguments_are_refused);
	tcase_add_test(tests, an_item_without_its_bytes_drops_the_frame);
	tcase_add_loop_test(tests, an_invalid_mesh_drops_the_frame, 0, INVALID_MESHES);
	tcase_add_test(tests, indices_that_make_no_triangle_are_not_read);
	tcase_add_loop_test(tests, items_are_limited_and_kept_ones_count, 0, 2);
	tcase_add_test(tests, groups_are_limited);
	tcase_add_test(tests, changed_textures_are_limited);
	tcase_add_test(tests, bytes_are_limited_and_kept_ones_count);
	tcase_add_test(tests, a_byte_count_does_not_overflow);
}
