/* Spawns damage-particles and collects its statistics and last frame. */
#include "demo.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
	MAX_ARGUMENTS = 48,
	FLAG_BYTES = 512
};

/* `flags` come after `defaults`, and so override them. */
static struct live_process *spawn(
	const struct live_server *server, const char *defaults, const char *flags, va_list values) {
	char line[FLAG_BYTES];
	const size_t used = (size_t)snprintf(line, sizeof(line), "%s ", defaults);
	ck_assert_int_lt(
		vsnprintf(line + used, sizeof(line) - used, flags, values), (int)(sizeof(line) - used));
	const char *command[MAX_ARGUMENTS] = {DAMAGE_PARTICLES};
	int count = 1;
	for (char *rest, *word = strtok_r(line, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		ck_assert_int_lt(count, MAX_ARGUMENTS - 1);
		command[count++] = word;
	}
	return live_spawn(server, command);
}

struct live_process *demo_spawn(const struct live_server *server, const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	struct live_process *process = spawn(server, "", flags, values);
	va_end(values);
	return process;
}

struct live_process *demo_run(const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	struct live_process *process = spawn(NULL, "", flags, values);
	va_end(values);
	demo_expect_success(process);
	return process;
}

double demo_take_field(struct live_process *process, const char *name) {
	const double value = live_json_number(process->out, name);
	live_process_destroy(process);
	return value;
}

struct live_process *demo_hold(const struct live_server *server, const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	struct live_process *process = spawn(server, "--no-hud --hold --json", flags, values);
	va_end(values);
	live_process_await(process, "}\n");
	return process;
}

static pixman_image_t *render(const char *more_defaults, const char *flags, va_list values) {
	const struct live_file file = live_create_file();
	char defaults[FLAG_BYTES / 2];
	snprintf(
		defaults, sizeof(defaults), "--backend headless --png %s %s", file.path, more_defaults);
	struct live_process *process = spawn(NULL, defaults, flags, values);
	demo_expect_success(process);
	live_process_destroy(process);
	return live_take_png(&file);
}

pixman_image_t *demo_render(const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	pixman_image_t *image = render("--no-hud", flags, values);
	va_end(values);
	return image;
}

pixman_image_t *demo_render_with_hud(const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	pixman_image_t *image = render("", flags, values);
	va_end(values);
	return image;
}

void demo_expect_screen(const struct live_server *server, const char *flags, ...) {
	va_list values;
	va_start(values, flags);
	pixman_image_t *expected = render("--no-hud --mode full", flags, values);
	va_end(values);
	live_expect_screen_at(server, expected, 0, 0);
	pixman_image_unref(expected);
}

uint64_t demo_differences(pixman_image_t *image, pixman_image_t *other) {
	ck_assert_int_eq(pixman_image_get_width(image), pixman_image_get_width(other));
	ck_assert_int_eq(pixman_image_get_height(image), pixman_image_get_height(other));
	const uint64_t differences = live_count_differences(image, other, 0, 0);
	pixman_image_unref(other);
	return differences;
}

void demo_expect_success(struct live_process *process) {
	const int status = live_process_wait(process);
	ck_assert_msg(status == 0 && !*process->err, "status %d: %.2000s", status, process->err);
}
