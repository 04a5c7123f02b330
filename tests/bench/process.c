#include "process.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

bool process_run_script(const char *script, const char *argument) {
	const pid_t child = fork();
	if (child == 0) {
		execlp("sh", "sh", "-c", script, argument, (char *)NULL);
		_exit(EXIT_FAILURE);
	}
	int status = 0;
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

bool process_is_installed(const char *program) {
	return process_run_script("command -v \"$0\" >/dev/null", program);
}

pid_t process_spawn(const char *folder, const char *const *command, const int fds[3]) {
	const pid_t child = fork();
	bench_require(child >= 0, "a process");
	if (child == 0) {
		for (int i = 0; i < 3; i++) {
			dup2(fds[i], i);
		}
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		setenv("XDG_RUNTIME_DIR", folder, 1);
		if (chdir(folder) == 0) {
			execvp(command[0], (char *const *)command);
		}
		_exit(EXIT_FAILURE);
	}
	return child;
}

double process_cpu_seconds(pid_t process) {
	clockid_t clock;
	struct timespec time;
	bench_require(clock_getcpuclockid(process, &clock) == 0 && clock_gettime(clock, &time) == 0,
		"a process's CPU time");
	return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
