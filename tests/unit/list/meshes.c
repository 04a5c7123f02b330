/* How little the meshes of a draw list damage, and which indices come back. */
#include <float.h>
#include <math.h>

#include "fixture.h"

enum {
	MAX_QUADS = 64,
	PITCH = 16,
	WIDTH = MASK_WIDTH * PITCH,
	HEIGHT = MASK_HEIGHT * PITCH,
};

struct vertex {
	uint32_t color;
	float x, y;
};

static struct list_fixture *f;
static struct vertex vertices[4 * MAX_QUADS];
static uint16_t indices[6 * MAX_QUADS];
static struct dmg_mesh mesh;

static void set_up(void) {
	f = fixture_create(PITCH);
	mesh = (struct dmg_mesh){.size = sizeof(mesh),
		.vertices = vertices,
		.vertex_size = sizeof(*vertices),
		.position_offset = offsetof(struct vertex, x),
		.indices = indices,
		.index_size = sizeof(*indices),
		.scissor = BOX(0, 0, WIDTH, HEIGHT),
		.tag = 9};
}

static void tear_down(void) {
	fixture_destroy(f);
}

/* A fan of three or four corners. */
static void add_polygon(const float (*corners)[2], size_t count) {
	static const size_t order[] = {0, 1, 2, 0, 2, 3};
	for (size_t i = 0; i < 3 * (count - 2); i++) {
		indices[mesh.index_count++] = (uint16_t)(mesh.vertex_count + order[i]);
	}
	for (size_t i = 0; i < count; i++) {
		vertices[mesh.vertex_count++] = (struct vertex){0, corners[i][0], corners[i][1]};
	}
}

#define TRIANGLE(...) add_polygon((const float[][2]){__VA_ARGS__}, 3)
#define QUAD(...) add_polygon((const float[][2]){__VA_ARGS__}, 4)

static void add_rectangle(float x1, float y1, float x2, float y2) {
	QUAD({x1, y1}, {x2, y1}, {x2, y2}, {x1, y2});
}

/* A row of glyphs, 20 pixels apart, with none at `gap`. */
static void set_text(int count, int gap) {
	mesh.vertex_count = mesh.index_count = 0;
	for (int i = 0; i < count; i++) {
		if (i != gap) {
			add_rectangle((float)(20 * i + 10), 30, (float)(20 * i + 20), 50);
		}
	}
}

#define GLYPH(i) BOX(20 * (i) + 10, 30, 20 * (i) + 20, 50)

static struct dmg_boxes frame(void) {
	fixture_add_mesh(f, &mesh);
	return fixture_end_frame(f);
}

/* The damage holds the box, and reaches at most a pixel past it. */
static void assert_about(struct dmg_boxes damage, pixman_box32_t box) {
	ck_assert(boxes_contain(damage, BOXES(box)));
	ck_assert(boxes_contain(BOXES(BOX(box.x1 - 1, box.y1 - 1, box.x2 + 1, box.y2 + 1)), damage));
}

static void assert_one_range(pixman_box32_t box, uint32_t first, uint32_t count) {
	struct dmg_index_ranges ranges;
	assert_ok(dmg_draw_list_query_indices(f->list, box, &ranges));
	ck_assert_uint_eq(ranges.count, 1);
	ck_assert_uint_eq(ranges.items[0].tag, mesh.tag);
	ck_assert_uint_eq(ranges.items[0].first, first);
	ck_assert_uint_eq(ranges.items[0].count, count);
}

START_TEST(a_changed_vertex_damages_only_its_quad) {
	set_text(20, -1);
	frame();
	assert_boxes(frame(), NO_BOXES);
	for (int corner = 0; corner < 4; corner++) {
		vertices[4 * 7 + corner].color++;
		assert_about(frame(), GLYPH(7));
	}
}

START_TEST(an_inserted_quad_renumbers_the_rest_without_damaging_them) {
	set_text(20, 3);
	frame();
	assert_one_range(GLYPH(10), 6 * 9, 6);
	set_text(20, -1);
	assert_about(frame(), GLYPH(3));
	assert_one_range(GLYPH(10), 6 * 10, 6);
}

START_TEST(a_draw_call_that_is_split_damages_nothing) {
	set_text(20, -1);
	frame();
	struct dmg_mesh rest = mesh;
	mesh.index_count = 6 * 8;
	rest.indices = indices + mesh.index_count;
	rest.index_count -= mesh.index_count;
	rest.tag++;
	fixture_add_mesh(f, &mesh);
	fixture_add_mesh(f, &rest);
	assert_boxes(fixture_end_frame(f), NO_BOXES);
}

