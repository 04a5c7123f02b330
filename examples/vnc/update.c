/*
 * Writes an update with libvncserver's encoders. Its own rfbSendFramebufferUpdate() has one
 * distance for all copies, and cuts a cover's boxes into bands.
 */
#include "update.h"

#include <rfb/rfbregion.h>

static bool send_copy(rfbClientPtr client, struct copy_rect copy) {
	sraRegion *region = sraRgnCreateRect(copy.box.x1, copy.box.y1, copy.box.x2, copy.box.y2);
	const bool sent = rfbSendCopyRegion(client, region, copy.dx, copy.dy);
	sraRgnDestroy(region);
	return sent;
}

static bool send_pixels(rfbClientPtr client, pixman_box32_t box) {
	const int width = box.x2 - box.x1, height = box.y2 - box.y1;
	switch (client->preferredEncoding) {
	case rfbEncodingZRLE:
		return rfbSendRectEncodingZRLE(client, box.x1, box.y1, width, height);
	case rfbEncodingTight:
		return rfbSendRectEncodingTight(client, box.x1, box.y1, width, height);
	case rfbEncodingHextile:
		return rfbSendRectEncodingHextile(client, box.x1, box.y1, width, height);
	default:
		return rfbSendRectEncodingRaw(client, box.x1, box.y1, width, height);
	}
}

/* Only Tight splits a box. */
static int count_rects(rfbClientPtr client, pixman_box32_t box) {
	return client->preferredEncoding == rfbEncodingTight
		? rfbNumCodedRectsTight(client, box.x1, box.y1, box.x2 - box.x1, box.y2 - box.y1)
		: 1;
}

bool update_send(const struct update *update, rfbClientPtr client) {
	/* No JPEG, whose errors copies would keep on screen. */
	client->turboQualityLevel = -1;
	/* With LastRect, Tight's rectangles cannot be counted beforehand. */
	client->enableLastRectEncoding = FALSE;
	/* At level 0 libvncserver uses an extension of Tight that TigerVNC's viewer rejects. */
	client->tightCompressLevel += client->tightCompressLevel == 0;

	int count = (int)update->copy_count;
	for (size_t i = 0; i < update->draw.count; i++) {
		count += count_rects(client, update->draw.items[i]);
	}
	const rfbFramebufferUpdateMsg header = {rfbFramebufferUpdate, .nRects = htons((uint16_t)count)};
	memcpy(client->updateBuf, &header, sz_rfbFramebufferUpdateMsg);
	client->ublen = sz_rfbFramebufferUpdateMsg;

	bool sent = true;
	for (size_t i = 0; sent && i < update->copy_count; i++) {
		sent = send_copy(client, update->copies[i]);
	}
	for (size_t i = 0; sent && i < update->draw.count; i++) {
		sent = send_pixels(client, update->draw.items[i]);
	}
	return sent && rfbSendUpdateBuf(client);
}
