/* Rectangles, lines and arbitrary triangles, with now and then a wild number. */
#include "random_mesh.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum {
	POSITION_SIZE = 2 * sizeof(float),
	MAX_VERTEX_SIZE = 37,
	MAX_MISALIGNMENT = 4,
};

static float random_scale(struct random *random) {
	static const float scales[] = {0, 1, 1.25F, 1.5F, 2, 0.3F, -1, -1.75F};
	return scales[random_between(random, 0, LENGTH(scales) - 1)];
}

/* Up to `reach` pixels, often on a whole or half pixel or just beside one. */
static float random_offset(struct random *random, int32_t reach) {
	static const float fractions[] = {0, 0, 0.5F, 0.01F, -0.01F, 0.04F, -0.04F, 0.3F, 0.47F, 0.8F};
	const float whole = (float)random_between(random, -reach, reach);
	return whole + fractions[random_between(random, 0, LENGTH(fractions) - 1)];
}

static void place(struct random_mesh *mesh, size_t vertex, float x, float y) {
	const struct dmg_mesh *call = &mesh->call;
	mesh->positions[vertex][0] = x / (call->scale_x == 0 ? 1 : call->scale_x) + call->origin_x;
	mesh->positions[vertex][1] = y / (call->scale_y == 0 ? 1 : call->scale_y) + call->origin_y;
}

/* Places four vertices, as a rectangle, a thin line or at random. */
static void place_quad(
	struct random_mesh *mesh, size_t first, struct random *random, int32_t pitch) {
	const int32_t half_width = MASK_WIDTH / 2 * pitch, half_height = MASK_HEIGHT / 2 * pitch;
	const int32_t kind = random_between(random, 0, 2);
	const int32_t reach = pitch * (random_one_in(random, kind == 1 ? 2 : 6) ? 70 : 8);
	const float x = (float)half_width + random_offset(random, half_width);
	const float y = (float)half_height + random_offset(random, half_height);
	const float dx = random_offset(random, reach), dy = random_offset(random, reach);
	const float thickness = random_offset(random, 2 * pitch);
	place(mesh, first, x, y);
	place(mesh, first + 1, x + dx, kind == 0 ? y : y + dy);
	place(mesh, first + 2, x + dx, kind == 0 ? y + dy : y + dy + thickness);
	place(mesh, first + 3, x, kind == 0 ? y + dy : y + thickness);
	for (size_t i = 2; kind == 2 && i < 4; i++) {
		const float any_x = x + random_offset(random, reach);
		place(mesh, first + i, any_x, y + random_offset(random, reach));
	}
}

static pixman_box32_t random_scissor(struct random *random, int32_t pitch) {
	switch (random_between(random, 0, 7)) {
	case 0:
		return EVERYWHERE;
	case 1:
		return random_extreme_box(random);
	case 2:
	case 3:
		return random_box(random, MASK_WIDTH * pitch, MASK_HEIGHT * pitch, MASK_WIDTH * pitch);
	default:
		return BOX(0, 0, MASK_WIDTH * pitch, MASK_HEIGHT * pitch);
	}
}

struct random_mesh random_mesh_create(struct random *random, int32_t pitch) {
	struct random_mesh mesh = {.call.size = sizeof(mesh.call)};
	struct dmg_mesh *call = &mesh.call;
	const int32_t extra_bytes = random_between(random, 0, MAX_VERTEX_SIZE - POSITION_SIZE);
	call->vertex_size = POSITION_SIZE + (size_t)extra_bytes;
	call->position_offset = (size_t)random_between(random, 0, extra_bytes);
	call->index_size = random_one_in(random, 2) ? 2 : 4;
	call->byte_count = (size_t)random_between(random, 0, sizeof(mesh.state));
	call->scissor = random_scissor(random, pitch);
	if (random_one_in(random, 2)) {
		call->scale_x = random_scale(random);
		call->scale_y = random_scale(random);
		call->origin_x = random_offset(random, 100);
		call->origin_y = random_offset(random, 100);
	}
	static const uint8_t orders[][6] = {{0, 1, 2, 0, 2, 3}, {0, 1, 2, 2, 3, 0}, {1, 0, 2, 2, 0, 3}};
	for (int32_t quads = random_between(random, 1, 3); quads > 0; quads--) {
		place_quad(&mesh, call->vertex_count, random, pitch);
		const uint8_t *order = orders[random_between(random, 0, LENGTH(orders) - 1)];
		const size_t count = random_one_in(random, 4) ? 3 : 6;
		for (size_t i = 0; i < count; i++) {
			mesh.indices[call->index_count++] = (uint8_t)(call->vertex_count + order[i]);
		}
		call->vertex_count += 4;
	}
	return mesh;
}