START_TEST(a_scissor_that_moves_damages_only_the_quads_that_it_cuts) {
	set_text(20, -1);
	mesh.scissor.x2 = 215;
	frame();
	mesh.scissor.x2 = 217;
	const struct dmg_boxes damage = frame();
	ck_assert(boxes_contain(damage, BOXES(BOX(215, 30, 217, 50))));
	ck_assert(boxes_contain(BOXES(BOX(209, 29, 217, 51)), damage));
}

START_TEST(an_empty_scissor_hides_all) {
	set_text(20, -1);
	mesh.scissor = BOX(0, 0, 0, 0);
	assert_boxes(frame(), NO_BOXES);
}

START_TEST(origin_and_scale_place_the_mesh) {
	add_rectangle(110, 220, 130, 260);
	mesh.origin_x = 100;
	mesh.origin_y = 300;
	mesh.scale_x = 1.25F;
	mesh.scale_y = -1.5F;
	assert_about(frame(), BOX(12, 60, 38, 120));
}

START_TEST(a_move_within_a_pixel_is_a_change) {
	add_rectangle(10.25F, 10.25F, 20.25F, 20.25F);
	frame();
	float *const fields[] = {&mesh.origin_x, &mesh.origin_y, &mesh.scale_x, &mesh.scale_y};
	*fields[_i] = _i < 2 ? -0.25F : 1.01F;
	assert_about(frame(), BOX(10, 10, 21, 21));
}

START_TEST(state_and_texture_are_compared) {
	set_text(1, -1);
	mesh.bytes = "add";
	mesh.byte_count = 3;
	frame();
	mesh.bytes = "adz";
	assert_about(frame(), GLYPH(0));
	mesh.texture = 5;
	assert_about(frame(), GLYPH(0));
	fixture_damage_texture(f, 5);
	assert_about(frame(), GLYPH(0));
}

START_TEST(the_other_diagonal_of_a_quad_is_a_change) {
	set_text(1, -1);
	frame();
	indices[2] = 3;
	indices[3] = 1;
	assert_about(frame(), GLYPH(0));
}

START_TEST(neighbouring_triangles_come_as_one_range) {
	set_text(20, -1);
	TRIANGLE({500, 500}, {510, 500}, {500, 510});
	mesh.index_count += 2;
	frame();
	assert_one_range(BOX(75, 0, 135, 99), 6 * 3, 6 * 4);
	assert_one_range(EVERYWHERE, 0, 6 * 20 + 3);
}

START_TEST(ranges_do_not_join_across_meshes_with_one_tag) {
	set_text(2, -1);
	struct dmg_mesh first = mesh;
	first.index_count = 6;
	dmg_draw_list_add_mesh(f->list, &first);
	dmg_draw_list_add_mesh(f->list, &first);
	dmg_draw_list_add(f->list, &(struct dmg_item){GLYPH(0), .tag = mesh.tag});
	dmg_draw_list_add(f->list, &(struct dmg_item){GLYPH(0), .tag = mesh.tag});
	dmg_draw_list_add_mesh(f->list, &mesh);
	dmg_draw_list_end_frame(f->list, f->damage);
	struct dmg_index_ranges ranges;
	assert_ok(dmg_draw_list_query_indices(f->list, EVERYWHERE, &ranges));
	static const uint32_t counts[] = {6, 6, 0, 0, 12};
	ck_assert_uint_eq(ranges.count, LENGTH(counts));
	for (int i = 0; i < LENGTH(counts); i++) {
		ck_assert_uint_eq(ranges.items[i].count, counts[i]);
	}
}

START_TEST(a_long_diagonal_damages_little_and_comes_back_once) {
	const float lines[][4] = {
		{10, 10, 1000, 750}, {1000, 20, 30, 700}, {5, 300, 1020, 500}, {400, 760, 600, 3}};
	const float x1 = lines[_i][0], y1 = lines[_i][1], x2 = lines[_i][2], y2 = lines[_i][3];
	QUAD({x1, y1}, {x2, y2}, {x2 + 2, y2 + 1}, {x1 + 2, y1 + 1});
	const double area = (double)dmg_boxes_area(frame());
	ck_assert_double_lt(area, 40 * hypotf(x2 - x1, y2 - y1));
	assert_one_range(EVERYWHERE, 0, 6);
	assert_one_range(RECT((int32_t)(x1 + x2) / 2 - 50, (int32_t)(y1 + y2) / 2 - 50, 99, 99), 0, 6);
	struct dmg_index_ranges ranges;
	assert_ok(dmg_draw_list_query_indices(f->list, RECT((int32_t)x1, (int32_t)y2, 9, 9), &ranges));
	ck_assert_uint_eq(ranges.count, 0);
}

