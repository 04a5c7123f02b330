/*
 * A window that prints its input, each event on a line that begins with "> ". F1 turns it from
 * blue to red, F2 makes it stop reading for a second, F3 for ever, and Escape ends it. After
 * F4 it keeps drawing, and reads only just before it commits.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wayland-client.h>
#include <xkbcommon/xkbcommon.h>

#include "xdg-shell-client-protocol.h"

#define UNUSED __attribute__((unused))

enum {
	/* Around the window geometry. Positions are printed without it. */
	SHADOW = 10,
	XKB_OFFSET = 8,
};

static struct {
	struct wl_display *display;
	struct wl_compositor *compositor;
	struct wl_shm *shm;
	struct wl_seat *seat;
	struct xdg_wm_base *wm_base;
	struct wl_surface *surface;
	struct xdg_surface *xdg_surface;
	struct xkb_context *context;
	struct xkb_state *state;
	int32_t width, height;
	uint32_t color;
	bool keeps_drawing;
} client = {.width = 200, .height = 100, .color = 0x0000ff};

static void draw(void) {
	const int32_t width = client.width + 2 * SHADOW, height = client.height + 2 * SHADOW;
	const int32_t size = width * height * 4;
	uint32_t *pixels = malloc((size_t)size);
	for (int32_t i = 0; pixels && i < width * height; i++) {
		pixels[i] = client.color;
	}
	const int fd = memfd_create("buffer", MFD_CLOEXEC);
	if (!pixels || fd < 0 || write(fd, pixels, (size_t)size) != size) {
		err(EXIT_FAILURE, "cannot fill a buffer");
	}
	free(pixels);
	struct wl_shm_pool *pool = wl_shm_create_pool(client.shm, fd, size);
	close(fd);
	xdg_surface_set_window_geometry(
		client.xdg_surface, SHADOW, SHADOW, client.width, client.height);
	wl_surface_attach(client.surface,
		wl_shm_pool_create_buffer(pool, 0, width, height, width * 4, WL_SHM_FORMAT_XRGB8888), 0, 0);
	wl_shm_pool_destroy(pool);
	wl_surface_damage(client.surface, 0, 0, width, height);
	wl_surface_commit(client.surface);
}

