#include "fixture.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/suite.h"

static const struct {
	const char *arguments[5];
	const char *socket, *config_file;
} compositors[COMPOSITORS] = {
	[SWAY] = {{"sway", "-c", "settings"}, "wayland-1", "settings"},
	[LABWC] = {{"labwc", "-C", ".", "-s", "./startup"}, "wayland-0", "themerc-override"},
	[CAGE] = {{"cage", "./startup"}, "wayland-0", "unused"},
};

void require_compositors(void) {
	live_require(LIVE_WLROOTS);
	live_require_program("Xwayland");
	for (int i = 0; i < COMPOSITORS; i++) {
		live_require_program(compositors[i].arguments[0]);
	}
}

static void write_file(
	const struct session *session, const char *name, const char *text, const char *more) {
	char path[64];
	snprintf(path, sizeof(path), "%s/%s", session->server->folder, name);
	FILE *file = fopen(path, "we");
	ck_assert_ptr_nonnull(file);
	fprintf(file, "%s\n%s\n", text, more != NULL ? more : "");
	ck_assert_int_eq(fchmod(fileno(file), S_IRWXU), 0);
	ck_assert_int_eq(fclose(file), 0);
}

char *session_read(const struct session *session, const char *name) {
	char path[64];
	snprintf(path, sizeof(path), "%s/%s", session->server->folder, name);
	struct live_wait wait = {0};
	FILE *file;
	while ((file = fopen(path, "re")) == NULL) {
		ck_assert_msg(live_process_poll(session->server->process) && live_keep_waiting(&wait),
			"%s was never written:\n%s", name, live_tail(session->server->process->err));
	}
	char *text = NULL;
	size_t size = 0;
	ck_assert_int_gt(getdelim(&text, &size, '\0', file), 0);
	fclose(file);
	return text;
}

static void write_files(const struct session *session, const struct setup *setup) {
	// cage lasts as long as this program, which lasts as long as the compositor's input.
	write_file(session, "startup", "#!/bin/sh\nenv >new1; mv new1 client-env", "read -r _");
	write_file(
		session, "xwayland", "#!/bin/sh\nenv >new2; mv new2 xwayland-env", "exec Xwayland \"$@\"");
	write_file(session, compositors[setup->compositor].config_file,
		setup->compositor == SWAY
			? "swaybg_command -\nswaynag_command -\noutput HEADLESS-1 mode 640x480@250Hz\nexec ./startup"
			: "",
		setup->config);
}

void session_start(struct session *session, const struct setup *setup, enum side side) {
	*session =
		(struct session){.server = live_server_start((struct live_options){.kind = LIVE_WLROOTS})};
	write_files(session, setup);
	const struct live_server *host = setup->hosts[side];
	char backend[96] = "WLR_BACKENDS=headless";
	if (host != NULL) {
		snprintf(backend, sizeof(backend), "%s=%s",
			host->options.kind == LIVE_XVFB ? "DISPLAY" : "WAYLAND_DISPLAY", host->display);
	}
	const char *const *arguments = compositors[setup->compositor].arguments;
	// Direct scan-out would bypass the renderer.
	live_server_launch(session->server,
		LIVE_COMMAND("env", "-uWLR_BACKENDS", backend, "WLR_RENDERER=pixman",
			"WLR_SCENE_DISABLE_DIRECT_SCANOUT=1", "WLR_XWAYLAND=./xwayland",
			setup->variable != NULL ? setup->variable : "UNUSED=",
			side == OURS ? DAMAGE_WLROOTS : "env", arguments[0], arguments[1], arguments[2],
			arguments[3], arguments[4]),
		compositors[setup->compositor].socket);
	session->environment = session_read(session, "client-env");
	live_process_poll(session->server->process);
	ck_assert_int_eq(live_count(session->server->process->err, PAINTS), side == OURS);
}

void session_stop(struct session *session) {
	struct live_process *compositor = session->server->process;
	ck_assert_msg(live_process_poll(compositor), "%s", live_tail(compositor->err));
	ck_assert_int_le(live_count(compositor->err, "damage-wlroots:"), 1);
	for (int i = 0; i < session->client_count; i++) {
		live_process_destroy(session->clients[i]);
	}
	close(compositor->in_fd);
	compositor->in_fd = -1;
	live_server_stop(session->server);
	free(session->environment);
}

