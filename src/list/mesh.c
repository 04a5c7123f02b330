/*
 * Pairs triangles into quads, and stores their vertices as an item's bytes. Indices are not stored,
 * since an insertion shifts all that follow. Nor is the scissor, which is part of the item's box.
 */
#include "list/mesh.h"

#include "base/options.h"
#include "list/triangles.h"

enum {
	MAX_VERTEX_SIZE = 1024,
	/* What a smaller fill saves when it moves does not pay for the boxes round it. */
	MIN_FILL_SIDE = 16,
};

/* A triangle, or two that share an edge. */
struct primitive {
	uint32_t vertices[4];
	struct dmg_triangles shape;
};

/* An item's bytes begin with this. Its vertices and the mesh's own bytes follow. */
struct item_header {
	float origin_x, origin_y, scale_x, scale_y;
	uint16_t vertex_size, position_offset;
	/* The order of corners decides the winding, and can change how a GPU rounds. */
	uint8_t second[3];
	uint8_t vertex_count;
};

_Static_assert(sizeof(struct item_header) == 24, "padding would be compared");

static enum dmg_status read_mesh(struct dmg_mesh *mesh, const struct dmg_mesh *given) {
	const enum dmg_status status = dmg_options_read(mesh, sizeof(*mesh), given);
	if (status != DMG_OK) {
		return status;
	}
	const size_t position_size = 2 * sizeof(float);
	if ((mesh->index_size != 2 && mesh->index_size != 4) || mesh->vertex_size < position_size ||
		mesh->vertex_size > MAX_VERTEX_SIZE ||
		mesh->position_offset > mesh->vertex_size - position_size ||
		(mesh->index_count >= 3 && (mesh->indices == NULL || mesh->vertices == NULL)) ||
		(mesh->byte_count > 0 && mesh->bytes == NULL)) {
		return DMG_ERROR_INVALID;
	}
	mesh->scale_x = mesh->scale_x != 0 ? mesh->scale_x : 1;
	mesh->scale_y = mesh->scale_y != 0 ? mesh->scale_y : 1;
	return mesh->index_count > INT32_MAX || mesh->byte_count > DMG_MAX_ITEM_BYTES
		? DMG_ERROR_TOO_MANY_ITEMS
		: DMG_OK;
}

/* Returns false if an index is out of range. */
static bool read_triangle(const struct dmg_mesh *mesh, size_t first, uint32_t out[3]) {
	const uint8_t *indices = (const uint8_t *)mesh->indices + first * mesh->index_size;
	if (mesh->index_size == 2) {
		uint16_t narrow[3];
		memcpy(narrow, indices, sizeof(narrow));
		for (size_t i = 0; i < 3; i++) {
			out[i] = narrow[i];
		}
	} else {
		memcpy(out, indices, 3 * sizeof(*out));
	}
	return out[0] < mesh->vertex_count && out[1] < mesh->vertex_count &&
		out[2] < mesh->vertex_count;
}

static const uint8_t *vertex_at(const struct dmg_mesh *mesh, uint32_t index) {
	return (const uint8_t *)mesh->vertices + index * mesh->vertex_size;
}

static struct dmg_point point_at(const struct dmg_mesh *mesh, uint32_t index) {
	struct dmg_point point;
	memcpy(&point, vertex_at(mesh, index) + mesh->position_offset, sizeof(point));
	return (struct dmg_point){
		(point.x - mesh->origin_x) * mesh->scale_x, (point.y - mesh->origin_y) * mesh->scale_y};
}

/* Takes the triangle at `first` into the primitive, if they make a quad. */
static void try_quad(struct primitive *primitive, const struct dmg_mesh *mesh, size_t first) {
	uint32_t next[3];
	if (first + 3 > mesh->index_count || !read_triangle(mesh, first, next)) {
		return;
	}
	uint32_t *vertices = primitive->vertices;
	uint8_t second[3];
	uint32_t new_vertices = 0;
	for (size_t i = 0; i < 3; i++) {
		const uint32_t index = next[i];
		second[i] = index == vertices[0] ? 0
			: index == vertices[1]		 ? 1
			: index == vertices[2]		 ? 2
										 : 3;
		if (second[i] == 3) {
			vertices[3] = index;
			new_vertices++;
		}
	}
	if (new_vertices == 1) {
		dmg_triangles_try_add(&primitive->shape, point_at(mesh, vertices[3]), second);
	}
}

