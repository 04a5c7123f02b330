/* A viewer's thread: answers each request with the history's plan since the viewer's frame. */
#include "viewer.h"

#include <poll.h>
#include <rfb/rfbregion.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#include "cli.h"
#include "update.h"

/* A rectangle costs a header and a zlib flush, and one that cuts through text compresses badly. */
#define UPDATE_BUDGET DMG_BUDGET(128, 4000)
#define MAX_STALL_MS (60 * 60 * 1000)
#define NO_FRAME UINT64_MAX

struct viewer {
	struct capture *capture;
	pthread_t thread;
	int socket, notify, wake;
	/* The oldest frame that would answer its request, or NO_FRAME. */
	_Atomic uint64_t awaited;
	atomic_bool has_ended;

	/* The rest belongs to the thread. */
	rfbScreenInfoPtr screen;
	rfbClientPtr client;
	/* The screen's frame buffer. Only the boxes of the update being sent are current. */
	pixman_image_t *pixels;
	struct dmg_accumulator *damage;
	/* The frame that the viewer has, except in client->modifiedRegion. */
	uint64_t frame;
};

static bool has_capture_size(const struct viewer *viewer) {
	return viewer->screen->width == pixman_image_get_width(viewer->capture->shadow) &&
		viewer->screen->height == pixman_image_get_height(viewer->capture->shadow);
}

static bool take_capture_size(struct viewer *viewer) {
	const int32_t width = pixman_image_get_width(viewer->capture->shadow);
	const int32_t height = pixman_image_get_height(viewer->capture->shadow);
	if (viewer->pixels) {
		pixman_image_unref(viewer->pixels);
	}
	viewer->pixels = pixman_image_create_bits(PIXMAN_x8r8g8b8, width, height, NULL, 0);
	if (!viewer->pixels) {
		return false;
	}
	viewer->screen->width = width;
	viewer->screen->height = height;
	viewer->screen->paddedWidthInBytes = pixman_image_get_stride(viewer->pixels);
	viewer->screen->frameBuffer = (char *)pixman_image_get_data(viewer->pixels);
	viewer->frame = 0;
	return dmg_accumulator_resize(viewer->damage, width, height) == DMG_OK;
}

/* A copy may read any pixel of the viewer's frame, and write anywhere. */
static bool can_copy(rfbClientPtr client) {
	sraRegion *rest = sraRgnCreateRect(0, 0, client->screen->width, client->screen->height);
	sraRgnSubtract(rest, client->requestedRegion);
	const bool asks_for_all = sraRgnEmpty(rest);
	sraRgnDestroy(rest);
	return client->useCopyRect && asks_for_all && sraRgnEmpty(client->modifiedRegion);
}

/*
 * Leaves in `damage` what the request asks for, and keeps the rest in modifiedRegion. That is also
 * where libvncserver puts the area of a request that is not incremental.
 */
static void clip_to_request(struct dmg_accumulator *damage, rfbClientPtr client) {
	const struct dmg_boxes cover = dmg_accumulator_cover(damage, UPDATE_BUDGET).boxes;
	for (const pixman_box32_t *box = cover.items; box != cover.items + cover.count; box++) {
		sraRegion *region = sraRgnCreateRect(box->x1, box->y1, box->x2, box->y2);
		sraRgnOr(client->modifiedRegion, region);
		sraRgnDestroy(region);
	}
	sraRegion *asked = sraRgnCreateRgn(client->modifiedRegion);
	sraRgnAnd(asked, client->requestedRegion);
	sraRgnSubtract(client->modifiedRegion, asked);
	dmg_accumulator_clear(damage);
	for (sraRect rect; sraRgnPopRect(asked, &rect, 0);) {
		dmg_accumulator_add_box(damage, (pixman_box32_t){rect.x1, rect.y1, rect.x2, rect.y2});
	}
	sraRgnDestroy(asked);
}

/* Takes all that the update needs from the capture, so that it can be sent without the lock. */
static bool prepare_update(struct viewer *viewer, struct update *update) {
	struct capture *capture = viewer->capture;
	dmg_accumulator_clear(viewer->damage);
	if (can_copy(viewer->client)) {
		const struct dmg_copy_plan plan = dmg_history_plan_since(capture->history, viewer->frame);
		for (; update->copy_count < plan.copy_count; update->copy_count++) {
			const struct dmg_copy copy = plan.copies[update->copy_count];
			update->copies[update->copy_count] =
				(struct copy_rect){copy.boxes.items[0], copy.dx, copy.dy};
		}
		dmg_accumulator_add_boxes(viewer->damage, plan.draw);
	} else {
		dmg_history_changes_since(capture->history, viewer->frame, viewer->damage);
		clip_to_request(viewer->damage, viewer->client);
	}
	viewer->frame = dmg_history_last_frame(capture->history);
	update->draw = dmg_accumulator_cover(viewer->damage, UPDATE_BUDGET).boxes;
	return dmg_image_blit(viewer->pixels, update->draw, capture->shadow, NULL, 0, 0) == DMG_OK;
}

