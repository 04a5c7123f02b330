/* Meshes with has_flat_fills, against the pixels of a rasterizer of their own. */
#include <string.h>

#include "support/box.h"
#include "support/random.h"
#include "support/suite.h"

enum {
	WIDTH = 112,
	HEIGHT = 88,
	QUADS = 5,
};

struct vertex {
	uint32_t color;
	float x, y;
	uint32_t u;
};

/* Each is a mesh of its own. */
struct quad {
	struct vertex vertices[4];
	uint16_t indices[6];
	pixman_box32_t scissor;
	uint64_t texture;
	uint8_t blend;
};

static struct dmg_draw_list *list;
static struct dmg_accumulator *damage;

static void set_up(void) {
	assert_ok(dmg_draw_list_create(&list));
	assert_ok(dmg_accumulator_create(WIDTH, HEIGHT, NULL, &damage));
}

static void tear_down(void) {
	dmg_accumulator_destroy(damage);
	dmg_draw_list_destroy(list);
}

static struct quad rectangle(float x1, float y1, float x2, float y2) {
	return (struct quad){
		.vertices = {{0, x1, y1, 0}, {0, x2, y1, 0}, {0, x2, y2, 0}, {0, x1, y2, 0}},
		.indices = {0, 1, 2, 0, 2, 3},
		.scissor = {0, 0, WIDTH, HEIGHT}};
}

/* Returns the pixels of the damage. */
static int frame(const struct quad *quads, int count, bool has_flat_fills) {
	for (const struct quad *quad = quads; quad < quads + count; quad++) {
		dmg_draw_list_add_mesh(list,
			&(struct dmg_mesh){.size = sizeof(struct dmg_mesh),
				.vertices = quad->vertices,
				.vertex_count = 4,
				.vertex_size = sizeof(struct vertex),
				.position_offset = offsetof(struct vertex, x),
				.indices = quad->indices,
				.index_count = 6,
				.index_size = sizeof(uint16_t),
				.scissor = quad->scissor,
				.bytes = &quad->blend,
				.byte_count = 1,
				.texture = quad->texture,
				.has_flat_fills = has_flat_fills});
	}
	dmg_accumulator_clear(damage);
	dmg_draw_list_end_frame(list, damage);
	const struct dmg_boxes boxes = dmg_accumulator_boxes(damage);
	int area = 0;
	for (size_t i = 0; i < boxes.count; i++) {
		area += (boxes.items[i].x2 - boxes.items[i].x1) * (boxes.items[i].y2 - boxes.items[i].y1);
	}
	return area;
}

START_TEST(a_moved_fill_damages_its_edges_only_if_asked) {
	const struct quad before = rectangle(10, 10, 90, 70), after = rectangle(13, 10, 93, 70);
	frame(&before, 1, _i);
	ck_assert_int_eq(frame(&after, 1, _i), 83 * 60 - (_i ? 75 * 58 : 0));
	ck_assert_int_eq(frame(&after, 1, _i), 0);
}

START_TEST(many_fills_as_low_as_a_button_damage_only_their_edges) {
	struct quad quads[100];
	int area = 0;
	for (int x = 10; x <= 13; x += 3) {
		for (size_t i = 0; i < sizeof(quads) / sizeof(*quads); i++) {
			quads[i] = rectangle((float)x, 10, (float)x + 60, 26);
		}
		area = frame(quads, (int)(sizeof(quads) / sizeof(*quads)), true);
	}
	ck_assert_int_eq(area, 63 * 16 - 55 * 14);
}

START_TEST(an_inserted_fill_damages_only_itself) {
	const struct quad quads[] = {rectangle(0, 0, 50, 50), rectangle(40, 30, 110, 85)};
	frame(quads + 1, 1, true);
	ck_assert_int_eq(frame(quads, 2, true), 50 * 50);
}

static double cross(const struct vertex *a, const struct vertex *b, double x, double y) {
	return ((double)b->x - a->x) * (y - a->y) - ((double)b->y - a->y) * (x - a->x);
}

/* What a triangle gives a sample: its interpolated attributes, or -1 outside. */
static int64_t shade(const struct quad *quad, const uint16_t *indices, double x, double y) {
	const struct vertex *a = &quad->vertices[indices[0]], *b = &quad->vertices[indices[1]],
						*c = &quad->vertices[indices[2]];
	const double area = cross(a, b, c->x, c->y);
	const double to_b = cross(c, a, x, y) / area, to_c = cross(a, b, x, y) / area;
	if (!(to_b > 0 && to_c > 0 && to_b + to_c < 1)) {
		return -1;
	}
	const double first = a->color + 4 * a->u;
	return (int64_t)(1000 *
		(first + to_b * (b->color + 4 * b->u - first) + to_c * (c->color + 4 * c->u - first)));
}

