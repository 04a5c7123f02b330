/* A libvncclient viewer that counts what it receives. */
#include "viewer.h"

#include <check.h>

static struct viewer *viewer_of(rfbClient *client) {
	return rfbClientGetClientData(client, NULL);
}

static rfbBool allocate_picture(rfbClient *client) {
	struct viewer *viewer = viewer_of(client);
	if (viewer->picture) {
		pixman_image_unref(viewer->picture);
	}
	viewer->picture =
		pixman_image_create_bits(viewer->options.format, client->width, client->height, NULL, 0);
	ck_assert_int_eq(
		pixman_image_get_stride(viewer->picture), client->width * client->format.bitsPerPixel / 8);
	client->frameBuffer = (uint8_t *)pixman_image_get_data(viewer->picture);
	return TRUE;
}

static void got_copy(rfbClient *client, int from_x, int from_y, int w, int h, int x, int y) {
	struct viewer *viewer = viewer_of(client);
	viewer->copy_rect(client, from_x, from_y, w, h, x, y);
	viewer->is_copy = true;
	viewer->distances +=
		viewer->distances == 0 || viewer->dx != x - from_x || viewer->dy != y - from_y;
	viewer->dx = x - from_x;
	viewer->dy = y - from_y;
}

static void got_rect(rfbClient *client, int x, int y, int w, int h) {
	struct viewer *viewer = viewer_of(client);
	*(viewer->is_copy ? &viewer->copied_pixels : &viewer->drawn_pixels) +=
		(uint64_t)w * (uint64_t)h;
	viewer->is_copy = false;
	const pixman_rectangle32_t area = viewer->options.area;
	ck_assert(area.width == 0 ||
		(x >= area.x && y >= area.y && x + w <= area.x + (int)area.width &&
			y + h <= area.y + (int)area.height));
}

static void finished_update(rfbClient *client) {
	struct viewer *viewer = viewer_of(client);
	viewer->updates++;
	if (viewer->distances > viewer->most_distances) {
		viewer->most_distances = viewer->distances;
	}
	viewer->distances = 0;
}

static void set_format(rfbPixelFormat *out, pixman_format_code_t format) {
	const int red = (int)PIXMAN_FORMAT_R(format), green = (int)PIXMAN_FORMAT_G(format);
	const bool is_bgr = PIXMAN_FORMAT_TYPE(format) == PIXMAN_TYPE_ABGR;
	out->bitsPerPixel = (uint8_t)PIXMAN_FORMAT_BPP(format);
	out->depth = (uint8_t)PIXMAN_FORMAT_DEPTH(format);
	out->redMax = out->blueMax = (uint16_t)((1 << red) - 1);
	out->greenMax = (uint16_t)((1 << green) - 1);
	out->redShift = (uint8_t)(is_bgr ? 0 : red + green);
	out->greenShift = (uint8_t)red;
	out->blueShift = (uint8_t)(is_bgr ? red + green : 0);
}

struct viewer *viewer_connect(int port, struct viewer_options options) {
	rfbEnableClientLogging = FALSE;
	options.format = options.format ? options.format : PIXMAN_x8r8g8b8;
	struct viewer *viewer = malloc(sizeof(*viewer));
	rfbClient *client = rfbGetClient(8, 3, 4);
	ck_assert(viewer && client);
	*viewer = (struct viewer){options, client, .copy_rect = client->GotCopyRect};
	rfbClientSetClientData(client, NULL, viewer);
	set_format(&client->format, options.format);
	client->appData.encodingsString = options.encodings ? options.encodings : "copyrect zrle";
	client->MallocFrameBuffer = allocate_picture;
	client->GotCopyRect = got_copy;
	client->GotFrameBufferUpdate = got_rect;
	client->FinishedFrameBufferUpdate = finished_update;
	if (options.area.width > 0) {
		client->updateRect.x = options.area.x;
		client->updateRect.y = options.area.y;
		client->updateRect.w = (int)options.area.width;
		client->updateRect.h = (int)options.area.height;
	}
	free(client->serverHost);
	client->serverHost = strdup("127.0.0.1");
	client->serverPort = port;
	ck_assert(rfbInitClient(client, NULL, NULL));
	if (options.cannot_resize) {
		// libvncclient always offers to follow a resize.
		const char only_raw[] = {rfbSetEncodings, 0, 0, 1, 0, 0, 0, rfbEncodingRaw};
		ck_assert(WriteToRFBServer(client, only_raw, sizeof(only_raw)));
	}
	return viewer;
}

void viewer_destroy(struct viewer *viewer) {
	rfbClientCleanup(viewer->client);
	pixman_image_unref(viewer->picture);
	free(viewer);
}

bool viewer_read(struct viewer *viewer) {
	while (viewer->client->buffered > 0 || WaitForMessage(viewer->client, 0) > 0) {
		if (!HandleRFBServerMessage(viewer->client)) {
			return false;
		}
	}
	return true;
}

uint64_t viewer_count_differences(const struct viewer *viewer, pixman_image_t *screen) {
	if (viewer->client->width != pixman_image_get_width(screen) ||
		viewer->client->height != pixman_image_get_height(screen)) {
		return 1;
	}
	const pixman_rectangle32_t area = viewer->options.area;
	if (area.width == 0) {
		return live_count_differences(viewer->picture, screen, 0, 0);
	}
	pixman_image_t *part =
		pixman_image_create_bits(PIXMAN_x8r8g8b8, (int)area.width, (int)area.height, NULL, 0);
	pixman_image_composite32(PIXMAN_OP_SRC, screen, NULL, part, area.x, area.y, 0, 0, 0, 0,
		(int)area.width, (int)area.height);
	const uint64_t count = live_count_differences(viewer->picture, part, area.x, area.y);
	pixman_image_unref(part);
	return count;
}
