/* The GL painter's own memory, on the heap and in GL, in steady frames and after a burst. */
#include <dlfcn.h>
#include <stdlib.h>

#include "gl_fixture.h"
#include "gl_spy.h"

// The loader allocates before the sanitizers are ready.
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define WRAPPER __attribute__((visibility("default"))) UNCHECKED
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

enum {
	WIDTH = 128,
	HEIGHT = 96,
	BURST = 30000,
	QUIET_FRAMES = 600,
	MAX_BLOCKS = 64,
};

void *__libc_realloc(void *memory, size_t size);
void __libc_free(void *memory);
__attribute__((weak)) void *__interceptor_realloc(void *memory, size_t size);
__attribute__((weak)) void __interceptor_free(void *memory);

/* The blocks that libdamage-egl has from realloc(), which are its arrays. Mesa has threads. */
static _Thread_local struct block {
	void *memory;
	size_t size;
} blocks[MAX_BLOCKS];
static _Thread_local bool is_watching;
static uint64_t allocations;

UNCHECKED static void replace_block(const void *memory, struct block next) {
	for (size_t i = 0; i < MAX_BLOCKS; i++) {
		if (blocks[i].memory == memory) {
			blocks[i] = next;
			return;
		}
	}
}

WRAPPER void *realloc(void *ptr, size_t size) {
	Dl_info caller;
	const bool is_ours = is_watching && dladdr(__builtin_return_address(0), &caller) != 0 &&
		strstr(caller.dli_fname, "libdamage-egl") != NULL;
	void *moved = REAL(realloc)(ptr, size);
	if (is_ours) {
		allocations++;
		replace_block(ptr, (struct block){moved, size});
	}
	return moved;
}

WRAPPER void free(void *ptr) {
	if (is_watching) {
		replace_block(ptr, (struct block){0});
	}
	REAL(free)(ptr);
}

static size_t heap_bytes(void) {
	size_t bytes = 0;
	for (size_t i = 0; i < MAX_BLOCKS; i++) {
		bytes += blocks[i].size;
	}
	return bytes;
}

enum quiet_clip {
	WHOLE,
	PARTIAL,
	EMPTY,
	QUIET_CLIPS,
};

static void paint_quietly(enum quiet_clip kind, int frames) {
	const pixman_box32_t clips[] = {BOX(0, 0, WIDTH, HEIGHT), BOX(0, 0, 60, 60), BOX(0, 0, 0, 0)};
	for (int frame = 0; frame < frames; frame++) {
		require_ok(dmg_sprite_move(fixture.layer, model.sprites[0].id, (float)(frame % 8), 0));
		gl_paint(0, BOXES(clips[kind]));
	}
}

static void start(int variant) {
	gl_fixture_open(variant, WIDTH, HEIGHT, 64, 0);
	is_watching = true;
	fixture_add_image(fixture_make_image(PIXMAN_a8r8g8b8, 2, 2, TEXTURE_OPAQUE));
	for (int i = 0; i < 50; i++) {
		model_add(default_sprite(0, (float)pick(WIDTH), (float)pick(HEIGHT)));
	}
	paint_quietly(WHOLE, 8);
	paint_quietly(PARTIAL, 8);
}

/* Many sprites, images and boxes, in every store. */
static void paint_burst(void) {
	static dmg_sprite_id sprites[BURST];
	static dmg_image_id images[BURST];
	static pixman_box32_t dots[WIDTH * HEIGHT / 2];
	for (int i = 0; i < BURST; i++) {
		require_ok(dmg_layer_add_image(fixture.layer, fixture.images[0], &images[i]));
		require_ok(dmg_sprite_add(
			fixture.layer, images[0], (float)pick(WIDTH), (float)pick(HEIGHT), &sprites[i]));
	}
	for (int i = 0; i < LENGTH(dots); i++) {
		dots[i] = RECT(i * 2 % WIDTH, i * 2 / WIDTH, 1, 1);
	}
	gl_paint_all(0);
	gl_paint(0, (struct dmg_boxes){dots, LENGTH(dots)});
	for (int i = 0; i < BURST; i++) {
		require_ok(dmg_sprite_remove(fixture.layer, sprites[i]));
	}
	for (int i = 0; i < BURST; i++) {
		require_ok(dmg_layer_remove_image(fixture.layer, images[i]));
	}
	gl_paint(0, BOXES(BOX(0, 0, 9, 9)));
}

START_TEST(the_memory_of_a_burst_comes_back) {
	start(_i / QUIET_CLIPS * VERTICES_ON_GLES2);
	const size_t heap = heap_bytes(), storage = spy_storage();
	paint_burst();
	ck_assert_uint_gt(heap_bytes(), heap + 4000000);
	ck_assert_uint_gt(spy_storage(), storage + 4000000);
	paint_quietly((enum quiet_clip)(_i % QUIET_CLIPS), QUIET_FRAMES);
	ck_assert_uint_lt(heap_bytes(), heap + 16384);
	ck_assert_uint_lt(spy_storage(), storage + 16384);
	gl_paint_all(0);
	gl_require_same(gl_read(0), model_paint(fixture.layer));
}
END_TEST

START_TEST(steady_frames_allocate_nothing) {
	start(_i * VERTICES_ON_GLES2);
	ck_assert_uint_gt(allocations, 0);
	allocations = 0;
	for (int round = 0; round < QUIET_FRAMES / 8; round++) {
		paint_quietly(round % 2 == 0 ? WHOLE : PARTIAL, 8);
	}
	ck_assert_uint_eq(allocations, 0);
}
END_TEST

void add_tests(TCase *tests) {
	gl_require_egl();
	tcase_add_checked_fixture(tests, NULL, gl_fixture_close);
	tcase_add_loop_test(tests, the_memory_of_a_burst_comes_back, 0, 2 * QUIET_CLIPS);
	tcase_add_loop_test(tests, steady_frames_allocate_nothing, 0, 2);
}
