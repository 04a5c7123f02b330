/* A pool of threads to lend to a painter. */
#ifndef TOOLS_COMMON_THREAD_POOL_H
#define TOOLS_COMMON_THREAD_POOL_H

#include <damage/base.h>

struct thread_pool;

/* `threads` counts the caller's, up to DMG_MAX_THREADS. On failure returns NULL and sets errno. */
struct thread_pool *thread_pool_create(int32_t threads);

/* Takes NULL. */
void thread_pool_destroy(struct thread_pool *pool);

/* It belongs to the pool, and runs one loop at a time. */
const struct dmg_parallel_for *thread_pool_parallel_for(const struct thread_pool *pool);

#endif
