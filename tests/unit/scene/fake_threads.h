/* A parallel-for that runs its tasks backwards on the calling thread, and counts its calls. */
#ifndef TESTS_SCENE_FAKE_THREADS_H
#define TESTS_SCENE_FAKE_THREADS_H

#include <damage/base.h>

struct fake_threads {
	int32_t calls, fewest_tasks, most_tasks;
	bool is_running;
};

static inline void fake_threads_run(
	void *data, int32_t count, dmg_task_function task, void *context) {
	struct fake_threads *threads = data;
	if (threads->calls++ == 0 || count < threads->fewest_tasks) {
		threads->fewest_tasks = count;
	}
	threads->most_tasks = count > threads->most_tasks ? count : threads->most_tasks;
	threads->is_running = true;
	while (count > 0) {
		task(context, --count);
	}
	threads->is_running = false;
}

static inline struct dmg_parallel_for fake_parallel_for(
	struct fake_threads *threads, int32_t count) {
	return (struct dmg_parallel_for){fake_threads_run, threads, count};
}

#endif