void random_mesh_edit(struct random_mesh *mesh, struct random *random, int32_t pitch) {
	static const float wild[] = {
		NAN, INFINITY, -INFINITY, FLT_MAX, -FLT_MAX, 3e9F, -3e9F, 1e7F, -1e6F, 40000, FLT_MIN};
	struct dmg_mesh *call = &mesh->call;
	const size_t vertex = (size_t)random_between(random, 0, (int32_t)call->vertex_count - 1);
	float *coordinate = &mesh->positions[vertex][random_between(random, 0, 1)];
	switch (random_between(random, 0, 9)) {
	case 0:
		mesh->colors[vertex]++;
		break;
	case 1:
		*coordinate += random_offset(random, 1);
		break;
	case 2:
		*coordinate = wild[random_between(random, 0, LENGTH(wild) - 1)];
		break;
	case 3:
		place_quad(mesh, vertex / 4 * 4, random, pitch);
		break;
	case 4:
		mesh->indices[random_between(random, 0, RANDOM_MESH_MAX_INDICES - 1)] = (uint8_t)vertex;
		break;
	case 5:
		call->index_count = (size_t)random_between(random, 0, RANDOM_MESH_MAX_INDICES);
		break;
	case 6:
		call->scissor = random_scissor(random, pitch);
		break;
	case 7:
		*(vertex % 2 == 0 ? &call->origin_x : &call->origin_y) += random_offset(random, 0);
		break;
	case 8:
		*(vertex % 2 == 0 ? &call->scale_x : &call->scale_y) = random_scale(random);
		break;
	default:
		mesh->state[vertex % sizeof(mesh->state)]++;
	}
}

void random_mesh_add(
	const struct random_mesh *mesh, struct list_fixture *f, uint64_t texture, uint64_t tag) {
	uint8_t vertex_memory[RANDOM_MESH_MAX_VERTICES * MAX_VERTEX_SIZE + MAX_MISALIGNMENT] = {0};
	uint8_t index_memory[RANDOM_MESH_MAX_INDICES * sizeof(uint32_t) + MAX_MISALIGNMENT];
	struct dmg_mesh call = mesh->call;
	// Near the end of the memory, where AddressSanitizer sees a read that goes too far.
	uint8_t *vertices = vertex_memory + sizeof(vertex_memory) -
		call.vertex_count * call.vertex_size - tag % MAX_MISALIGNMENT;
	uint8_t *indices = index_memory + sizeof(index_memory) - call.index_count * call.index_size -
		tag % MAX_MISALIGNMENT;
	for (size_t i = 0; i < call.vertex_count; i++) {
		uint8_t *vertex = vertices + i * call.vertex_size;
		vertex[i % 2 == 0 ? call.vertex_size - 1 : i % call.vertex_size] = mesh->colors[i];
		memcpy(vertex + call.position_offset, mesh->positions[i], POSITION_SIZE);
	}
	for (size_t i = 0; i < call.index_count; i++) {
		const uint16_t narrow = mesh->indices[i];
		const uint32_t wide = narrow;
		memcpy(indices + i * call.index_size, call.index_size == 2 ? (const void *)&narrow : &wide,
			call.index_size);
	}
	call.vertices = vertices;
	call.indices = indices;
	call.bytes = call.byte_count > 0 ? mesh->state : NULL;
	call.texture = texture;
	call.tag = tag;
	fixture_add_mesh(f, &call);
}