/* Sends nothing if nothing that was asked for has changed. Returns false to disconnect. */
static bool answer_request(struct viewer *viewer) {
	rfbClientPtr client = viewer->client;
	struct update update = {0};
	pthread_mutex_lock(&viewer->capture->lock);
	const bool is_resized = !has_capture_size(viewer);
	const bool ok = is_resized ? take_capture_size(viewer) : prepare_update(viewer, &update);
	pthread_mutex_unlock(&viewer->capture->lock);
	if (!ok) {
		return false;
	}
	if (is_resized) {
		if (!client->useNewFBSize) {
			cli_error("disconnecting a viewer that cannot follow a resize");
			return false;
		}
		client->newFBSizePending = TRUE;
		sraRgnMakeEmpty(client->modifiedRegion);
	}
	if (is_resized || update.copy_count + update.draw.count > 0) {
		sraRgnMakeEmpty(client->requestedRegion);
	}
	/* While a size is pending, this sends only that. */
	if (client->useNewFBSize && client->newFBSizePending &&
		!rfbSendFramebufferUpdate(client, client->modifiedRegion)) {
		return false;
	}
	return update.copy_count + update.draw.count == 0 || update_send(&update, client);
}

/* Waits for a message or a frame, and handles it. Returns false to disconnect. */
static bool serve(struct viewer *viewer) {
	rfbClientPtr client = viewer->client;
	struct pollfd fds[] = {{viewer->socket, POLLIN, 0}, {viewer->wake, POLLIN, 0}};
	poll(fds, 2, -1);
	bool needs_no_change = false;
	eventfd_t count;
	if (fds[1].revents && eventfd_read(viewer->wake, &count) == 0) {
		if (!sraRgnEmpty(client->requestedRegion) && !answer_request(viewer)) {
			return false;
		}
	} else if (fds[0].revents) {
		rfbProcessClientMessage(client);
		needs_no_change = !sraRgnEmpty(client->modifiedRegion) || client->newFBSizePending;
	}
	if (!sraRgnEmpty(client->requestedRegion)) {
		viewer->awaited = needs_no_change ? 0 : viewer->frame + 1;
		eventfd_write(viewer->notify, 1);
	}
	/* UltraVNC's scaling would read a frame buffer that nothing updates. */
	return client->sock != RFB_INVALID_SOCKET && client->scaledScreen == client->screen;
}

static void *run(void *data) {
	struct viewer *viewer = data;
	/* libvncserver closes its descriptor when it likes, and viewer_destroy() needs one. */
	rfbClientPtr client = viewer->client = rfbNewClient(viewer->screen, dup(viewer->socket));
	if (client && client->wsctx) {
		/* Any page in a local browser could open a WebSocket. libvncserver would leak its state. */
		free(client->wsctx);
		client->wsctx = NULL;
		rfbCloseClient(client);
	} else if (client) {
		client->viewOnly = TRUE;
		while (serve(viewer)) {
		}
	}
	viewer->has_ended = true;
	eventfd_write(viewer->notify, 1);
	return NULL;
}

rfbScreenInfoPtr viewer_create_screen(void) {
	/* The first use of libvncserver's extensions sets up a lock, and threads would race to it. */
	rfbGetExtensionIterator();
	rfbReleaseExtensionIterator();
	rfbScreenInfoPtr screen = rfbGetScreen(NULL, NULL, 0, 0, 8, 3, 4);
	if (screen) {
		screen->desktopName = "damage-vnc";
		screen->cursor = NULL;
		screen->maxClientWait = MAX_STALL_MS;
		screen->serverFormat.depth = 24;
		screen->serverFormat.redShift = 16;
		screen->serverFormat.greenShift = 8;
		screen->serverFormat.blueShift = 0;
	}
	return screen;
}

static void free_viewer(struct viewer *viewer) {
	if (viewer->client) {
		rfbClientConnectionGone(viewer->client);
	}
	if (viewer->pixels) {
		pixman_image_unref(viewer->pixels);
	}
	dmg_accumulator_destroy(viewer->damage);
	close(viewer->wake);
	close(viewer->socket);
	free(viewer);
}

struct viewer *viewer_create(
	struct capture *capture, rfbScreenInfoPtr screen, int socket, int notify) {
	struct viewer *viewer = malloc(sizeof(*viewer));
	if (!viewer) {
		close(socket);
		return NULL;
	}
	*viewer = (struct viewer){
		.capture = capture,
		.socket = socket,
		.notify = notify,
		.wake = eventfd(0, 0),
		.awaited = NO_FRAME,
		.screen = screen,
	};
	if (viewer->wake < 0 || dmg_accumulator_create(0, 0, NULL, &viewer->damage) != DMG_OK ||
		!take_capture_size(viewer) || pthread_create(&viewer->thread, NULL, run, viewer) != 0) {
		free_viewer(viewer);
		return NULL;
	}
	return viewer;
}

void viewer_destroy(struct viewer *viewer) {
	if (viewer) {
		shutdown(viewer->socket, SHUT_RDWR);
		pthread_join(viewer->thread, NULL);
		free_viewer(viewer);
	}
}

bool viewer_has_ended(const struct viewer *viewer) {
	return viewer->has_ended;
}

bool viewer_is_waiting(const struct viewer *viewer) {
	return viewer->awaited != NO_FRAME;
}

void viewer_offer(struct viewer *viewer, uint64_t frame) {
	if (frame >= viewer->awaited) {
		viewer->awaited = NO_FRAME;
		eventfd_write(viewer->wake, 1);
	}
}
