/* damage-vnc beside x11vnc and X0tigervnc, on real programs: bytes to a viewer, and CPU time. */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "servers.h"

enum {
	STEPS = 40,
	/* Slow enough for every server to send each step. */
	STEP_US = 80000,
	/* Only to catch hangs. */
	ROW_TIMEOUT_SECONDS = 60,
};

struct program {
	const char *name, *command;
	/* Of its window, which must end up under the pointer, in the middle of the screen. */
	const char *title;
	/* For xdotool, on that window. */
	const char *placement;
};

#define XTERM(font, mode) \
	{ \
		"xterm", \
			"exec xterm -T Terminal -geometry 110x38 " font " -e sh \"$0/terminal.sh\" " mode, \
			"Terminal", "windowmove 400 200" \
	}
#define ANTIALIASED "-fa 'DejaVu Sans Mono' -fs 11"
#define FIREFOX(is_smooth) \
	{ \
		"firefox-esr", \
			"cp \"$0/user.js\" . && " \
			"echo 'user_pref(\"general.smoothScroll\", " #is_smooth ");' >>user.js && " \
			"exec firefox-esr --offline --no-remote --profile . \"file://$0/page.html\"", \
			"Loaded", "windowmove 0 0 windowsize 1920 1080 sleep 3" \
	}

static const struct program xterm = XTERM(ANTIALIASED, "");
static const struct program bitmap_xterm = XTERM("-fn fixed", "");
static const struct program echoing_xterm = XTERM(ANTIALIASED, "echo");
static const struct program gtk_list = {"gtk3-demo", "exec gtk3-demo --run=listbox", "List Box",
	"windowmove 500 50 windowsize 900 950 windowraise sleep 1"};
static const struct program firefox = FIREFOX(false);
static const struct program smooth_firefox = FIREFOX(true);

struct row {
	const char *name;
	/* The background may be NULL. */
	const struct program *program, *background;
	void (*step)(const struct screen *screen, int number);
	double bytes_target, cpu_target;
};

/* What a server spent. */
struct cost {
	struct viewer_totals sent;
	double seconds;
};

static void run_xdotool(const char *arguments) {
	bench_require(process_run_script("exec xdotool $0", arguments), "xdotool to succeed");
}

static void press_return(const struct screen *screen, int number) {
	(void)screen;
	(void)number;
	run_xdotool("key Return");
}

/* x11vnc looks for a scroll only after input from its own viewer. */
static void press_return_in_x11vnc(const struct screen *screen, int number) {
	(void)number;
	viewer_press_return(screen->servers[SERVER_X11VNC].viewer);
}

static void drag(const struct screen *screen, int number) {
	(void)screen;
	char arguments[BENCH_NAME_SIZE];
	snprintf(arguments, sizeof(arguments), "search --name ^Terminal windowmove --relative -- %d %d",
		3 + number * 7 % 15, number * 5 % 13 - 4);
	run_xdotool(arguments);
}

static void type(const struct screen *screen, int number) {
	(void)screen;
	static const char text[STEPS + 1] = "pack-my-box-with-five-dozen-liquor-jugs.";
	char arguments[BENCH_NAME_SIZE];
	snprintf(arguments, sizeof(arguments), "type --delay 0 -- %c", text[number]);
	run_xdotool(arguments);
}

static void turn_wheel(const struct screen *screen, int number) {
	(void)screen;
	(void)number;
	run_xdotool("click --delay 0 5");
}

static const struct row rows[] = {
	{"vnc xterm scrolls", &xterm, NULL, press_return, 8, 2},
	{"vnc xterm scrolls in a bitmap font", &bitmap_xterm, NULL, press_return, 8, 2},
	{"vnc xterm scrolls by x11vnc's keys", &xterm, NULL, press_return_in_x11vnc, 0, 0},
	{"vnc xterm is dragged", &xterm, NULL, drag, 20, 2},
	{"vnc xterm is dragged over Firefox", &xterm, &firefox, drag, 0, 0},
	{"vnc xterm types", &echoing_xterm, NULL, type, 0.5, 0},
	{"vnc GTK list scrolls", &gtk_list, NULL, turn_wheel, 0, 0},
	{"vnc Firefox scrolls", &firefox, NULL, turn_wheel, 0, 0},
	{"vnc Firefox scrolls smoothly", &smooth_firefox, NULL, turn_wheel, 0, 0},
};

