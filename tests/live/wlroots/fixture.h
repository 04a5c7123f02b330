/* Runs a compositor as it is and under damage-wlroots, side by side, and compares their screens. */
#ifndef TESTS_LIVE_WLROOTS_FIXTURE_H
#define TESTS_LIVE_WLROOTS_FIXTURE_H

#include "live.h"

#define PAINTS "paints with libdamage"

enum compositor {
	SWAY,
	LABWC,
	CAGE,
	COMPOSITORS,
};

enum side {
	STOCK,
	OURS,
	SIDES,
};

struct setup {
	enum compositor compositor;
	/* sway's configuration, or labwc's themerc-override. */
	const char *config;
	/* One more variable for the compositor, as NAME=value. */
	const char *variable;
	/* A server for each side to nest in. Without them the compositor is headless. */
	struct live_server *hosts[SIDES];
};

struct session {
	struct live_server *server;
	/* What `env` printed in a program that the compositor started. */
	char *environment;
	struct live_process *clients[4];
	int client_count;
	/* The frame that the last sway-client was asked for. */
	int frame;
};

/* Call from add_tests(). */
void require_compositors(void);

void session_start(struct session *session, const struct setup *setup, enum side side);
void session_stop(struct session *session);

/* Waits for a file in the server's folder, and returns its text, to be freed. */
char *session_read(const struct session *session, const char *name);

/* Starts a client, with the DISPLAY of the compositor's Xwayland. */
struct live_process *session_spawn(struct session *session, const char *const *command);

/* Whether a screenshot has a pixel of this RGB colour. */
bool session_shows(const struct session *session, uint32_t color);

void pair_start(struct session pair[SIDES], const struct setup *setup);
void pair_stop(struct session pair[SIDES]);
void pair_spawn(struct session pair[SIDES], const char *const *command);

/* Has the last client, a sway-client, show more frames, and waits until it has at this size. */
void pair_show_frames(struct session pair[SIDES], int frames, const char *size);

struct likeness {
	/* An RGB colour that each screen must show, which proves that a client has drawn; or 0. */
	uint32_t color;
	/* The most by which a channel may differ, and how many pixels at the edges are left out. */
	int tolerance, margin;
	/* Fail on the first pair of screenshots, and do not wait for the screens to settle. */
	bool at_once;
};

/* On failure, saves both screenshots in the current folder. So does DMG_TEST_KEEP_SCREENSHOTS. */
void expect_alike(
	const struct live_server *stock, const struct live_server *ours, struct likeness likeness);

static inline void pair_expect(const struct session pair[SIDES], struct likeness likeness) {
	expect_alike(pair[STOCK].server, pair[OURS].server, likeness);
}

#endif
