#include "viewer.h"

#include <linux/tcp.h>
#include <pthread.h>
#include <rfb/rfbclient.h>
#include <stdatomic.h>

enum {
	POLL_US = 50000
};

struct viewer {
	rfbClient *client;
	pthread_t thread;
	/* Held while a message is handled. */
	pthread_mutex_t lock;
	atomic_bool is_ending;
	struct viewer_totals totals;
	GotCopyRectProc copy;
};

static struct viewer *viewer_of(rfbClient *client) {
	return rfbClientGetClientData(client, NULL);
}

static void count_update(rfbClient *client) {
	viewer_of(client)->totals.updates++;
}

static void count_copy(
	rfbClient *client, int from_x, int from_y, int width, int height, int x, int y) {
	struct viewer *viewer = viewer_of(client);
	viewer->totals.copies++;
	viewer->copy(client, from_x, from_y, width, height, x, y);
}

static void ignore_message(const char *format, ...) {
	(void)format;
}

static void *receive(void *data) {
	struct viewer *viewer = data;
	while (!viewer->is_ending) {
		if (viewer->client->buffered > 0 || WaitForMessage(viewer->client, POLL_US) > 0) {
			pthread_mutex_lock(&viewer->lock);
			bench_require(HandleRFBServerMessage(viewer->client), "a message from a VNC server");
			pthread_mutex_unlock(&viewer->lock);
		}
	}
	return NULL;
}

struct viewer *viewer_connect(int port) {
	rfbClientLog = rfbClientErr = ignore_message;
	rfbClient *client = rfbGetClient(8, 3, 4);
	bench_require(client != NULL, "a VNC client");
	free(client->serverHost);
	client->serverHost = strdup("127.0.0.1");
	client->serverPort = port;
	client->format.redShift = 16;
	client->format.blueShift = 0;
	client->appData.encodingsString = "copyrect zrle";
	client->appData.useRemoteCursor = TRUE;
	// This frees the client if it fails.
	if (!rfbInitClient(client, NULL, NULL)) {
		return NULL;
	}
	bench_require(client->width == BENCH_WIDTH && client->height == BENCH_HEIGHT, "a 1080p screen");
	// TigerVNC paints the pointer into the picture unless this viewer put it where it is.
	SendPointerEvent(client, BENCH_WIDTH / 2, BENCH_HEIGHT / 2, 0);

	struct viewer *viewer = bench_calloc(1, sizeof(*viewer));
	viewer->client = client;
	viewer->copy = client->GotCopyRect;
	client->GotCopyRect = count_copy;
	client->FinishedFrameBufferUpdate = count_update;
	rfbClientSetClientData(client, NULL, viewer);
	bench_require(pthread_mutex_init(&viewer->lock, NULL) == 0 &&
			pthread_create(&viewer->thread, NULL, receive, viewer) == 0,
		"a thread");
	return viewer;
}

void viewer_destroy(struct viewer *viewer) {
	viewer->is_ending = true;
	pthread_join(viewer->thread, NULL);
	pthread_mutex_destroy(&viewer->lock);
	free(viewer->client->frameBuffer);
	rfbClientCleanup(viewer->client);
	free(viewer);
}

struct viewer_totals viewer_totals(struct viewer *viewer) {
	struct tcp_info info;
	socklen_t size = sizeof(info);
	pthread_mutex_lock(&viewer->lock);
	bench_require(getsockopt(viewer->client->sock, IPPROTO_TCP, TCP_INFO, &info, &size) == 0,
		"a socket's statistics");
	struct viewer_totals totals = viewer->totals;
	pthread_mutex_unlock(&viewer->lock);
	totals.bytes = info.tcpi_bytes_received;
	return totals;
}

bool viewer_shows(struct viewer *viewer, pixman_image_t *picture) {
	pthread_mutex_lock(&viewer->lock);
	pixman_image_t *shown = pixman_image_create_bits(PIXMAN_x8r8g8b8, BENCH_WIDTH, BENCH_HEIGHT,
		(void *)viewer->client->frameBuffer, BENCH_WIDTH * sizeof(uint32_t));
	bench_require(shown != NULL, "an image");
	const bool is_same = bench_same_pixels(shown, picture);
	pixman_image_unref(shown);
	pthread_mutex_unlock(&viewer->lock);
	return is_same;
}

void viewer_press_return(struct viewer *viewer) {
	pthread_mutex_lock(&viewer->lock);
	SendKeyEvent(viewer->client, XK_Return, TRUE);
	SendKeyEvent(viewer->client, XK_Return, FALSE);
	pthread_mutex_unlock(&viewer->lock);
}