/* A hash of all that is blended into samples near two corners of the pixel, in order. */
static uint64_t pixel(const struct quad *quads, int x, int y) {
	uint64_t hash = 0;
	for (const struct quad *quad = quads; quad < quads + QUADS; quad++) {
		for (int i = 0; i < 4 && box_contains_point(quad->scissor, x, y); i++) {
			const int64_t value = shade(quad, quad->indices + i % 2 * 3,
				x + (i < 2 ? 0.0713 : 0.9137), y + (i < 2 ? 0.0971 : 0.9311));
			if (value >= 0) {
				hash = hash * 1000003 + 1 + (uint64_t)value * 8 + quad->texture * 4 +
					quad->blend * 2U + (i < 2);
			}
		}
	}
	return hash;
}

static void move_edges(struct quad *quad, struct random *random) {
	struct vertex *v = quad->vertices;
	v[0].x = v[3].x = (float)random_between(random, -20, 120) / 4;
	v[0].y = v[1].y = (float)random_between(random, -20, 80) / 4;
	v[1].x = v[2].x = WIDTH - (float)random_between(random, -20, 120) / 4;
	v[2].y = v[3].y = HEIGHT - (float)random_between(random, -20, 80) / 4;
}

static void edit(struct quad *quads, struct random *random) {
	static const uint16_t orders[][6] = {
		{0, 1, 2, 0, 2, 3}, {0, 1, 3, 1, 2, 3}, {0, 1, 2, 0, 1, 3}};
	struct quad *quad = &quads[random_between(random, 0, QUADS - 1)];
	struct vertex *corner = &quad->vertices[random_between(random, 0, 3)];
	const struct quad old = *quad;
	switch (random_between(random, 0, 15)) {
	case 0:
		*quad = quads[0];
		quads[0] = old;
		break;
	case 1:
		quad->scissor.x1 = random_between(random, 0, 30);
		quad->scissor.y2 = random_between(random, 60, HEIGHT);
		break;
	case 2:
		quad->texture ^= 1;
		break;
	case 3:
		quad->blend ^= 1;
		break;
	case 4:
		for (int i = 0; i < 4; i++) {
			quad->vertices[i].color ^= 1;
		}
		break;
	case 5:
		*(random_one_in(random, 2) ? &corner->color : &corner->u) ^= 1;
		break;
	case 6:
		corner->x += (float)random_between(random, -9, 9);
		break;
	case 7:
		memcpy(quad->indices, orders[random_between(random, 0, 2)], sizeof(quad->indices));
		break;
	case 8:
	case 9:
		*quad = rectangle(0, 0, 0, 0);
		// Falls through.
	default:
		move_edges(quad, random);
	}
}

START_TEST(every_pixel_that_changes_is_damaged) {
	static uint64_t screen[HEIGHT][WIDTH];
	memset(screen, 0, sizeof(screen));
	struct random random = {7};
	struct quad quads[QUADS];
	for (int i = 0; i < QUADS; i++) {
		quads[i] = rectangle(0, 0, 0, 0);
		move_edges(&quads[i], &random);
	}
	for (int round = 0; round < test_rounds(600); round++) {
		for (int edits = random_between(&random, 1, 3); edits > 0; edits--) {
			edit(quads, &random);
		}
		frame(quads, QUADS, true);
		const struct dmg_boxes boxes = dmg_accumulator_boxes(damage);
		for (int y = 0; y < HEIGHT; y++) {
			for (int x = 0; x < WIDTH; x++) {
				const uint64_t value = pixel(quads, x, y);
				bool is_right = value == screen[y][x];
				for (size_t i = 0; !is_right && i < boxes.count; i++) {
					is_right = box_contains_point(boxes.items[i], x, y);
				}
				if (!is_right) {
					ck_abort_msg("round %d leaves %d, %d stale", round, x, y);
				}
				screen[y][x] = value;
			}
		}
	}
}

void add_tests(TCase *tests) {
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, a_moved_fill_damages_its_edges_only_if_asked, 0, 2);
	tcase_add_test(tests, many_fills_as_low_as_a_button_damage_only_their_edges);
	tcase_add_test(tests, an_inserted_fill_damages_only_itself);
	tcase_add_test(tests, every_pixel_that_changes_is_damaged);
}
