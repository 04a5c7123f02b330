/* Workers sleep between loops. The caller's thread takes tasks too. */
#include "thread_pool.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

struct thread_pool {
	struct dmg_parallel_for parallel_for;
	pthread_t workers[DMG_MAX_THREADS - 1];

	/* Guards the rest. */
	pthread_mutex_t mutex;
	pthread_cond_t has_work, is_done;
	dmg_task_function task;
	void *context;
	int32_t unstarted, unfinished;
	bool is_stopping;
};

/* The mutex is held on entry and on return. */
static void run_tasks(struct thread_pool *pool) {
	while (pool->unstarted > 0) {
		const int32_t index = --pool->unstarted;
		pthread_mutex_unlock(&pool->mutex);
		pool->task(pool->context, index);
		pthread_mutex_lock(&pool->mutex);
		if (--pool->unfinished == 0) {
			pthread_cond_signal(&pool->is_done);
		}
	}
}

static void *work(void *data) {
	struct thread_pool *pool = data;
	pthread_mutex_lock(&pool->mutex);
	for (run_tasks(pool); !pool->is_stopping; run_tasks(pool)) {
		pthread_cond_wait(&pool->has_work, &pool->mutex);
	}
	pthread_mutex_unlock(&pool->mutex);
	return NULL;
}

static void run(void *data, int32_t count, dmg_task_function task, void *context) {
	struct thread_pool *pool = data;
	pthread_mutex_lock(&pool->mutex);
	pool->task = task;
	pool->context = context;
	pool->unstarted = pool->unfinished = count;
	for (int32_t i = 1; i < count; i++) {
		pthread_cond_signal(&pool->has_work);
	}
	run_tasks(pool);
	while (pool->unfinished > 0) {
		pthread_cond_wait(&pool->is_done, &pool->mutex);
	}
	pthread_mutex_unlock(&pool->mutex);
}

/* Returns an errno value. Signals stay with the main thread, except those that a task causes. */
static int start_workers(struct thread_pool *pool, int32_t threads) {
	sigset_t blocked, old;
	sigfillset(&blocked);
	sigdelset(&blocked, SIGBUS);
	sigdelset(&blocked, SIGSEGV);
	pthread_sigmask(SIG_BLOCK, &blocked, &old);
	int error = 0;
	int32_t *started = &pool->parallel_for.threads;
	while (*started < threads && error == 0) {
		error = pthread_create(&pool->workers[*started - 1], NULL, work, pool);
		*started += error == 0;
	}
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	return error;
}

struct thread_pool *thread_pool_create(int32_t threads) {
	struct thread_pool *pool = malloc(sizeof(*pool));
	if (pool == NULL) {
		return NULL;
	}
	*pool = (struct thread_pool){
		.parallel_for = {run, pool, 1},
		.mutex = PTHREAD_MUTEX_INITIALIZER,
		.has_work = PTHREAD_COND_INITIALIZER,
		.is_done = PTHREAD_COND_INITIALIZER,
	};
	const int error = start_workers(pool, threads);
	if (error != 0) {
		thread_pool_destroy(pool);
		errno = error;
		return NULL;
	}
	return pool;
}

void thread_pool_destroy(struct thread_pool *pool) {
	if (pool == NULL) {
		return;
	}
	pthread_mutex_lock(&pool->mutex);
	pool->is_stopping = true;
	pthread_cond_broadcast(&pool->has_work);
	pthread_mutex_unlock(&pool->mutex);
	for (int32_t i = 0; i < pool->parallel_for.threads - 1; i++) {
		pthread_join(pool->workers[i], NULL);
	}
	free(pool);
}

const struct dmg_parallel_for *thread_pool_parallel_for(const struct thread_pool *pool) {
	return &pool->parallel_for;
}
