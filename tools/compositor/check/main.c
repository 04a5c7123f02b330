/*
 * damage-check: runs a program on the headless compositor and judges its damage. watch.c finds
 * stale pixels and waste in each commit, and forgotten.c finds what was never committed.
 */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "app.h"
#include "environment.h"
#include "faults.h"
#include "forgotten.h"
#include "play.h"
#include "regions.h"
#include "resource.h"
#include "results.h"
#include "shell.h"
#include "socket.h"

enum {
	EXIT_FAULTY = 1,
	EXIT_FAILED = 3,
	/* How long a new window may take to settle, before and after it is activated. */
	START_MS = 1000,
	/* How long a program has to close its windows before it gets SIGTERM. */
	CLOSE_MS = 500,
};

static void explain_end(struct run *run) {
	const struct program *program = &run->program;
	if (run->loop.closed) {
		run_fail(run, "the check was interrupted");
	} else if (memory_has_run_out()) {
		run_fail(run, "the check ran out of memory");
	} else if (run->loop.failed) {
		run_fail(run, "the compositor failed");
	} else if (run->server.stats.dropped_clients > 0) {
		run_fail(run, "the program broke the protocol, and was disconnected");
	} else if (program->ended && WIFSIGNALED(program->status)) {
		run_fail(run, "the program was ended by signal %d (%s)", WTERMSIG(program->status),
			strsignal(WTERMSIG(program->status)));
	} else if (program->ended && program->status != 0) {
		run_fail(run, "the program exited with status %d", WEXITSTATUS(program->status));
	} else if (run->watcher.start_ms == 0 && program->ended) {
		run_fail(run, "nothing was shown: the program exited without a window");
	} else if (run->watcher.start_ms == 0) {
		run_fail(run, "nothing was shown in %g s: the program %s", (double)run->timeout_ms / 1000,
			wl_list_empty(wl_display_get_client_list(run->server.display))
				? "is not connected to Wayland"
				: "opened no window");
	}
}

static void check(struct run *run, const struct script *script) {
	const int64_t deadline = watch_now_ms() + run->timeout_ms;
	/*
	 * Qt draws its active title bar into a buffer that it may just have committed. With no commit
	 * on its way, the result does not depend on who is faster.
	 */
	run->server.defers_activation = true;
	while (run->watcher.start_ms == 0 && run_step(run, deadline)) {
	}
	if (run->watcher.start_ms != 0) {
		run_wait_quiet(run, IDLE_MS, START_MS);
		desktop_resume_activation(&run->server);
		if (script) {
			run_wait_quiet(run, IDLE_MS, START_MS);
			play_script(run, script);
		}
		forgotten_watch(run);
	}
	run->watcher.has_finished = true;
	run->watcher.findings->has_exited = run->program.ended && !run_is_live(run);
	explain_end(run);
}

static void ignore_log(const char *format UNUSED, va_list arguments UNUSED) {
}

static void run_program(struct run *run, const struct script *script) {
	char *const *command = run->server.options->program;
	if (program_start(&run->program, run->server.display, command,
			PROGRAM_RELAYS_OUTPUT | PROGRAM_OWNS_SESSION)) {
		loop_init(&run->loop, &run->server);
		check(run, script);
		/* How a program hangs up is no finding. */
		wl_log_set_handler_server(ignore_log);
		desktop_close_all(&run->server);

		for (const int64_t deadline = watch_now_ms() + CLOSE_MS;
			 run->watcher.start_ms != 0 && run_step(run, deadline);) {
		}
	} else {
		run_fail(run, "the program could not be started");
	}
	program_finish(&run->program);
}

/* The program has a session of its own, so only this process hears that the terminal has gone. */
static void handle_hangup(int number UNUSED) {
	raise(SIGTERM);
}

static void run_compositor(
	const struct check_options *options, const struct script *script, struct findings *findings) {
	struct run run = {.timeout_ms = options->timeout_ms};
	watcher_init(&run.watcher, options, findings);
	environment_prepare();
	if (signal(SIGHUP, handle_hangup) == SIG_IGN) {
		signal(SIGHUP, SIG_IGN);
	}
	struct window *window = app_open_window(&options->compositor.common.window);
	char *folder = NULL;
	if (window && server_init(&run.server, &options->compositor, window) &&
		socket_listen(run.server.display, &folder)) {
		run.server.observer = &run.watcher.observer;
		run_program(&run, script);
	} else {
		run_fail(&run, "the compositor could not be started");
	}
	server_finish(&run.server);
	socket_remove_folder(folder);
	window_destroy(window);
}

static enum verdict judge(const struct findings *findings) {
	if (findings->verdict == VERDICT_FAILED) {
		return VERDICT_FAILED;
	}
	if (findings->pixels.stale + findings->pixels.forgotten > 0) {
		return VERDICT_FAULTY;
	}
	return findings->max_waste >= 0 &&
			findings_waste_percent(&findings->pixels) > findings->max_waste
		? VERDICT_WASTEFUL
		: VERDICT_CLEAN;
}

/* Returns the exit status. */
static int tell(const struct check_options *options, const struct findings *findings) {
	const bool has_report = !options->report || report_write(findings, options->report);
	summary_print(findings, stdout);
	if (options->compositor.common.json) {
		json_print(findings, stdout);
	}
	if (!app_flush_output() || !has_report || findings->verdict == VERDICT_FAILED) {
		return EXIT_FAILED;
	}
	return findings->verdict == VERDICT_CLEAN ? EXIT_SUCCESS : EXIT_FAULTY;
}

int main(int argc, char *argv[]) {
	struct check_options options;
	const enum options_result parsed = check_options_parse(argc, argv, &options);
	if (parsed != OPTIONS_RUN) {
		return parsed == OPTIONS_INVALID ? CLI_EXIT_USAGE : app_flush_output() ? 0 : EXIT_FAILED;
	}
	/* In this order, so that a script can put screenshots in the report's folder. */
	struct script *script = NULL;
	if ((options.report && !report_prepare(options.report)) ||
		(options.script && !(script = script_read(options.script)))) {
		return CLI_EXIT_USAGE;
	}
	int status = EXIT_FAILED;
	struct findings *findings = calloc(1, sizeof(*findings));
	if (findings) {
		findings->command = options.compositor.program;
		findings->command_line = argv;
		findings->max_waste = options.max_waste;
		run_compositor(&options, script, findings);
		findings->verdict = judge(findings);
		status = tell(&options, findings);
	} else {
		cli_error("out of memory");
	}
	findings_destroy(findings);
	script_destroy(script);
	return status;
}
