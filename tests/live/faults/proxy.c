#include "relay.h"

#include <check.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
	/* Several frames. */
	SILENCE_MS = 60,
	/* Size 8 and opcode 0. Of the events that these clients get, only a release is like that. */
	RELEASE = 8 << 16,
	/* What libwayland sends at most in one message. */
	MAX_DESCRIPTORS = 28,
};

static int open_socket(const char *path, int (*attach)(int fd, const struct sockaddr_un *address)) {
	struct sockaddr_un address = {.sun_family = AF_UNIX};
	snprintf(address.sun_path, sizeof(address.sun_path), "%s", path);
	const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	ck_assert_int_eq(attach(fd, &address), 0);
	return fd;
}

static int listen_at(int fd, const struct sockaddr_un *address) {
	return bind(fd, (const struct sockaddr *)address, sizeof(*address)) == 0 ? listen(fd, 1) : -1;
}

static int connect_to(int fd, const struct sockaddr_un *address) {
	return connect(fd, (const struct sockaddr *)address, sizeof(*address));
}

void relay_start(struct relay *relay, const struct live_server *server) {
	*relay = (struct relay){.front = *server, .client = -1};
	snprintf(relay->front.display, sizeof(relay->front.display), "%s/relay", server->folder);
	relay->listener = open_socket(relay->front.display, listen_at);
	relay->compositor = open_socket(server->display, connect_to);
}

void relay_stop(struct relay *relay) {
	close(relay->listener);
	close(relay->client);
	close(relay->compositor);
}

static bool pass_requests(const struct relay *relay) {
	char bytes[4096];
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(MAX_DESCRIPTORS * sizeof(int))] = {0};
	struct iovec data = {bytes, sizeof(bytes)};
	struct msghdr message = {.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control)};
	const ssize_t count = recvmsg(relay->client, &message, MSG_CMSG_CLOEXEC);
	if (count <= 0) {
		return false;
	}
	data.iov_len = (size_t)count;
	ck_assert_int_eq(sendmsg(relay->compositor, &message, MSG_NOSIGNAL), count);
	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	for (size_t i = 0; header != NULL && CMSG_LEN(i) < header->cmsg_len; i += sizeof(int)) {
		int fd;
		memcpy(&fd, CMSG_DATA(header) + i, sizeof(fd));
		close(fd);
	}
	return true;
}

static void send_event(const struct relay *relay, const uint32_t *event) {
	const size_t bytes = event[1] >> 16;
	const ssize_t sent = send(relay->client, event, bytes, MSG_NOSIGNAL);
	// A client that has left is noticed when it is next read.
	ck_assert(sent == (ssize_t)bytes || errno == EPIPE);
}

/* Without a keyboard, no event carries a descriptor. */
static void pass_events(struct relay *relay) {
	uint32_t *event = relay->partial;
	const ssize_t count = read(relay->compositor, (char *)event + relay->partial_bytes,
		sizeof(relay->partial) - relay->partial_bytes);
	ck_assert_msg(count > 0, "the compositor has dropped the client");
	relay->partial_bytes += (size_t)count;
	while (relay->partial_bytes >= 8 && relay->partial_bytes >= event[1] >> 16) {
		const size_t bytes = event[1] >> 16;
		if (event[1] == RELEASE) {
			ck_assert_msg(relay->withheld_count < sizeof(relay->withheld) / sizeof(uint32_t),
				"the client makes buffers without end");
			relay->withheld[relay->withheld_count++] = event[0];
		} else {
			send_event(relay, event);
		}
		relay->partial_bytes -= bytes;
		memmove(event, (char *)event + bytes, relay->partial_bytes);
	}
}

bool relay_withhold(struct relay *relay, size_t releases) {
	if (relay->client < 0) {
		struct pollfd listener = {relay->listener, POLLIN, 0};
		ck_assert_int_eq(poll(&listener, 1, LIVE_PATIENCE_SECONDS * 1000), 1);
		relay->client = accept4(relay->listener, NULL, NULL, SOCK_CLOEXEC);
		ck_assert_int_ge(relay->client, 0);
	}
	struct live_wait wait = {0};
	struct pollfd ends[] = {{relay->client, POLLIN, 0}, {relay->compositor, POLLIN, 0}};
	while (poll(ends, 2, SILENCE_MS) != 0 || relay->withheld_count < releases) {
		if (ends[0].revents != 0 && !pass_requests(relay)) {
			return false;
		}
		if (ends[1].revents != 0) {
			pass_events(relay);
		}
		wait.pause_ms = 0;
		ck_assert_msg(live_keep_waiting(&wait), "no silence with %d releases kept back",
			(int)relay->withheld_count);
	}
	return true;
}

void relay_release(struct relay *relay) {
	for (size_t i = 0; i < relay->withheld_count; i++) {
		send_event(relay, (const uint32_t[]){relay->withheld[i], RELEASE});
	}
	relay->withheld_count = 0;
}
