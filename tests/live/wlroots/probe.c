/* The least of a wlroots 0.18 compositor. It prints what the preload may have changed. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wlr/backend/headless.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_buffer.h>
#include <wlr/types/wlr_damage_ring.h>
#include <wlr/util/box.h>

static void print_ring(void) {
	struct wlr_damage_ring ring;
	struct wlr_buffer buffer = {0};
	pixman_region32_t by_age, by_buffer;
	wl_signal_init(&buffer.events.destroy);
	pixman_region32_init(&by_age);
	pixman_region32_init(&by_buffer);
	wlr_damage_ring_init(&ring);
	wlr_damage_ring_set_bounds(&ring, 1000, 1000);
	wlr_damage_ring_rotate_buffer(&ring, &buffer, &by_buffer);
	for (int i = 0; i < 30; i++) {
		wlr_damage_ring_add_box(&ring, &(struct wlr_box){30 * i, 30 * i, 10, 10});
	}
	wlr_damage_ring_get_buffer_damage(&ring, 1, &by_age);
	wlr_damage_ring_rotate_buffer(&ring, &buffer, &by_buffer);
	printf("rects %d %d\n", pixman_region32_n_rects(&by_age), pixman_region32_n_rects(&by_buffer));
	wlr_damage_ring_finish(&ring);
	pixman_region32_fini(&by_age);
	pixman_region32_fini(&by_buffer);
}

/* As a plug-in that is loaded later would: the name is not among this program's symbols. */
static void print_late_accessor(struct wlr_renderer *renderer) {
	__typeof__(wlr_pixman_renderer_get_buffer_image) *get_image;
	void *address = dlsym(RTLD_DEFAULT, "wlr_pixman_renderer_get_buffer_image");
	memcpy(&get_image, &address, sizeof(address));
	printf("image %s\n", get_image(renderer, NULL) != NULL ? "given" : "refused");
}

int main(int argc, char *argv[]) {
	const char *action = argc > 1 ? argv[1] : "";
	struct wl_event_loop *loop = wl_event_loop_create();
	struct wlr_renderer *renderer = wlr_renderer_autocreate(wlr_headless_backend_create(loop));
	Dl_info origin;
	if (renderer == NULL || dladdr(renderer->impl, &origin) == 0) {
		return EXIT_FAILURE;
	}
	printf("renderer %s\n", strstr(origin.dli_fname, "libwlroots") != NULL ? "stock" : "other");
	printf("is_pixman %d\n", wlr_renderer_is_pixman(renderer));
	print_ring();
#ifdef USES_ACCESSOR
	const uint32_t pixel = 0, xrgb8888 = 0x34325258;
	struct wlr_texture *texture = wlr_texture_from_pixels(renderer, xrgb8888, 4, 1, 1, &pixel);
	printf("width %d\n", pixman_image_get_width(wlr_pixman_texture_get_image(texture)));
#endif
	if (strcmp(action, "late-accessor") == 0) {
		print_late_accessor(renderer);
	}
	wlr_renderer_destroy(renderer);
	fflush(stdout);
	return strcmp(action, "child") == 0 ? system("env; ls -l /proc/self/fd/") : EXIT_SUCCESS;
}
