/*
 * damage-desktop: a compositor on wlroots 0.18 with libdamage's scene. To build a copy:
 *
 *   xml=$(pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml
 *   wayland-scanner server-header "$xml" xdg-shell-protocol.h
 *   libraries="damage-wlroots-0.18 wayland-server xkbcommon"
 *   cc -O2 -D_GNU_SOURCE -I. *.c $(pkg-config --cflags --libs $libraries) -lm -o damage-desktop
 */
#include "desktop.h"

#include <ftw.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wlr/render/allocator.h>
#include <wlr/render/pixman.h>
#include <wlr/types/wlr_fractional_scale_v1.h>
#include <wlr/types/wlr_screencopy_v1.h>
#include <wlr/types/wlr_subcompositor.h>
#include <wlr/types/wlr_viewporter.h>
#include <wlr/types/wlr_xdg_output_v1.h>
#include <wlr/util/log.h>

static const char usage[] =
	"Usage: damage-desktop [OPTIONS] -- PROGRAM [ARGS...]\n"
	"  --effects   rounded corners, shadows, a blurred panel, animations and an overview\n"
	"  --verify    compare each frame with a full repaint, and fail if a pixel is stale\n"
	"  --scale S   the scale of the outputs, from 0.5 to 8\n"
	"  --frames N  end after N frames\n"
	"  --json      end with one line that has frames and stale_pixels\n"
	"  --help, --version\n"
	"With Alt or Super: drag moves, right drag resizes, Tab switches, F1 shows the overview,\n"
	"F4 closes and Escape quits. Set WLR_BACKENDS=headless to run without a display.";

struct desktop desktop = {.scale = 1};
static bool prints_json;
static char own_folder[32]; // Stands in for a missing XDG_RUNTIME_DIR.
static int program, program_status;

static double parse_number(const char *flag, double low, double high, bool is_whole) {
	char *end;
	const double value = strtod(optarg, &end);
	if (*end != '\0' || !(value >= low && value <= high) || (is_whole && value != floor(value))) {
		errx(2, "%s takes a %snumber from %.10g to %.10g, not '%s'", flag, is_whole ? "whole " : "",
			low, high, optarg);
	}
	return value;
}

static void parse_options(int argc, char **argv) {
	static const struct option options[] = {{"effects", .val = 'e'}, {"verify", .val = 'v'},
		{"scale", required_argument, .val = 's'}, {"frames", required_argument, .val = 'f'},
		{"json", .val = 'j'}, {"help", .val = 'h'}, {"version", .val = 'V'}, {0}};
	for (int option; (option = getopt_long(argc, argv, "+h", options, NULL)) != -1;) {
		desktop.has_effects |= option == 'e';
		desktop.verifies |= option == 'v';
		prints_json |= option == 'j';
		if (option == 's') {
			desktop.scale = round(parse_number("--scale", 0.5, 8, false) * 120) / 120;
		} else if (option == 'f') {
			desktop.frame_limit = (unsigned long long)parse_number("--frames", 1, 1e9, true);
		} else if (option == 'h' || option == 'V') {
			exit((option == 'h' ? puts(usage) : printf("damage-desktop %s\n", dmg_version())) < 0);
		} else if (option == '?') {
			exit(2); // getopt has said why.
		}
	}
	if (optind == argc) {
		errx(2, "name a program to run, as in: damage-desktop --effects -- foot");
	}
}

/* Effects need libdamage's renderer. Otherwise it takes pixman's place, and a GPU keeps its own. */
static void create_renderer(void) {
	wlr_log_init(WLR_SILENT, NULL); // Having no GPU is not an error.
	desktop.renderer = desktop.has_effects ? NULL : wlr_renderer_autocreate(desktop.backend);
	wlr_log_init(WLR_ERROR, NULL);
	if (desktop.renderer == NULL || wlr_renderer_is_pixman(desktop.renderer)) {
		wlr_renderer_destroy(desktop.renderer);
		desktop.renderer = need(dmg_wlr_renderer_create());
	}
	desktop.allocator = wlr_allocator_autocreate(desktop.backend, desktop.renderer);
	if (desktop.allocator == NULL ||
		!wlr_renderer_init_wl_display(desktop.renderer, desktop.display)) {
		errx(1, "this back end cannot show the renderer's buffers");
	}
}

