/* damage-compositor --threads, on frames that are large enough to be shared. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "client.h"

enum {
	WIDTH = 700,
	HEIGHT = 500,
};

#define SCALED "--size 1280x900 --scale 1.5 --verify"

/* Sleeping workers switch context once, and again for each loop that wakes them. */
static long worker_switches(const struct run *run) {
	char path[320];
	const long pid = run->process->pid;
	snprintf(path, sizeof(path), "/proc/%ld/task", pid);
	DIR *tasks = opendir(path);
	ck_assert_ptr_nonnull(tasks);
	long total = 0;
	for (const struct dirent *task; (task = readdir(tasks)) != NULL;) {
		const long id = strtol(task->d_name, NULL, 10);
		snprintf(path, sizeof(path), "/proc/%ld/task/%ld/status", pid, id);
		FILE *status = id != 0 && id != pid ? fopen(path, "r") : NULL;
		if (status == NULL) {
			continue;
		}
		static const char key[] = "voluntary_ctxt_switches:";
		for (char line[256]; fgets(line, sizeof(line), status) != NULL;) {
			total +=
				strncmp(line, key, strlen(key)) == 0 ? strtol(line + strlen(key), NULL, 10) : 0;
		}
		fclose(status);
	}
	closedir(tasks);
	return total;
}

/* Shows a buffer whose file is truncated after the commit, beneath a translucent subsurface. */
static struct run show_layers(const char *flags, pixman_image_t *noise, long *switches) {
	struct run run = run_headless(flags);
	struct client *client = client_connect(&run);
	struct test_window *window = test_window_open(client, "layers", WIDTH, HEIGHT);
	const int fd = memfd_create("pool", MFD_CLOEXEC);
	const ssize_t bytes = (ssize_t)WIDTH * HEIGHT * 4;
	ck_assert_int_eq(write(fd, pixman_image_get_data(noise), (size_t)bytes), bytes);
	test_window_attach_file(window, fd, WIDTH * 4);
	wl_surface_damage(window->surface, 0, 0, WIDTH, HEIGHT);
	test_window_present(window);
	// libwayland would catch the SIGBUS on the main thread only.
	ck_assert_int_eq(ftruncate(fd, 0), 0);
	close(fd);

	struct test_window *overlay = test_window_create(client, WIDTH, HEIGHT);
	overlay->format = WL_SHM_FORMAT_ARGB8888;
	uint32_t *pixels = pixman_image_get_data(overlay->image);
	for (uint32_t i = 0; i < WIDTH * HEIGHT; i++) {
		pixels[i] = i % 128 * 0x02000101;
	}
	test_window_make_subsurface(overlay, window, (struct point){0, 0});
	*switches = -worker_switches(&run);
	for (int frame = 0; frame < 4; frame++) {
		test_window_attach_whole(overlay);
		wl_surface_commit(overlay->surface);
		test_window_present(window);
	}
	*switches += worker_switches(&run);
	run_end_clean(&run);
	ck_assert_int_eq(run_stat(&run, "dropped_clients"), 0);
	client_destroy(client);
	return run;
}

START_TEST(threads_paint_the_same_picture_and_never_read_a_truncated_pool) {
	pixman_image_t *noise = image_create_noise(WIDTH, HEIGHT);
	long switches = 0;
	struct run one = show_layers(SCALED, noise, &switches);
	ck_assert_int_eq(switches, 0);
	struct run three = show_layers(SCALED " --threads 3", noise, &switches);
	ck_assert_int_ge(switches, 4);
	image_expect_equal(three.last_frame, one.last_frame);
	run_destroy(&one);
	run_destroy(&three);
	pixman_image_unref(noise);
}
END_TEST

void add_tests(TCase *tests) {
	tcase_add_test(tests, threads_paint_the_same_picture_and_never_read_a_truncated_pool);
}