static bool is_fill(
	const struct dmg_mesh *mesh, const struct primitive *primitive, pixman_box32_t box) {
	if (!mesh->has_flat_fills || box.x2 - box.x1 < MIN_FILL_SIDE ||
		box.y2 - box.y1 < MIN_FILL_SIDE || !dmg_triangles_is_rectangle(&primitive->shape)) {
		return false;
	}
	const size_t after = mesh->position_offset + sizeof(struct dmg_point);
	const uint8_t *first = vertex_at(mesh, primitive->vertices[0]);
	for (size_t i = 1; i < 4; i++) {
		const uint8_t *other = vertex_at(mesh, primitive->vertices[i]);
		if (memcmp(first, other, mesh->position_offset) != 0 ||
			memcmp(first + after, other + after, mesh->vertex_size - after) != 0) {
			return false;
		}
	}
	return true;
}

/* Takes the positions out of a fill's stored vertices, and puts them at `corners`. */
static void move_corners(const struct dmg_mesh *mesh, uint8_t *vertices, uint8_t *corners) {
	for (size_t i = 0; i < 4; i++) {
		uint8_t *position = vertices + i * mesh->vertex_size + mesh->position_offset;
		corners = mempcpy(corners, position, sizeof(struct dmg_point));
		memset(position, 0, sizeof(struct dmg_point));
	}
}

/* Returns whether it made any item. */
static bool append_primitive(struct dmg_store *store, const struct dmg_mesh *mesh,
	const struct primitive *primitive, struct dmg_stored_item *model) {
	pixman_box32_t boxes[DMG_MAX_STRIPS];
	const size_t count = dmg_triangles_boxes(&primitive->shape, mesh->scissor, boxes);
	if (count == 0) {
		return false;
	}
	model->is_fill = is_fill(mesh, primitive, boxes[0]);
	struct item_header header = {
		.origin_x = mesh->origin_x,
		.origin_y = mesh->origin_y,
		.scale_x = mesh->scale_x,
		.scale_y = mesh->scale_y,
		.vertex_size = (uint16_t)mesh->vertex_size,
		.position_offset = (uint16_t)mesh->position_offset,
		.vertex_count = primitive->shape.is_quad ? 4 : 3,
	};
	memcpy(header.second, primitive->shape.second, sizeof(header.second));
	uint8_t *bytes = dmg_store_append(store, model, (struct dmg_boxes){boxes, count},
		sizeof(header) + header.vertex_count * mesh->vertex_size + mesh->byte_count +
			(model->is_fill ? DMG_FILL_CORNER_BYTES : 0));
	if (bytes == NULL) {
		return false;
	}
	bytes = mempcpy(bytes, &header, sizeof(header));
	for (size_t i = 0; i < header.vertex_count; i++) {
		bytes = mempcpy(bytes, vertex_at(mesh, primitive->vertices[i]), mesh->vertex_size);
	}
	if (mesh->byte_count > 0) {
		memcpy(bytes, mesh->bytes, mesh->byte_count);
	}
	if (model->is_fill) {
		move_corners(mesh, bytes - 4 * mesh->vertex_size, bytes + mesh->byte_count);
	}
	return true;
}

void dmg_mesh_append(struct dmg_store *store, const struct dmg_mesh *given) {
	struct dmg_mesh mesh;
	const enum dmg_status status = read_mesh(&mesh, given);
	if (status != DMG_OK) {
		dmg_store_drop_frame(store, status);
		return;
	}
	struct dmg_stored_item model = {.texture = mesh.texture, .tag = mesh.tag};
	for (size_t first = 0; first + 3 <= mesh.index_count; first += model.index_count) {
		struct primitive primitive;
		const uint32_t *vertices = primitive.vertices;
		if (!read_triangle(&mesh, first, primitive.vertices)) {
			dmg_store_drop_frame(store, DMG_ERROR_INVALID);
			return;
		}
		dmg_triangles_init(&primitive.shape, point_at(&mesh, vertices[0]),
			point_at(&mesh, vertices[1]), point_at(&mesh, vertices[2]));
		try_quad(&primitive, &mesh, first + 3);
		model.first_index = (uint32_t)first;
		model.index_count = primitive.shape.is_quad ? 6 : 3;
		model.continues_mesh = append_primitive(store, &mesh, &primitive, &model);
		if (store->next.status != DMG_OK) {
			return;
		}
	}
}
