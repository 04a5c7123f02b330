/* Runs the real damage-trace on files that a test writes. */
#ifndef TESTS_TRACE_COMMANDS_H
#define TESTS_TRACE_COMMANDS_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "live.h"
#include "support/bitmap.h"

#define TRACE(...) live_spawn(NULL, LIVE_COMMAND(DAMAGE_TRACE, __VA_ARGS__))
/* A shell script in which $0 is the program. */
#define SCRIPT(script, ...) \
	live_spawn(NULL, LIVE_COMMAND("sh", "-c", script, DAMAGE_TRACE, __VA_ARGS__))

#define assert_output_contains(text, part) \
	ck_assert_msg(strstr((text), (part)), "no '%s' in: %s", (part), live_tail(text))

static inline struct live_file create_file_with(const char *text) {
	const struct live_file file = live_create_file();
	FILE *stream = fopen(file.path, "w");
	ck_assert_ptr_nonnull(stream);
	fputs(text, stream);
	ck_assert_int_eq(fclose(stream), 0);
	return file;
}

/* The process must exit with 0 and an empty stderr. The caller frees the returned stdout. */
static inline char *output_of(struct live_process *process) {
	const int status = live_process_wait(process);
	ck_assert_msg(status == 0 && !*process->err, "status %d: %s", status, live_tail(process->err));
	char *output = strdup(process->out);
	live_process_destroy(process);
	return output;
}

static inline const char *after_comments(const char *dump) {
	while (*dump == '#') {
		dump = strchr(dump, '\n') + 1;
	}
	return dump;
}

#define REQUEST(text) "[1000.000]  -> " text "\n"

/*
 * Surface 3 is a toplevel at scale 2, with two frames and a title that needs escaping. Id 9 is used
 * by two successive surfaces, with one frame and then three.
 */
// clang-format off
static const char three_surfaces[] =
	REQUEST("wl_display@1.get_registry(new id wl_registry@2)")
	REQUEST("wl_shm@5.create_pool(new id wl_shm_pool@6, fd 5, 65536)")
	REQUEST("wl_shm_pool@6.create_buffer(new id wl_buffer@7, 0, 40, 20, 160, 0)")
	REQUEST("wl_compositor@4.create_surface(new id wl_surface@3)")
	REQUEST("xdg_wm_base@10.get_xdg_surface(new id xdg_surface@11, wl_surface@3)")
	REQUEST("xdg_surface@11.get_toplevel(new id xdg_toplevel@12)")
	REQUEST("xdg_toplevel@12.set_title(\"a \"b\", \\ \a\xff \xe6\x97\xa5\xef\xbf\xbf %s\")")
	REQUEST("wl_surface@3.set_buffer_scale(2)")
	REQUEST("wl_surface@3.attach(wl_buffer@7, 0, 0)")
	REQUEST("wl_surface@3.commit()")
	REQUEST("wl_surface@3.attach(wl_buffer@7, 0, 0)")
	REQUEST("wl_surface@3.damage_buffer(2, 4, 6, 8)")
	REQUEST("wl_surface@3.commit()")
	REQUEST("wl_compositor@4.create_surface(new id wl_surface@9)")
	REQUEST("wl_surface@9.attach(wl_buffer@7, 0, 0)")
	REQUEST("wl_surface@9.commit()")
	REQUEST("wl_surface@9.destroy()")
	"[1000.000] wl_display@1.delete_id(9)\n"
	REQUEST("wl_compositor@4.create_surface(new id wl_surface@9)")
	REQUEST("wl_surface@9.attach(wl_buffer@7, 0, 0)")
	REQUEST("wl_surface@9.commit()")
	REQUEST("wl_surface@9.attach(wl_buffer@7, 0, 0)")
	REQUEST("wl_surface@9.damage(1, 1, 2, 2)")
	REQUEST("wl_surface@9.commit()")
	REQUEST("wl_surface@9.commit()");
// clang-format on

#endif
