/* The meaning of a log's messages, and the client state that they build. */
#ifndef TOOLS_TRACE_READ_REQUESTS_H
#define TOOLS_TRACE_READ_REQUESTS_H

#include "message.h"
#include "objects.h"

/* Server-created buffers whose ids are unknown, because older libwayland logs garbage for them. */
struct anonymous_buffers {
	uint64_t count;
	/* Zero if their sizes differ. */
	int32_t width, height;
};

/* Zero-initialize, then call replay_open(). */
struct client {
	struct replay replay;
	struct objects objects;
	struct anonymous_buffers anonymous;
	/* Whether this is a compositor's log, in which requests have no "->". */
	bool is_server_side;
	bool saw_second_connection, saw_clash, saw_unknown_surface;
};

struct call;

struct request {
	const char *interface, *name;
	/* As for message_parse_arguments(), or "s" for one string. */
	const char *signature;
	void (*handler)(const struct call *call);
	/* The kind of the receiving object, if that is tracked. */
	enum object_kind target;
	bool is_event;
	/* The role that the request assigns to a surface, or NULL. */
	const char *role;
};

/* Returns NULL for a message that is ignored. */
const struct request *request_find(const struct message *message);

/* wl_display.get_registry marks the start of a connection. */
bool request_is_get_registry(const struct request *request);

/* `values` holds the parsed arguments, or `string` does if the signature is "s". */
void request_dispatch(const struct request *request, struct client *client, uint32_t id,
	const int32_t values[static MESSAGE_MAX_VALUES], struct text string);

#endif
