/* damage-wlroots: adds the preload to the environment, and becomes the compositor. */
#include <damage/base.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli.h"
#include "environment.h"
#include "module.h"

#define PRELOAD_FILE "wlroots-preload.so"

enum {
	/* As a shell has them. */
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127,
	/* Above the descriptors that scripts redirect. */
	MIN_PRELOAD_FD = 100,
};

enum flag {
	FLAG_HELP = 256,
	FLAG_VERSION,
};

static void print_help(void) {
	printf("usage: damage-wlroots COMPOSITOR [ARGS...]\n"
		   "Runs an unmodified compositor of wlroots " MODULE_WLROOTS_VERSION
		   " with libdamage in place of pixman.\n"
		   "It helps only without a GPU. Any other program runs unchanged, and a line on\n"
		   "standard error says which happened.\n"
		   "\n"
		   "  --help, --version\n"
		   "\n"
		   "Exit status: the compositor's; 2 for a wrong command line, 126 if the compositor\n"
		   "cannot be run, and 127 if it is not found.\n");
}

/* Looks beside this program, as in a build folder, and then where the preload is installed. */
static bool find_preload(char path[static PATH_MAX]) {
	char folder[PATH_MAX];
	if (realpath("/proc/self/exe", folder) == NULL) {
		return false;
	}
	*strrchr(folder, '/') = '\0';
	static const char *const places[] = {".", MODULE_FOLDER};
	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++) {
		char candidate[2 * PATH_MAX];
		snprintf(candidate, sizeof(candidate), "%s/%s/" PRELOAD_FILE,
			places[i][0] == '/' ? "" : folder, places[i]);
		if (realpath(candidate, path) != NULL) {
			return true;
		}
	}
	return false;
}

/* The dynamic linker splits LD_PRELOAD at spaces and colons, and expands dollar signs. */
static bool make_preloadable(char path[static PATH_MAX]) {
	if (strpbrk(path, " :$") == NULL) {
		return true;
	}
	const int file = open(path, O_RDONLY | O_CLOEXEC);
	const int inherited = file < 0 ? -1 : fcntl(file, F_DUPFD, MIN_PRELOAD_FD);
	snprintf(path, PATH_MAX, DESCRIPTOR_PREFIX "%d", inherited);
	return inherited >= 0;
}

/* The user's entries stay first, as a sanitizer's runtime must. */
static bool add_preload(void) {
	char path[PATH_MAX];
	const char *others = getenv("LD_PRELOAD");
	char *list;
	if (!find_preload(path) || !make_preloadable(path) ||
		asprintf(&list, "%s%s%s", others ? others : "", others ? ":" : "", path) < 0) {
		return false;
	}
	const bool is_set =
		setenv(FIRST_PROGRAM_VARIABLE, "1", 1) == 0 && setenv("LD_PRELOAD", list, 1) == 0;
	free(list);
	return is_set;
}

/* Finds the file that execvp() would run. */
static bool find_program(const char *name, char path[static PATH_MAX], struct stat *file) {
	const char *folders = strchr(name, '/') != NULL ? "" : getenv("PATH");
	while (folders != NULL) {
		const char *end = strchrnul(folders, ':');
		snprintf(path, PATH_MAX, "%.*s%s%s", (int)(end - folders), folders,
			end > folders ? "/" : "", name);
		if (access(path, X_OK) == 0 && stat(path, file) == 0 && S_ISREG(file->st_mode)) {
			return true;
		}
		folders = *end != '\0' ? end + 1 : NULL;
	}
	return false;
}

/* Some distributions install sway so, and the dynamic linker then ignores LD_PRELOAD. */
static bool gains_privileges(const char *name) {
	char path[PATH_MAX];
	struct stat file;
	return find_program(name, path, &file) &&
		(((file.st_mode & S_ISUID) && file.st_uid != getuid()) ||
			((file.st_mode & S_ISGID) && file.st_gid != getgid()) ||
			(getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0));
}

int main(int argc, char *argv[]) {
	static const struct option flags[] = {
		{"help", no_argument, NULL, FLAG_HELP},
		{"version", no_argument, NULL, FLAG_VERSION},
		{0},
	};
	switch (cli_next_flag(argc, argv, flags)) {
	case FLAG_HELP:
		print_help();
		return EXIT_SUCCESS;
	case FLAG_VERSION:
		printf("damage-wlroots %s\n", dmg_version());
		return EXIT_SUCCESS;
	case -1:
		break;
	default:
		return CLI_EXIT_USAGE;
	}
	char **command = argv + optind;
	if (optind >= argc) {
		cli_error("name the compositor to run, as in 'damage-wlroots sway'; try --help");
		return CLI_EXIT_USAGE;
	}

	if (gains_privileges(command[0])) {
		cli_error("%s runs unchanged: a set-ID program, or one with capabilities, takes no preload",
			command[0]);
	} else if (!add_preload()) {
		cli_error(
			"%s runs unchanged: cannot use " PRELOAD_FILE ": %s", command[0], strerror(errno));
	}
	execvp(command[0], command);
	const int error = errno;
	cli_error("cannot run '%s': %s", command[0], strerror(error));
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}
