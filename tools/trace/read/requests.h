/* What the messages of a log mean: the ones that matter, and the state that they build. */
#ifndef TOOLS_TRACE_READ_REQUESTS_H
#define TOOLS_TRACE_READ_REQUESTS_H

#include "message.h"
#include "objects.h"

/* Older clients log nonsense for the id of a buffer that the server makes. */
struct unnamed_buffers {
	uint64_t count;
	/* Zero if they differ. */
	int32_t width, height;
};

/* All zeroes, and then replay_open(). */
struct client {
	struct replay replay;
	struct objects objects;
	struct unnamed_buffers unnamed;
	/* Whether the log is the compositor's, where requests are the messages with no arrow. */
	bool is_served;
	bool saw_second_connection, saw_unmade_surface;
};

struct call;

struct request {
	const char *interface, *name;
	/* As for message_parse_arguments(), or "s" for one string. */
	const char *signature;
	void (*act)(const struct call *call);
	/* What the message is sent to, if that is followed. */
	enum object_kind target;
	bool is_event;
	/* The role that it gives a surface. */
	const char *role;
};

/* NULL for a message that does not matter. */
const struct request *request_find(const struct message *message);

/* Whether it is the first thing that a client asks for. */
bool request_is_greeting(const struct request *request);

/* `values` are the arguments of its signature, and `string` the one of "s". */
void request_perform(const struct request *request, struct client *client, uint32_t id,
	const int32_t values[static MESSAGE_MAX_VALUES], struct text string);

#endif
