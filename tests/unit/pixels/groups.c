/* The painter's groups, large enough for bands and threads, and nested and side by side. */
#include "mix_oracle.h"
#include "scene_fixture.h"
#include "thread_pool.h"

enum {
	WIDTH = 700,
	HEIGHT = 600,
	WINDOWS = 4,
};

struct window {
	pixman_box32_t box;
	uint8_t opacity;
	int32_t radius;
};

static const pixman_box32_t screen = {0, 0, WIDTH, HEIGHT};

static struct window random_window(struct random *random, bool is_faded) {
	const int32_t x = random_between(random, 0, 200), y = random_between(random, 0, 200);
	return (struct window){
		{x, y, random_between(random, 400, WIDTH), random_between(random, 400, HEIGHT)},
		(uint8_t)(is_faded ? random_between(random, 1, 254) : 255), random_between(random, 0, 30)};
}

/* Adds a node that shows its own part of a picture as large as the screen. */
static void add_window(struct dmg_node *parent, struct window window, const struct canvas *picture,
	const struct canvas *expected, const struct mix_format *format) {
	const pixman_box32_t box = window.box;
	const int32_t width = box.x2 - box.x1, height = box.y2 - box.y1;
	struct dmg_node *node;
	assert_ok(dmg_node_create_buffer(parent, width, height, &node));
	const struct dmg_buffer buffer = {sizeof(buffer), .image = picture->image,
		.crop = {box.x1 * 256, box.y1 * 256, width * 256, height * 256}, .is_opaque = true};
	assert_ok(dmg_node_set_buffer(node, &buffer, NULL));
	dmg_node_move(node, box.x1, box.y1);
	assert_ok(dmg_node_set_group_opacity(node, window.opacity));
	assert_ok(dmg_node_set_corner_radius(node, window.radius));

	struct canvas below = canvas_clone(expected);
	composite(PIXMAN_OP_SRC, expected->image, (struct dmg_boxes){&box, 1}, picture->image, screen,
		0, 0, 255);
	expect_mix(expected, &below, format, box, window.opacity, box, window.radius);
	canvas_destroy(&below);
}

static void end_read(void *data, const struct dmg_draw *draw) {
	(void)data, (void)draw;
}

static pixman_image_t *read_as_it_is(void *data, const struct dmg_draw *draw) {
	(void)data;
	return draw->image;
}

START_TEST(groups_give_the_same_pixels_however_they_are_painted) {
	struct random random = {(uint64_t)_i};
	const struct mix_format *format = &mix_formats[_i % 2];
	struct canvas pictures[1 + WINDOWS];
	for (int i = 0; i < LENGTH(pictures); i++) {
		pictures[i] = canvas_create(&random, format->code, WIDTH, HEIGHT);
	}
	struct canvas expected = canvas_clone(&pictures[0]);
	const struct scene_fixture fixture = scene_fixture_create(&expected, &pictures[0], true);
	struct dmg_node *root = dmg_scene_root(fixture.scene), *group;
	add_window(root, random_window(&random, _i & 2), &pictures[1], &expected, format);
	assert_ok(dmg_node_create_group(root, &group));
	const uint8_t opacity = _i & 4 ? 100 : 255;
	assert_ok(dmg_node_set_group_opacity(group, opacity));
	struct canvas below = canvas_clone(&expected);
	for (int i = 2; i < LENGTH(pictures); i++) {
		add_window(group, random_window(&random, _i & 2), &pictures[i], &expected, format);
	}
	expect_mix(&expected, &below, format, screen, opacity, screen, 0);

	struct thread_pool *pool = thread_pool_create(3);
	ck_assert_ptr_nonnull(pool);
	for (int way = 0; way < 6; way++) {
		assert_ok(dmg_output_set_parallel_for(
			fixture.output, way % 3 > 0 ? thread_pool_parallel_for(pool) : NULL));
		const struct dmg_output_listener guards = {sizeof(guards),
			.begin_read = way % 3 > 0 ? read_as_it_is : NULL,
			.end_read = way % 3 == 2 ? end_read : NULL};
		assert_ok(dmg_output_set_listener(fixture.output, &guards));
		const pixman_box32_t parts[] = {
			{0, 0, 333, HEIGHT}, {333, 0, WIDTH, 77}, {333, 77, WIDTH, HEIGHT}};
		struct canvas target = canvas_clone(&expected);
		assert_ok(
			dmg_image_fill(target.image, (struct dmg_boxes){&screen, 1}, random_color(&random)));
		assert_ok(dmg_output_paint(fixture.output, target.image,
			way < 3 ? (struct dmg_boxes){&screen, 1} : (struct dmg_boxes){parts, 3}));
		assert_same_canvas(&target, &expected, (struct dmg_boxes){&screen, 1});
		canvas_destroy(&target);
	}
	scene_fixture_destroy(&fixture);
	thread_pool_destroy(pool);
	for (int i = 0; i < LENGTH(pictures); i++) {
		canvas_destroy(&pictures[i]);
	}
	canvas_destroy(&below);
	canvas_destroy(&expected);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, groups_give_the_same_pixels_however_they_are_painted, 0, 8);
}
