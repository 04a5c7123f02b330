/* Forwards Wayland messages between a client and a compositor, except wl_buffer.release. */
#include "proxy.h"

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
	IDLE_MS = 60,
	/* Size 8 and opcode 0. For these clients, only wl_buffer.release has this header. */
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

void proxy_start(struct proxy *proxy, const struct live_server *server) {
	*proxy = (struct proxy){.front = *server, .client = -1};
	snprintf(proxy->front.display, sizeof(proxy->front.display), "%s/proxy", server->folder);
	proxy->listener = open_socket(proxy->front.display, listen_at);
	proxy->compositor = open_socket(server->display, connect_to);
}

void proxy_stop(struct proxy *proxy) {
	close(proxy->listener);
	close(proxy->client);
	close(proxy->compositor);
}

static bool forward_requests(const struct proxy *proxy) {
	char bytes[4096];
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(MAX_DESCRIPTORS * sizeof(int))] = {0};
	struct iovec data = {bytes, sizeof(bytes)};
	struct msghdr message = {.msg_iov = &data,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control)};
	const ssize_t count = recvmsg(proxy->client, &message, MSG_CMSG_CLOEXEC);
	if (count <= 0) {
		return false;
	}
	data.iov_len = (size_t)count;
	ck_assert_int_eq(sendmsg(proxy->compositor, &message, MSG_NOSIGNAL), count);
	const struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	for (size_t i = 0; header != NULL && CMSG_LEN(i) < header->cmsg_len; i += sizeof(int)) {
		int fd;
		memcpy(&fd, CMSG_DATA(header) + i, sizeof(fd));
		close(fd);
	}
	return true;
}

static void send_event(const struct proxy *proxy, const uint32_t *event) {
	const size_t bytes = event[1] >> 16;
	const ssize_t sent = send(proxy->client, event, bytes, MSG_NOSIGNAL);
	// A client that has left is noticed when it is next read.
	ck_assert(sent == (ssize_t)bytes || errno == EPIPE);
}

/* Without a keyboard, no event carries a descriptor. */
static void forward_events(struct proxy *proxy) {
	uint32_t *event = proxy->partial;
	const ssize_t count = read(proxy->compositor, (char *)event + proxy->partial_bytes,
		sizeof(proxy->partial) - proxy->partial_bytes);
	ck_assert_msg(count > 0, "the compositor has dropped the client");
	proxy->partial_bytes += (size_t)count;
	while (proxy->partial_bytes >= 8 && proxy->partial_bytes >= event[1] >> 16) {
		const size_t bytes = event[1] >> 16;
		if (event[1] == RELEASE) {
			ck_assert_msg(proxy->withheld_count < sizeof(proxy->withheld) / sizeof(uint32_t),
				"the client makes buffers without end");
			proxy->withheld[proxy->withheld_count++] = event[0];
		} else {
			send_event(proxy, event);
		}
		proxy->partial_bytes -= bytes;
		memmove(event, (char *)event + bytes, proxy->partial_bytes);
	}
}

bool proxy_withhold(struct proxy *proxy, size_t releases) {
	if (proxy->client < 0) {
		struct pollfd listener = {proxy->listener, POLLIN, 0};
		ck_assert_int_eq(poll(&listener, 1, LIVE_TIMEOUT_SECONDS * 1000), 1);
		proxy->client = accept4(proxy->listener, NULL, NULL, SOCK_CLOEXEC);
		ck_assert_int_ge(proxy->client, 0);
	}
	struct live_wait wait = {0};
	struct pollfd ends[] = {{proxy->client, POLLIN, 0}, {proxy->compositor, POLLIN, 0}};
	while (poll(ends, 2, IDLE_MS) != 0 || proxy->withheld_count < releases) {
		if (ends[0].revents != 0 && !forward_requests(proxy)) {
			return false;
		}
		if (ends[1].revents != 0) {
			forward_events(proxy);
		}
		wait.pause_ms = 0;
		ck_assert_msg(live_keep_waiting(&wait), "no silence with %d releases withheld",
			(int)proxy->withheld_count);
	}
	return true;
}

void proxy_release(struct proxy *proxy) {
	for (size_t i = 0; i < proxy->withheld_count; i++) {
		send_event(proxy, (const uint32_t[]){proxy->withheld[i], RELEASE});
	}
	proxy->withheld_count = 0;
}