struct live_process *session_spawn(struct session *session, const char *const *command) {
	const char *found = strstr(session->environment, "DISPLAY=:");
	ck_assert_ptr_nonnull(found);
	char display[32];
	snprintf(display, sizeof(display), "%.*s", (int)strcspn(found, "\n"), found);
	const char *all[16] = {"env", display};
	for (int i = 0; command[i] != NULL; i++) {
		ck_assert_int_lt(i + 3, LENGTH(all));
		all[i + 2] = command[i];
	}
	ck_assert_int_lt(session->client_count, LENGTH(session->clients));
	session->frame = 0;
	return session->clients[session->client_count++] = live_spawn(session->server, all);
}

void pair_start(struct session pair[SIDES], const struct setup *setup) {
	session_start(&pair[STOCK], setup, STOCK);
	session_start(&pair[OURS], setup, OURS);
}

void pair_stop(struct session pair[SIDES]) {
	session_stop(&pair[STOCK]);
	session_stop(&pair[OURS]);
}

void pair_spawn(struct session pair[SIDES], const char *const *command) {
	session_spawn(&pair[STOCK], command);
	session_spawn(&pair[OURS], command);
}

void pair_show_frames(struct session pair[SIDES], int frames, const char *size) {
	for (struct session *session = pair; session < pair + SIDES; session++) {
		struct live_process *client = session->clients[session->client_count - 1];
		ck_assert_int_gt(dprintf(client->in_fd, "%d\n", frames), 0);
		session->frame += frames;
		char reply[64];
		snprintf(reply, sizeof(reply), "frame %d %s", session->frame, size);
		live_process_await(client, reply);
	}
}

static uint32_t color_at(pixman_image_t *image, int x, int y) {
	return pixman_image_get_data(image)[y * (pixman_image_get_stride(image) / 4) + x] & 0xffffff;
}

static bool shows(pixman_image_t *image, uint32_t color) {
	for (int y = 0; y < pixman_image_get_height(image); y++) {
		for (int x = 0; x < pixman_image_get_width(image); x++) {
			if (color_at(image, x, y) == color) {
				return true;
			}
		}
	}
	return false;
}

bool session_shows(const struct session *session, uint32_t color) {
	pixman_image_t *screen = live_screenshot(session->server);
	const bool has_color = shows(screen, color);
	pixman_image_unref(screen);
	return has_color;
}

static int largest_difference(pixman_image_t *a, pixman_image_t *b, int margin) {
	const int width = pixman_image_get_width(a), height = pixman_image_get_height(a);
	if (width != pixman_image_get_width(b) || height != pixman_image_get_height(b)) {
		return INT32_MAX;
	}
	int largest = 0;
	for (int y = margin; y < height - margin; y++) {
		for (int x = margin; x < width - margin; x++) {
			const uint32_t left = color_at(a, x, y), right = color_at(b, x, y);
			for (int shift = 0; left != right && shift < 24; shift += 8) {
				const int difference = abs((uint8_t)(left >> shift) - (uint8_t)(right >> shift));
				largest = difference > largest ? difference : largest;
			}
		}
	}
	return largest;
}

static void save(pixman_image_t *image, const char *side) {
	char path[128];
	snprintf(path, sizeof(path), "wlroots-%s-%d-%s.png", tcase_name(), getpid(), side);
	live_save_png(image, path);
}

void expect_alike(
	const struct live_server *stock, const struct live_server *ours, struct likeness likeness) {
	struct live_wait wait = {0};
	for (bool is_alike = false; !is_alike;) {
		pixman_image_t *expected = live_screenshot(stock), *actual = live_screenshot(ours);
		const bool has_color = likeness.color == 0 ||
			(shows(expected, likeness.color) && shows(actual, likeness.color));
		const int difference = largest_difference(expected, actual, likeness.margin);
		is_alike = has_color && difference <= likeness.tolerance;
		const bool fails = !is_alike && (likeness.at_once || !live_keep_waiting(&wait));
		if (fails || getenv("DMG_TEST_KEEP_SCREENSHOTS") != NULL) {
			save(expected, "stock");
			save(actual, "ours");
		}
		ck_assert_msg(!fails, "the screens differ by %d%s: see wlroots-*-%d-*.png", difference,
			has_color ? "" : ", and one lacks the colour", getpid());
		pixman_image_unref(expected);
		pixman_image_unref(actual);
	}
}
