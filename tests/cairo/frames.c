/* Frames drawn through dmg_cairo_begin(), against a full repaint by cairo with no clip. */
#include <math.h>

#include "fixture.h"

enum {
	WIDGETS = 6,
	/* How far a widget reaches from its centre. */
	RADIUS = 16,
	MAX_BUFFERS = 3
};

/* fontconfig leaks a few hundred bytes while it reads its configuration. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
	return "leak:libfontconfig";
}

enum style {
	WHOLE_PIXELS_AND_TEXT,
	ISOLATED_PATHS,
	STYLES
};

struct widget {
	double x, y;
	uint64_t seed;
};

struct scene {
	enum style style;
	double scale;
	/* In pixels. */
	int32_t scroll_x, scroll_y;
	struct widget widgets[WIDGETS];
};

static double left_of(const struct scene *scene, const struct widget *widget) {
	return widget->x - RADIUS + scene->scroll_x / scene->scale;
}

static double top_of(const struct scene *scene, const struct widget *widget) {
	return widget->y - RADIUS + scene->scroll_y / scene->scale;
}

static void draw_label(cairo_t *cairo) {
	cairo_set_source_rgb(cairo, 0, 0, 0);
	cairo_move_to(cairo, -10, 4);
	cairo_show_text(cairo, "Ag");
	cairo_new_path(cairo);
}

static void draw_widget(cairo_t *cairo, const struct scene *scene, struct random random) {
	if (scene->style == WHOLE_PIXELS_AND_TEXT) {
		cairo_set_source_rgba(cairo, random_float(&random, 0, 1), 0.3, 0.6, 0.8);
		// Even numbers are whole pixels at every scale tried.
		cairo_rectangle(cairo, -12, -10, 2 * random_between(&random, 1, 12), 20);
		cairo_fill(cairo);
		draw_label(cairo);
		return;
	}
	cairo_t *isolated = NULL;
	require_ok(dmg_cairo_isolate(cairo, -RADIUS, -RADIUS, 2 * RADIUS, 2 * RADIUS, &isolated));
	cairo_set_source_rgba(isolated, random_float(&random, 0, 1), 0.3, 0.6, 0.8);
	random_path(isolated, &random, RADIUS - 5);
	cairo_fill_preserve(isolated);
	random_stroke_style(isolated, &random);
	cairo_stroke(isolated);
	draw_label(isolated);
	require_ok(dmg_cairo_merge(cairo, isolated));
}

static void draw(cairo_t *cairo, const struct scene *scene, bool culls) {
	cairo_set_source_rgb(cairo, 1, 1, 1);
	cairo_paint(cairo);
	for (int i = 0; i < WIDGETS; i++) {
		const struct widget *widget = &scene->widgets[i];
		cairo_save(cairo);
		cairo_translate(cairo, left_of(scene, widget) + RADIUS, top_of(scene, widget) + RADIUS);
		if (!culls || dmg_cairo_needs_drawing(cairo, -RADIUS, -RADIUS, 2 * RADIUS, 2 * RADIUS)) {
			draw_widget(cairo, scene, (struct random){widget->seed});
		}
		cairo_restore(cairo);
	}
}

static void require_full_repaint(pixman_image_t *image, const struct scene *scene) {
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, SIDE, SIDE);
	cairo_surface_set_device_scale(surface, scene->scale, scene->scale);
	cairo_t *cairo = cairo_create(surface);
	draw(cairo, scene, false);
	cairo_surface_flush(surface);
	const uint8_t *full = cairo_image_surface_get_data(surface);
	const uint8_t *partial = (uint8_t *)pixman_image_get_data(image);
	int non_white = 0;
	for (int i = 0; i < SIDE * SIDE * 4; i++) {
		require(full[i] == partial[i], "pixel %d, %d differs", i / 4 % SIDE, i / 4 / SIDE);
		non_white += full[i] != UINT8_MAX;
	}
	require(non_white > 0, "nothing was drawn");
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
}

static struct widget random_widget(struct random *random, double scale) {
	const int32_t positions = (int32_t)(SIDE / scale / 2);
	struct widget widget = {.seed = random_next(random)};
	widget.x = 2 * random_between(random, 0, positions);
	widget.y = 2 * random_between(random, 0, positions);
	return widget;
}

static void damage_widget(struct dmg_tracker *tracker, const struct scene *scene, int index) {
	const struct widget *widget = &scene->widgets[index];
	dmg_accumulator_add_rect(dmg_tracker_damage(tracker),
		(int32_t)floor(left_of(scene, widget) * scene->scale),
		(int32_t)floor(top_of(scene, widget) * scene->scale),
		(int32_t)(2 * RADIUS * scene->scale) + 2, (int32_t)(2 * RADIUS * scene->scale) + 2);
}

