/* The temporary file of frames: a header and 16-bit boxes for each. */
#include "spool.h"

#include <fcntl.h>
#include <unistd.h>

#include "failure.h"

_Static_assert(DMG_MAX_SIDE <= INT16_MAX, "clipped boxes fit in 16 bits");

struct header {
	uint32_t surface_index, box_count, rects;
	int16_t width, height;
};

static bool fail(const struct spool *spool) {
	return fail_with_errno("use a temporary file (set TMPDIR to move it) in", spool->folder);
}

static const char *temporary_folder(void) {
	const char *folder = getenv("TMPDIR");
	if (folder && *folder) {
		return folder;
	}
	// /tmp is often a tmpfs.
	return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

/* The descriptor is above 2, so that output to a closed standard stream cannot land here. */
static int create_unlinked(char *pattern) {
	const int first = mkstemp(pattern);
	if (first < 0) {
		return -1;
	}
	const int fd = unlink(pattern) == 0 ? fcntl(first, F_DUPFD_CLOEXEC, STDERR_FILENO + 1) : -1;
	close(first);
	return fd;
}

bool spool_open(struct spool *spool) {
	*spool = (struct spool){.folder = temporary_folder()};
	char *path;
	if (asprintf(&path, "%s/damage-trace-XXXXXX", spool->folder) < 0) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	const int fd = create_unlinked(path);
	if (fd >= 0) {
		spool->file = fdopen(fd, "w+");
	}
	const bool is_open = spool->file || fail(spool);
	if (!is_open && fd >= 0) {
		close(fd);
	}
	free(path);
	return is_open;
}

void spool_finish(struct spool *spool) {
	if (spool->file) {
		fclose(spool->file);
	}
	free(spool->packed.items);
	free(spool->boxes.items);
}

static bool write_bytes(struct spool *spool, const void *bytes, size_t size) {
	return size == 0 || fwrite(bytes, 1, size, spool->file) == size || fail(spool);
}

static bool read_bytes(struct spool *spool, void *bytes, size_t size) {
	return size == 0 || fread(bytes, 1, size, spool->file) == size || fail(spool);
}

bool spool_write(struct spool *spool, size_t surface_index, const struct spooled_frame *frame) {
	const struct trace_view *view = &frame->view;
	const size_t count = view->damage.count;
	if (!DMG_RESERVE(&spool->packed, count)) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	for (size_t i = 0; i < count; i++) {
		const pixman_box32_t box = view->damage.items[i];
		spool->packed.items[i] = (struct spooled_box){
			(int16_t)box.x1, (int16_t)box.y1, (int16_t)box.x2, (int16_t)box.y2};
	}
	const struct header header = {(uint32_t)surface_index, (uint32_t)count,
		frame->rects < UINT32_MAX ? (uint32_t)frame->rects : UINT32_MAX, (int16_t)view->width,
		(int16_t)view->height};
	return write_bytes(spool, &header, sizeof(header)) &&
		write_bytes(spool, spool->packed.items, count * sizeof(struct spooled_box));
}

bool spool_rewind(struct spool *spool) {
	return (fflush(spool->file) == 0 && fseek(spool->file, 0, SEEK_SET) == 0) || fail(spool);
}

bool spool_read(struct spool *spool, size_t surface_index, struct spooled_frame *frame) {
	struct header header;
	// `packed` has held every frame, so it is large enough.
	do {
		if (!read_bytes(spool, &header, sizeof(header)) ||
			!read_bytes(
				spool, spool->packed.items, header.box_count * sizeof(struct spooled_box))) {
			return false;
		}
	} while (header.surface_index != surface_index);

	if (!DMG_RESERVE(&spool->boxes, header.box_count)) {
		return fail_with_status(DMG_ERROR_NO_MEMORY);
	}
	for (size_t i = 0; i < header.box_count; i++) {
		const struct spooled_box box = spool->packed.items[i];
		spool->boxes.items[i] = (pixman_box32_t){box.x1, box.y1, box.x2, box.y2};
	}
	*frame = (struct spooled_frame){
		{header.width, header.height, {spool->boxes.items, header.box_count}}, header.rects};
	return true;
}
