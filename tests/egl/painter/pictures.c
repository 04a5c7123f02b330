/* What the GL painter draws, against the CPU painter and against its own full frames. */
#include "gl_fixture.h"

enum {
	WIDTH = 141,
	HEIGHT = 93
};

static const uint32_t RED = 0xffff0000, SHADE = 0x80000000;

/* Buffers 0 and 1 alternate, and the last gets the full frame. */
static void present_in_part(void) {
	const int buffer = fixture.frames % 2;
	struct dmg_frame *frame = NULL;
	require_ok(dmg_tracker_begin_buffer(fixture.tracker, fixture.buffers[buffer], &frame));
	gl_paint(buffer, dmg_frame_repaint(frame));
	require_ok(dmg_frame_commit(frame));
	gl_paint_all(FRAMEBUFFER_COUNT - 1);
	gl_require_same(gl_read(buffer), gl_read(FRAMEBUFFER_COUNT - 1));
	fixture.frames++;
}

START_TEST(partial_frames_equal_full_ones_and_match_the_cpu) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	model.is_plain = true;
	gl_populate(8 + _i * 3);
	for (int frame = 0; frame < 50; frame++) {
		model.is_plain = frame < 5;
		model_change_at_random();
		present_in_part();
		gl_compare_with_cpu(FRAMEBUFFER_COUNT - 1);
	}
}
END_TEST

START_TEST(tiny_and_huge_values_paint_the_same_in_part_and_in_full) {
	gl_fixture_open(_i * (VARIANT_COUNT + 1), WIDTH, HEIGHT, 0, 0);
	model.is_extreme = true;
	gl_populate(20);
	for (int frame = 0; frame < 50; frame++) {
		model_change_at_random();
		present_in_part();
	}
}
END_TEST

START_TEST(only_the_clip_is_painted_and_each_pixel_once) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(60);
	model_add(default_sprite(model_add_flat_image(WIDTH, HEIGHT, SHADE), 0, 0));
	gl_paint_all(1);
	for (int boxes = 0; boxes < 300; boxes = boxes * 2 + 1) {
		pixman_region32_t clip;
		pixman_region32_init(&clip);
		for (int i = 0; i < boxes; i++) {
			const pixman_box32_t box = random_box(&fixture.random, WIDTH, HEIGHT, 3 + 90 / boxes);
			pixman_region32_union_rect(&clip, &clip, box.x1, box.y1, (unsigned)(box.x2 - box.x1),
				(unsigned)(box.y2 - box.y1));
		}
		glBindFramebuffer(GL_FRAMEBUFFER, gl.framebuffers[0]);
		glDisable(GL_SCISSOR_TEST);
		glClearColor(1, 0, 1, 1);
		glClear(GL_COLOR_BUFFER_BIT);
		gl_paint(0, dmg_boxes_from_region(&clip));
		pixman_image_t *expected = gl_read(1);
		for (int32_t i = 0; i < WIDTH * HEIGHT; i++) {
			if (!pixman_region32_contains_point(&clip, i % WIDTH, i / WIDTH, NULL)) {
				*pixel_of(expected, i % WIDTH, i / WIDTH) = 0xffff00ff;
			}
		}
		gl_require_same(gl_read(0), expected);
		pixman_region32_fini(&clip);
	}
}
END_TEST

START_TEST(edges_on_pixel_centres_and_a_scaled_pixel_come_out_as_on_the_cpu) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	const int images[] = {model_add_flat_image(1, 1, RED), model_add_flat_image(1, 1, SHADE)};
	for (int i = 0; i < 32; i++) {
		// In two rows that touch, the lower with its edges on centres.
		const float shift = i < 16 ? 0 : 0.5F;
		struct posed_sprite posed =
			default_sprite(images[i % 2], (float)(10 + i % 16 * 4) + shift, i < 16 ? 20 : 24.5F);
		posed.scale_x = i & 2 ? -4 : 4;
		posed.scale_y = i & 4 ? -4 : 4;
		posed.origin_x = posed.origin_y = 0.5F;
		posed.filter = i & 8 ? DMG_FILTER_NEAREST : DMG_FILTER_BILINEAR;
		model_add(posed);
	}
	gl_paint_all(0);
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}
END_TEST

/* Leaves the kind of state that another renderer in the same context might. */
static void disturb_state(void) {
	const GLenum switches[] = {
		GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_DITHER, GL_SCISSOR_TEST, GL_STENCIL_TEST};
	for (int i = 0; i < LENGTH(switches); i++) {
		glEnable(switches[i]);
	}
	glCullFace(GL_FRONT_AND_BACK);
	glScissor(1, 1, 2, 2);
	glViewport(5, 5, 9, 9);
	glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
	glBlendFunc(GL_DST_COLOR, GL_ONE);
	glBlendEquation(GL_FUNC_SUBTRACT);
	glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
	glUseProgram(0);
	glBindBuffer(GL_ARRAY_BUFFER, 0);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
	for (GLuint i = 0; i < 8; i++) {
		glActiveTexture(GL_TEXTURE0 + i);
		glBindTexture(GL_TEXTURE_2D, 0);
		glVertexAttribPointer(i, 1, GL_BYTE, GL_FALSE, 0, NULL);
		glDisableVertexAttribArray(i);
	}
	if (gl.variant == VERTICES_ON_GLES2) {
		return;
	}
	GLuint buffer = 0, sampler = 0, array = 0;
	glGenBuffers(1, &buffer);
	glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
	glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
	glPixelStorei(GL_UNPACK_SKIP_ROWS, 2);
	glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
	glEnable(GL_RASTERIZER_DISCARD);
	glGenSamplers(1, &sampler);
	for (GLuint i = 0; i < 8; i++) {
		glBindSampler(i, sampler);
		glVertexAttribDivisor(i, 2);
	}
	glGenVertexArrays(1, &array);
	glBindVertexArray(array);
}

START_TEST(the_callers_gl_state_does_not_matter_and_the_framebuffer_stays_bound) {
	gl_fixture_open(_i, WIDTH, HEIGHT, 0, 0);
	gl_populate(30);
	fixture_set_background(
		fixture.color, fixture_make_image(PIXMAN_x8r8g8b8, 99, 77, TEXTURE_OPAQUE));
	for (int frame = 0; frame < 6; frame++) {
		disturb_state();
		present_in_part();
		disturb_state();
		gl_paint_all(FRAMEBUFFER_COUNT - 1);
		GLint bound = 0;
		glGetIntegerv(GL_FRAMEBUFFER_BINDING, &bound);
		ck_assert_int_eq(bound, gl.framebuffers[FRAMEBUFFER_COUNT - 1]);
		gl_compare_with_cpu(FRAMEBUFFER_COUNT - 1);
		model_change_at_random();
	}
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(
		tests, partial_frames_equal_full_ones_and_match_the_cpu, 0, 2 * VARIANT_COUNT);
	tcase_add_loop_test(
		tests, tiny_and_huge_values_paint_the_same_in_part_and_in_full, 0, VARIANT_COUNT);
	tcase_add_loop_test(tests, only_the_clip_is_painted_and_each_pixel_once, 0, 2 * VARIANT_COUNT);
	tcase_add_loop_test(tests, edges_on_pixel_centres_and_a_scaled_pixel_come_out_as_on_the_cpu, 0,
		2 * VARIANT_COUNT);
	tcase_add_loop_test(tests, the_callers_gl_state_does_not_matter_and_the_framebuffer_stays_bound,
		0, VARIANT_COUNT);
}