static void load_keymap(int fd, size_t size) {
	char *text = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
	struct xkb_keymap *keymap = text == MAP_FAILED
		? NULL
		: xkb_keymap_new_from_string(
			  client.context, text, XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
	if (!keymap) {
		errx(EXIT_FAILURE, "cannot load the keymap");
	}
	xkb_state_unref(client.state);
	client.state = xkb_state_new(keymap);
	xkb_keymap_unref(keymap);
	munmap(text, size);
	close(fd);
}

static void stall(void) {
	sleep(1);
	int bytes = 0;
	ioctl(wl_display_get_fd(client.display), FIONREAD, &bytes);
	/* One keystroke takes 48 bytes. */
	printf("> %s\n", bytes <= 48 ? "awaited" : "flooded");
}

static const char *modifier_label(const char *name, const char *label) {
	return xkb_state_mod_name_is_active(client.state, name, XKB_STATE_MODS_EFFECTIVE) > 0 ? label
																						  : "";
}

static void handle_key(uint32_t code, bool pressed) {
	if (!pressed) {
		printf("> ^%u\n", code);
		return;
	}
	const xkb_keysym_t keysym = xkb_state_key_get_one_sym(client.state, code + XKB_OFFSET);
	char name[64];
	xkb_keysym_get_name(keysym, name, sizeof(name));
	printf("> %s%s%s%s%s\n", modifier_label(XKB_MOD_NAME_CTRL, "C-"),
		modifier_label(XKB_MOD_NAME_ALT, "A-"), modifier_label(XKB_MOD_NAME_LOGO, "W-"),
		modifier_label(XKB_MOD_NAME_SHIFT, "S-"), name);
	if (keysym == XKB_KEY_F1) {
		client.color = 0xff0000;
		draw();
	} else if (keysym == XKB_KEY_F2) {
		stall();
	} else if (keysym == XKB_KEY_F3) {
		pause();
	} else if (keysym == XKB_KEY_F4) {
		client.keeps_drawing = true;
	} else if (keysym == XKB_KEY_Escape) {
		exit(EXIT_SUCCESS);
	}
}

static void print_position(wl_fixed_t x, wl_fixed_t y) {
	printf("> at %g %g\n", wl_fixed_to_double(x) - SHADOW, wl_fixed_to_double(y) - SHADOW);
}

static void bind_global(struct wl_registry *registry, uint32_t name, const char *type) {
	if (strcmp(type, "wl_compositor") == 0) {
		client.compositor = wl_registry_bind(registry, name, &wl_compositor_interface, 1);
	} else if (strcmp(type, "wl_shm") == 0) {
		client.shm = wl_registry_bind(registry, name, &wl_shm_interface, 1);
	} else if (strcmp(type, "wl_seat") == 0) {
		client.seat = wl_registry_bind(registry, name, &wl_seat_interface, 5);
	} else if (strcmp(type, "xdg_wm_base") == 0) {
		client.wm_base = wl_registry_bind(registry, name, &xdg_wm_base_interface, 1);
	}
}

static int dispatch(const void *implementation UNUSED, void *proxy, uint32_t opcode UNUSED,
	const struct wl_message *message, union wl_argument *arguments) {
	char event[64];
	snprintf(event, sizeof(event), "%s.%s", wl_proxy_get_class(proxy), message->name);
	if (strcmp(event, "wl_registry.global") == 0) {
		bind_global(proxy, arguments[0].u, arguments[1].s);
	} else if (strcmp(event, "xdg_toplevel.configure") == 0 && arguments[0].i > 0) {
		client.width = arguments[0].i;
		client.height = arguments[1].i;
	} else if (strcmp(event, "xdg_toplevel.close") == 0) {
		exit(EXIT_SUCCESS);
	} else if (strcmp(event, "xdg_surface.configure") == 0) {
		xdg_surface_ack_configure(proxy, arguments[0].u);
		draw();
	} else if (strcmp(event, "wl_pointer.enter") == 0) {
		print_position(arguments[2].f, arguments[3].f);
	} else if (strcmp(event, "wl_pointer.motion") == 0) {
		print_position(arguments[1].f, arguments[2].f);
	} else if (strcmp(event, "wl_pointer.leave") == 0) {
		puts("> leave");
	} else if (strcmp(event, "wl_pointer.button") == 0) {
		printf("> %s %x\n", arguments[3].u ? "press" : "release", arguments[2].u);
	} else if (strcmp(event, "wl_pointer.axis_discrete") == 0) {
		printf("> wheel %c %d\n", "yx"[arguments[0].u], arguments[1].i);
	} else if (strcmp(event, "wl_keyboard.keymap") == 0) {
		load_keymap(arguments[1].h, arguments[2].u);
	} else if (strcmp(event, "wl_keyboard.modifiers") == 0) {
		xkb_state_update_mask(
			client.state, arguments[1].u, arguments[2].u, arguments[3].u, 0, 0, arguments[4].u);
	} else if (strcmp(event, "wl_keyboard.key") == 0) {
		handle_key(arguments[2].u, arguments[3].u);
	}
	return 0;
}

static void listen_to(void *proxy) {
	wl_proxy_add_dispatcher(proxy, dispatch, NULL, NULL);
}

int main(void) {
	setlinebuf(stdout);
	client.context = xkb_context_new(XKB_CONTEXT_NO_FLAGS);
	client.display = wl_display_connect(NULL);
	if (!client.context || !client.display) {
		err(EXIT_FAILURE, "cannot connect");
	}
	listen_to(wl_display_get_registry(client.display));
	wl_display_roundtrip(client.display);
	listen_to(wl_seat_get_pointer(client.seat));
	listen_to(wl_seat_get_keyboard(client.seat));
	client.surface = wl_compositor_create_surface(client.compositor);
	client.xdg_surface = xdg_wm_base_get_xdg_surface(client.wm_base, client.surface);
	listen_to(client.xdg_surface);
	listen_to(xdg_surface_get_toplevel(client.xdg_surface));
	wl_surface_commit(client.surface);
	while (wl_display_dispatch(client.display) >= 0) {
		if (client.keeps_drawing) {
			draw();
			wl_display_flush(client.display);
			usleep(50000);
		}
	}
	errx(EXIT_FAILURE, "the connection was lost");
}