static void open_socket(void) {
	const char *folder = getenv("XDG_RUNTIME_DIR");
	if (folder == NULL || access(folder, W_OK) != 0) {
		snprintf(own_folder, sizeof(own_folder), "/tmp/damage-desktop-XXXXXX");
		setenv("XDG_RUNTIME_DIR", mkdtemp(own_folder) != NULL ? own_folder : "", 1);
	}
	const char *name = wl_display_add_socket_auto(desktop.display);
	if (name == NULL || setenv("WAYLAND_DISPLAY", name, 1) != 0 || unsetenv("DISPLAY") != 0) {
		err(1, "cannot open a socket");
	}
}

static int remove_file(
	const char *path, UNUSED const struct stat *info, UNUSED int kind, UNUSED struct FTW *place) {
	return remove(path);
}

/* The program leads a process group, so that whatever it starts can be ended with it. */
static void start_program(char **command) {
	program = fork();
	if (program < 0) {
		err(1, "cannot start %s", command[0]);
	} else if (program == 0) {
		setsid();
		sigprocmask(SIG_SETMASK, &(sigset_t){0}, NULL);
		execvp(command[0], command);
		warn("cannot run %s", command[0]);
		_exit(127);
	}
}

static void stop_program(void) {
	kill(-program, SIGTERM);
	for (int i = 0; i < 100 && (!waitpid(program, NULL, WNOHANG) || !kill(-program, 0)); i++) {
		usleep(5000);
	}
	kill(-program, SIGKILL);
	waitpid(program, NULL, 0);
}

static int on_signal(int number, UNUSED void *data) {
	int status = 0;
	if (number != SIGCHLD || waitpid(program, &status, WNOHANG) == program) {
		program_status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
		wl_display_terminate(desktop.display);
	}
	return 0;
}

int main(int argc, char **argv) {
	parse_options(argc, argv);
	desktop.display = need(wl_display_create());
	struct wl_event_loop *loop = wl_display_get_event_loop(desktop.display);
	for (int i = 0; i < 4; i++) {
		const int number = (int[]){SIGCHLD, SIGTERM, SIGINT, SIGHUP}[i];
		desktop.signals[i] = need(wl_event_loop_add_signal(loop, number, on_signal, NULL));
	}
	desktop.backend = wlr_backend_autocreate(loop, NULL);
	if (desktop.backend == NULL) {
		errx(1, "found no display; set WLR_BACKENDS=headless to run without one");
	}
	create_renderer();
	desktop.layout = need(wlr_output_layout_create(desktop.display));
	need(wlr_compositor_create(desktop.display, 6, desktop.renderer));
	need(wlr_subcompositor_create(desktop.display));
	need(wlr_viewporter_create(desktop.display));
	need(wlr_fractional_scale_manager_v1_create(desktop.display, 1));
	need(wlr_screencopy_manager_v1_create(desktop.display));
	need(wlr_xdg_output_manager_v1_create(desktop.display, desktop.layout));

	must(dmg_scene_create(&desktop.scene));
	must(dmg_node_create_group(dmg_scene_root(desktop.scene), &desktop.wallpaper_layer));
	must(dmg_node_create_group(dmg_scene_root(desktop.scene), &desktop.window_layer));
	panel_init();
	windows_init();
	outputs_init();
	input_init();
	if (!wlr_backend_start(desktop.backend)) {
		errx(1, "cannot start the back end");
	}
	open_socket();
	start_program(argv + optind);
	wl_display_run(desktop.display);

	stop_program();
	wl_display_destroy_clients(desktop.display);
	wlr_backend_destroy(desktop.backend);
	wl_display_destroy(desktop.display);
	dmg_scene_destroy(desktop.scene);
	wlr_allocator_destroy(desktop.allocator);
	wlr_renderer_destroy(desktop.renderer);
	nftw(own_folder, remove_file, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	if (prints_json) { // The program may have left a line unfinished.
		printf("\n{\"frames\":%llu,\"stale_pixels\":%llu}\n", desktop.frames, desktop.stale_pixels);
	}
	return desktop.stale_pixels > 0 ? 1 : program_status;
}