START_TEST(triangles_that_reach_far_outside_cover_the_screen) {
	const float sizes[] = {4e3F, 1e5F, 1e7F, 3e9F, 1e20F, FLT_MAX};
	const float far = sizes[_i];
	TRIANGLE({-far, -far}, {far, -far}, {0, far});
	mesh.scale_x = mesh.scale_y = 2;
	mesh.scissor = EVERYWHERE;
	assert_boxes(frame(), BOXES(BOX(0, 0, WIDTH, HEIGHT)));
	assert_one_range(RECT(500, 500, 1, 1), 0, 3);
}

START_TEST(a_number_that_is_not_finite_stays_in_its_scissor_and_settles) {
	const float values[] = {NAN, INFINITY, -INFINITY};
	set_text(3, -1);
	mesh.scissor = BOX(5, 5, 300, 200);
	frame();
	float *const fields[] = {&vertices[5].x, &mesh.origin_y, &mesh.scale_x};
	*fields[_i / 3] = values[_i % 3];
	const struct dmg_boxes damage = frame();
	ck_assert(boxes_contain(damage, BOXES(GLYPH(1))));
	ck_assert(boxes_contain(BOXES(mesh.scissor), damage));
	assert_boxes(frame(), NO_BOXES);
}

START_TEST(degenerate_triangles_do_not_hide_their_neighbours) {
	TRIANGLE({40, 40}, {40, 40}, {40, 40});
	TRIANGLE({0, 0}, {700, 700}, {350, 350});
	add_rectangle(90, 90, 90, 300);
	QUAD({100, 100}, {100, 100}, {400, 100}, {100, 400});
	ck_assert(boxes_contain(frame(), BOXES(BOX(100, 100, 250, 250))));
}

START_TEST(wide_indices_reach_past_65535) {
	static struct vertex many[70000];
	many[69999] = (struct vertex){0, 100, 100};
	many[65536] = (struct vertex){0, 120, 100};
	many[40000] = (struct vertex){0, 100, 120};
	mesh.vertices = many;
	mesh.vertex_count = LENGTH(many);
	mesh.indices = (const uint32_t[]){69999, 65536, 40000};
	mesh.index_size = sizeof(uint32_t);
	mesh.index_count = 3;
	assert_about(frame(), BOX(100, 100, 120, 120));
}

START_TEST(the_largest_vertices_are_compared_to_their_end) {
	static float large[3][256] = {{10, 10}, {30, 10}, {10, 30}};
	TRIANGLE({0, 0}, {0, 0}, {0, 0});
	mesh.vertices = large;
	mesh.vertex_size = sizeof(*large);
	mesh.position_offset = 0;
	frame();
	large[2][255]++;
	assert_about(frame(), BOX(10, 10, 30, 30));
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_changed_vertex_damages_only_its_quad);
	tcase_add_test(tests, an_inserted_quad_renumbers_the_rest_without_damaging_them);
	tcase_add_test(tests, a_draw_call_that_is_split_damages_nothing);
	tcase_add_test(tests, a_scissor_that_moves_damages_only_the_quads_that_it_cuts);
	tcase_add_test(tests, an_empty_scissor_hides_all);
	tcase_add_test(tests, origin_and_scale_place_the_mesh);
	tcase_add_loop_test(tests, a_move_within_a_pixel_is_a_change, 0, 4);
	tcase_add_test(tests, state_and_texture_are_compared);
	tcase_add_test(tests, the_other_diagonal_of_a_quad_is_a_change);
	tcase_add_test(tests, neighbouring_triangles_come_as_one_range);
	tcase_add_test(tests, ranges_do_not_join_across_meshes_with_one_tag);
	tcase_add_loop_test(tests, a_long_diagonal_damages_little_and_comes_back_once, 0, 4);
	tcase_add_loop_test(tests, triangles_that_reach_far_outside_cover_the_screen, 0, 6);
	tcase_add_loop_test(tests, a_number_that_is_not_finite_stays_in_its_scissor_and_settles, 0, 9);
	tcase_add_test(tests, degenerate_triangles_do_not_hide_their_neighbours);
	tcase_add_test(tests, wide_indices_reach_past_65535);
	tcase_add_test(tests, the_largest_vertices_are_compared_to_their_end);
}