/* Replaces each cost with the server's total less that cost. */
static void measure_since(const struct screen *screen, struct cost costs[SERVER_KINDS]) {
	for (size_t i = 0; i < SERVER_KINDS; i++) {
		const struct server *server = &screen->servers[i];
		if (server->viewer != NULL) {
			const struct viewer_totals now = viewer_totals(server->viewer);
			const struct viewer_totals then = costs[i].sent;
			costs[i] = (struct cost){
				{now.bytes - then.bytes, now.updates - then.updates, now.copies - then.copies},
				process_cpu_seconds(server->process) - costs[i].seconds};
		}
	}
}

/* Each target applies beside both peers, and so beside the better. */
static void report(const struct row *row, const struct server *server, const struct cost *ours,
	const struct cost *peers) {
	char name[BENCH_NAME_SIZE], note[BENCH_NAME_SIZE];
	snprintf(note, sizeof(note),
		"updates %" PRIu64 " and %" PRIu64 ", copies %" PRIu64 " and %" PRIu64 "%s",
		ours->sent.updates, peers->sent.updates, ours->sent.copies, peers->sent.copies,
		server->is_exact ? "" : "; its last picture is wrong");
	bench_report_noted_values(row->name, "KB", server->name, (double)ours->sent.bytes / 1000,
		(double)peers->sent.bytes / 1000, row->bytes_target, note);
	snprintf(name, sizeof(name), "%s, CPU", row->name);
	bench_report(name, &(struct contender){.seconds = ours->seconds},
		&(struct contender){.name = server->name, .seconds = peers->seconds}, row->cpu_target);
}

static void show_program(struct screen *screen, const struct program *program) {
	screen_start_program(screen, program->command);
	char script[2 * BENCH_NAME_SIZE];
	snprintf(script, sizeof(script), "exec xdotool search --sync --onlyvisible --name \"^$0\" %s",
		program->placement);
	bench_require(process_run_script(script, program->title), "a program's window");
}

static void run_row(const void *data) {
	const struct row *row = data;
	alarm(ROW_TIMEOUT_SECONDS);
	bench_use_all_cores(true);
	struct screen screen = screen_start();
	if (row->background != NULL) {
		show_program(&screen, row->background);
	}
	show_program(&screen, row->program);
	screen_start_servers(&screen, row->step == press_return_in_x11vnc);
	screen_settle(&screen);

	struct cost costs[SERVER_KINDS] = {0};
	measure_since(&screen, costs);
	for (int number = 0; number < STEPS; number++) {
		row->step(&screen, number);
		usleep(STEP_US);
	}
	screen_settle(&screen);
	measure_since(&screen, costs);
	screen_stop(&screen);

	bench_require(screen.servers[SERVER_OURS].is_exact, "damage-vnc's viewer to show the screen");
	bench_require(costs[SERVER_OURS].sent.updates > 0, "the steps to change the screen");
	for (size_t i = SERVER_OURS + 1; i < SERVER_KINDS; i++) {
		if (screen.servers[i].name != NULL) {
			report(row, &screen.servers[i], &costs[SERVER_OURS], &costs[i]);
		}
	}
}

static bool can_run(const struct row *row) {
	return process_is_installed("Xvfb") && process_is_installed("xdotool") &&
		process_is_installed(row->program->name) &&
		(row->background == NULL || process_is_installed(row->background->name)) &&
		(process_is_installed("x11vnc") ||
			(process_is_installed("X0tigervnc") && row->step != press_return_in_x11vnc));
}

void bench_vnc(void) {
	for (const struct row *row = rows; row < rows + ARRAY_LENGTH(rows); row++) {
		if (bench_wanted(row->name) && can_run(row)) {
			bench_in_child(run_row, row);
		}
	}
}
