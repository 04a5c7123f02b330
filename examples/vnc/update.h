/* One FramebufferUpdate message: copies, then pixels. */
#ifndef EXAMPLES_VNC_UPDATE_H
#define EXAMPLES_VNC_UPDATE_H

#include <damage/damage.h>
#include <rfb/rfb.h>

/* The most that dmg_history_plan_since() gives. */
#define UPDATE_MAX_COPIES 32

struct update {
	struct copy_rect {
		pixman_box32_t box;
		int32_t dx, dy;
	} copies[UPDATE_MAX_COPIES];
	size_t copy_count;
	/* To be encoded from the frame buffer of the client's screen. */
	struct dmg_boxes draw;
};

/* Blocks until the socket has taken it all. Returns false if the viewer has gone. */
bool update_send(const struct update *update, rfbClientPtr client);

#endif
