/* A window that fills a server's screen, and the picture that it ought to show. */
#ifndef TESTS_LIVE_PRESENTERS_CLIENT_H
#define TESTS_LIVE_PRESENTERS_CLIENT_H

#include "live.h"
#include "support/random.h"
#include "support/suite.h"

struct setup {
	/* The default size here is 320x240. */
	struct live_options server;
	uint32_t buffers;
	struct dmg_budget budget;
	const struct dmg_history_options *tracker;
	/* Wayland: the wl_compositor version, by default 4, and a wl_output_transform. */
	uint32_t version;
	int32_t transform;
	/* X11: disables MIT-SHM, or connects through a proxy that drops file descriptors. */
	bool no_shm, use_proxy;
	/* Paints with an alpha channel. */
	bool alpha;
};

struct client {
	struct setup setup;
	struct live_server *server;
	struct dmg_tracker *tracker;
	/* The reference image: what a full repaint would give. */
	pixman_image_t *picture;
	struct random random;
	/* How many frames took pixels from the previous buffer. */
	int copying_frames;
	struct window *window;
};

/* Each back end's client provides these. */
void window_open(struct client *client);
void window_close(struct client *client);
enum dmg_status window_begin(struct client *client, struct dmg_canvas *canvas);
enum dmg_status window_commit(struct client *client, struct dmg_cover *sent);
enum dmg_status window_abort(struct client *client);
/* Makes a round trip and dispatches events. Returns false if the connection is lost. */
bool window_sync(struct client *client);

/* Starts a server, and returns once a first picture is on its screen. */
struct client *client_start(struct setup setup);
void client_stop(struct client *client);

/* Changes every pixel of the picture in this box, without telling the tracker. */
void client_change_without_damage(struct client *client, pixman_box32_t box);
/* The same, with damage. */
void client_change(struct client *client, pixman_box32_t box);
/* The same, in a few small random boxes. */
void client_change_random_boxes(struct client *client);
/* Starts a new picture of another size. */
void client_resize(struct client *client, int32_t width, int32_t height);

/* Begins a frame, waiting for a buffer if need be. */
struct dmg_canvas client_begin(struct client *client);
/* Copies boxes of the picture to the canvas. */
void client_draw(struct client *client, struct dmg_canvas canvas, struct dmg_boxes boxes);
/* Draws the repaint and commits. */
struct dmg_cover client_finish(struct client *client, struct dmg_canvas canvas);
/* A whole frame. */
struct dmg_cover client_present(struct client *client);

void assert_sent_only(struct dmg_cover sent, pixman_box32_t box);

/* How many of the library's buffers a process has mapped. */
int count_buffers(pid_t pid);

/* Behaviours that both back ends share, for each to run on its own setups. */
void check_partial_frames_equal_a_full_repaint(struct setup setup);
void check_aligned_frames_equal_a_full_repaint(struct setup setup);
void check_unreported_damage_stays_stale(struct setup setup);
void check_a_stopped_server_loses_nothing(struct setup setup);
void check_resizes_leak_no_buffers(struct setup setup);
void check_a_dead_server_is_reported(struct setup setup);
void check_frame_lifecycle(struct setup setup);

#endif
