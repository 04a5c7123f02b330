#include "fixture.h"

#include <linux/input-event-codes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The first requests of wlr-virtual-pointer-unstable-v1, whose XML no package provides. */
enum {
	MOTION_ABSOLUTE = 1,
	BUTTON = 2,
	FRAME = 4,
	DESTROY = 8,
};
static const struct wl_interface *untyped[5];
static const struct wl_message pointer_requests[] = {{"motion", "uff", untyped},
	{"motion_absolute", "uuuuu", untyped}, {"button", "uuu", untyped}, {"axis", "uuf", untyped},
	{"frame", "", untyped}, [DESTROY] = {"destroy", "", untyped}};
static const struct wl_interface pointer_interface = {
	"zwlr_virtual_pointer_v1", 1, LENGTH(pointer_requests), pointer_requests, 0, NULL};
static const struct wl_message create_request = {"create_virtual_pointer", "?on", untyped};
static const struct wl_interface manager_interface = {
	"zwlr_virtual_pointer_manager_v1", 1, 1, &create_request, 0, NULL};

static void on_global(
	void *data, struct wl_registry *registry, uint32_t name, const char *type, uint32_t version) {
	(void)version;
	struct desktop *desktop = data;
	if (desktop->pointer == NULL && strcmp(type, manager_interface.name) == 0) {
		struct wl_proxy *manager =
			client_own(desktop->client, wl_registry_bind(registry, name, &manager_interface, 1));
		desktop->pointer = client_own(desktop->client,
			wl_proxy_marshal_flags(manager, 0, &pointer_interface, 1, 0, NULL, NULL));
	}
}

struct desktop desktop_start(const struct live_server *host, const char *flags) {
	const bool is_x11 = host != NULL && host->options.kind == LIVE_XVFB;
	char script[512];
	snprintf(script, sizeof(script),
		"WLR_BACKENDS=%s %s=%s exec \"$0\" --verify --json %s -- sleep 300",
		host == NULL ? "headless" : (is_x11 ? "x11" : "wayland"),
		is_x11 ? "DISPLAY" : "WAYLAND_DISPLAY", host != NULL ? host->display : "", flags);
	struct desktop desktop = {
		.server = live_server_start((struct live_options){.kind = LIVE_WLROOTS})};
	live_server_launch(
		desktop.server, LIVE_COMMAND("sh", "-c", script, DAMAGE_DESKTOP), "wayland-0");

	struct run run = {0};
	snprintf(run.socket, sizeof(run.socket), "%s", desktop.server->display);
	desktop.client = client_connect(&run);
	static const struct wl_registry_listener listener = {.global = on_global};
	struct wl_registry *registry = wl_display_get_registry(desktop.client->display);
	wl_registry_add_listener(registry, &listener, &desktop);
	client_sync(desktop.client);
	wl_registry_destroy(registry);
	ck_assert_ptr_nonnull(desktop.pointer);
	return desktop;
}

int64_t desktop_stop(struct desktop *desktop, int status) {
	struct live_process *process = desktop->server->process;
	kill(process->pid, SIGTERM);
	ck_assert_msg(live_process_wait(process) == status, "status %d: %s%s", process->status,
		process->out, live_tail(process->err));
	ck_assert_double_gt(live_json_number(process->out, "frames"), 0);
	ck_assert_msg(strstr(process->err, "a frame failed") == NULL, "%s", live_tail(process->err));
	const int64_t stale = (int64_t)live_json_number(process->out, "stale_pixels");
	client_destroy(desktop->client);
	live_server_stop(desktop->server);
	return stale;
}

static void end_frame(const struct desktop *desktop) {
	wl_proxy_marshal_flags(desktop->pointer, FRAME, NULL, 1, 0);
	client_sync(desktop->client);
}

void desktop_point(const struct desktop *desktop, struct point at) {
	wl_proxy_marshal_flags(desktop->pointer, MOTION_ABSOLUTE, NULL, 1, 0, 0, 2 * at.x + 1,
		2 * at.y + 1, 2 * SCREEN_WIDTH, 2 * SCREEN_HEIGHT);
	end_frame(desktop);
}

void desktop_button(const struct desktop *desktop, bool is_down) {
	wl_proxy_marshal_flags(desktop->pointer, BUTTON, NULL, 1, 0, 0, BTN_LEFT, is_down);
	end_frame(desktop);
}

void desktop_click(const struct desktop *desktop, struct point at) {
	desktop_point(desktop, at);
	desktop_button(desktop, true);
	desktop_button(desktop, false);
}

void desktop_unplug_pointer(const struct desktop *desktop) {
	wl_proxy_marshal_flags(desktop->pointer, DESTROY, NULL, 1, 0);
	client_sync(desktop->client);
}

void desktop_chord(const struct desktop *desktop, const char *key) {
	live_run(desktop->server, LIVE_COMMAND("wtype", "-M", "alt", "-k", key, "-m", "alt"));
}

pixman_image_t *desktop_settle(const struct desktop *desktop) {
	// Animations follow the clock, so a frame that begins after this is their last.
	client_sync(desktop->client);
	usleep(300000);
	return live_screenshot(desktop->server);
}

uint32_t color_at(pixman_image_t *image, int32_t x, int32_t y) {
	return pixman_image_get_data(image)[y * pixman_image_get_stride(image) / 4 + x] & 0xffffff;
}

struct rect bounds_of(pixman_image_t *image, uint32_t color) {
	const int32_t width = pixman_image_get_width(image), height = pixman_image_get_height(image);
	const uint32_t *pixels = pixman_image_get_data(image);
	pixman_box32_t box = {width, height, 0, 0};
	for (int32_t y = 0; y < height; y++, pixels += pixman_image_get_stride(image) / 4) {
		for (int32_t x = 0; x < width; x++) {
			if ((pixels[x] & 0xffffff) == color) {
				box = (pixman_box32_t){x < box.x1 ? x : box.x1, y < box.y1 ? y : box.y1,
					x >= box.x2 ? x + 1 : box.x2, y + 1};
			}
		}
	}
	return box.x2 == 0 ? (struct rect){0}
					   : (struct rect){box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1};
}

struct rect await_color(const struct live_server *server, uint32_t color, bool is_shown) {
	for (struct live_wait wait = {0};;) {
		pixman_image_t *screen = live_screenshot(server);
		const struct rect bounds = bounds_of(screen, color);
		pixman_image_unref(screen);
		if ((bounds.width > 0) == is_shown) {
			return bounds;
		}
		ck_assert_msg(live_keep_waiting(&wait), "%06x never %s", color, is_shown ? "came" : "went");
	}
}
