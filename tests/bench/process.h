/* Starting and measuring the programs that some rows run. */
#ifndef TESTS_BENCH_PROCESS_H
#define TESTS_BENCH_PROCESS_H

#include <sys/types.h>

#include "bench.h"

/* Runs a shell script with `argument` as $0, and returns whether it succeeded. */
bool process_run_script(const char *script, const char *argument);

bool process_is_installed(const char *program);

/*
 * Starts a program that dies with the caller. `folder` is its working folder and XDG_RUNTIME_DIR,
 * and `fds` become its standard streams.
 */
pid_t process_spawn(const char *folder, const char *const *command, const int fds[3]);

/* User and system time, of all threads. */
double process_cpu_seconds(pid_t process);

#endif
