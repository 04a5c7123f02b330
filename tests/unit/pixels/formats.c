/* Formats that pixman draws, though pixman_format_supported_source() denies it. */
#include <damage/atlas.h>
#include <damage/layer.h>

#include "paint_oracle.h"
#include "scene_fixture.h"

static const pixman_format_code_t unlisted[] = {PIXMAN_rgba_float, PIXMAN_rgb_float, A16B16G16R16};
static const pixman_box32_t all = {0, 0, 20, 9};
static const struct dmg_boxes everywhere = {&all, 1};

static enum dmg_status status_for(pixman_format_code_t format) {
	return pixman_draws(format) ? DMG_OK : DMG_ERROR_FORMAT;
}

START_TEST(an_unlisted_format_is_painted_if_pixman_draws_it) {
	struct random random = {1};
	const pixman_format_code_t format = unlisted[_i];
	struct canvas wide = canvas_create(&random, format, all.x2, all.y2);
	struct canvas other = canvas_create(&random, format, all.x2, all.y2);
	struct canvas narrow = canvas_create(&random, PIXMAN_a8r8g8b8, all.x2, all.y2);
	if (pixman_draws(format)) {
		for (enum paint_op op = BLIT; op < PAINT_OP_COUNT; op++) {
			check_paint_op(op, &random, &narrow, everywhere, wide.image, all, 1, 2);
			check_paint_op(op, &random, &wide, everywhere, narrow.image, all, 2, 1);
		}
		// A blit within one format copies bytes, where pixman would round 16 bits through a float.
		check_paint_op(BLEND_FADED, &random, &wide, everywhere, other.image, all, 0, 0);
	} else {
		ck_assert_int_eq(
			dmg_image_blit(narrow.image, everywhere, wide.image, NULL, 0, 0), DMG_ERROR_FORMAT);
		ck_assert_int_eq(
			dmg_image_blend(wide.image, everywhere, other.image, NULL, 0, 0, 9), DMG_ERROR_FORMAT);
		ck_assert_int_eq(
			dmg_image_fill(wide.image, everywhere, (pixman_color_t){0}), DMG_ERROR_FORMAT);
	}
	canvas_destroy(&narrow);
	canvas_destroy(&other);
	canvas_destroy(&wide);
}

static pixman_image_t *fetch(void *image, uint64_t key) {
	(void)key;
	return image;
}

START_TEST(scenes_layers_and_atlases_take_the_same_formats) {
	struct random random = {2};
	const enum dmg_status status = status_for(unlisted[_i]);
	struct canvas wide = canvas_create(&random, unlisted[_i], all.x2, all.y2);
	struct canvas narrow = canvas_create(&random, PIXMAN_a8r8g8b8, all.x2, all.y2);
	const struct canvas *canvases[] = {&wide, &narrow};
	for (int i = 0; i < 2; i++) {
		const struct scene_fixture fixture =
			scene_fixture_create(canvases[i], canvases[1 - i], true);
		assert_ok(dmg_output_set_scale(fixture.output, 150));
		ck_assert_int_eq(dmg_output_paint(fixture.output, canvases[i]->image, everywhere), status);
		scene_fixture_destroy(&fixture);
	}

	struct dmg_accumulator *damage;
	struct dmg_layer *layer;
	dmg_image_id image;
	assert_ok(dmg_accumulator_create(all.x2, all.y2, NULL, &damage));
	assert_ok(dmg_layer_create(damage, &layer));
	ck_assert_int_eq(dmg_layer_add_image(layer, wide.image, &image), status);
	dmg_layer_destroy(layer);
	dmg_accumulator_destroy(damage);

	const struct dmg_atlas_options options = {
		.size = sizeof(options), .source = fetch, .data = wide.image, .page_size = 64};
	struct dmg_atlas *atlas;
	struct dmg_atlas_slot slot;
	assert_ok(dmg_atlas_create(&options, &atlas));
	ck_assert_int_eq(dmg_atlas_get(atlas, 1, &slot), status);
	dmg_atlas_destroy(atlas);
	canvas_destroy(&narrow);
	canvas_destroy(&wide);
}

void add_tests(TCase *tests) {
	tcase_add_loop_test(
		tests, an_unlisted_format_is_painted_if_pixman_draws_it, 0, LENGTH(unlisted));
	tcase_add_loop_test(
		tests, scenes_layers_and_atlases_take_the_same_formats, 0, LENGTH(unlisted));
}