static void change(struct dmg_tracker *tracker, struct scene *scene, struct random *random) {
	const int index = random_between(random, 0, WIDGETS - 1);
	damage_widget(tracker, scene, index);
	scene->widgets[index] = random_widget(random, scene->scale);
	damage_widget(tracker, scene, index);
	if (random_one_in(random, 2)) {
		const int32_t x = random_between(random, -8, 8), y = random_between(random, -8, 8);
		dmg_tracker_scroll(tracker, EVERYWHERE, x - scene->scroll_x, y - scene->scroll_y, NO_BOXES);
		scene->scroll_x = x;
		scene->scroll_y = y;
	}
}

static pixman_image_t *create_image(pixman_format_code_t format) {
	return pixman_image_create_bits(format, SIDE, SIDE, NULL, 0);
}

START_TEST(partial_equals_full) {
	struct random random = {(uint64_t)_i};
	struct scene scene = {.style = (enum style)(_i % STYLES), .scale = 1 + _i / STYLES % 3 / 2.0};
	for (int i = 0; i < WIDGETS; i++) {
		scene.widgets[i] = random_widget(&random, scene.scale);
	}
	struct dmg_tracker *tracker;
	const struct dmg_history_options aligned = {
		.size = sizeof(aligned), .align_x = 6, .align_y = 4};
	assert_ok(dmg_tracker_create(SIDE, SIDE, _i < 6 * STYLES ? NULL : &aligned, &tracker));
	pixman_image_t *images[MAX_BUFFERS];
	for (int i = 0; i < MAX_BUFFERS; i++) {
		images[i] = create_image(PIXMAN_a8r8g8b8);
	}
	struct dmg_canvas canvas = {0};
	for (int i = 0; i < 80; i++) {
		change(tracker, &scene, &random);
		canvas.previous = random_one_in(&random, 6) ? NULL : canvas.image;
		canvas.image = images[random_between(&random, 0, MAX_BUFFERS - 1)];
		require_ok(dmg_tracker_begin_buffer(tracker, canvas.image, &canvas.frame));
		cairo_t *cairo = NULL;
		require_ok(dmg_cairo_begin(&canvas, scene.scale, &cairo));
		draw(cairo, &scene, true);
		require_ok(dmg_cairo_end(cairo));
		require_ok(dmg_frame_commit(canvas.frame));
		require_full_repaint(canvas.image, &scene);
	}
	for (int i = 0; i < MAX_BUFFERS; i++) {
		pixman_image_unref(images[i]);
	}
	dmg_tracker_destroy(tracker);
}
END_TEST

START_TEST(begin_copies_a_scroll_and_clips_to_the_rest) {
	struct dmg_tracker *tracker;
	assert_ok(dmg_tracker_create(SIDE, SIDE, NULL, &tracker));
	pixman_image_t *image = create_image(PIXMAN_a8r8g8b8);
	struct dmg_canvas canvas = {.image = image, .previous = image};
	assert_ok(dmg_tracker_begin_age(tracker, 0, &canvas.frame));
	pixman_image_get_data(image)[(size_t)20 * SIDE] = 0xff123456;
	assert_ok(dmg_frame_commit(canvas.frame));

	dmg_tracker_scroll(tracker, EVERYWHERE, 0, -20, NO_BOXES);
	assert_ok(dmg_tracker_begin_age(tracker, 1, &canvas.frame));
	cairo_t *cairo;
	assert_ok(dmg_cairo_begin(&canvas, 2, &cairo));
	cairo_paint(cairo);
	const struct bitmap painted = painted_pixels(cairo);
	ck_assert_uint_eq(bitmap_area(painted), 20 * SIDE + 1);
	ck_assert_uint_eq(pixman_image_get_data(image)[0], 0xff123456);
	bitmap_destroy(painted);

	cairo_push_group(cairo);
	ck_assert_int_eq(dmg_cairo_end(cairo), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_cairo_begin(&canvas, 0, &cairo), DMG_ERROR_INVALID);
	ck_assert_int_eq(dmg_cairo_begin(&canvas, NAN, &cairo), DMG_ERROR_INVALID);
	canvas.image = create_image(PIXMAN_a8b8g8r8);
	ck_assert_int_eq(dmg_cairo_begin(&canvas, 1, &cairo), DMG_ERROR_FORMAT);
	pixman_image_unref(canvas.image);
	pixman_image_unref(image);
	dmg_tracker_destroy(tracker);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_loop_test(tests, partial_equals_full, 0, 7 * STYLES);
	tcase_add_test(tests, begin_copies_a_scroll_and_clips_to_the_rest);
}
