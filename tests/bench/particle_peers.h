/* Painters of particles that a program would write without libdamage. None reports damage. */
#ifndef TESTS_BENCH_PARTICLE_PEERS_H
#define TESTS_BENCH_PARTICLE_PEERS_H

#include "particle_fixture.h"
#include "plain.h"

struct particle_peer {
	const struct particle_fixture *fixture;
	/* Whether to restore each particle's old box instead of the whole background. */
	bool erase;
	size_t frame;
	/* For particle_peer_cells(). */
	struct dirty_cells dirty, corners;
	pixman_box32_t *runs;
};

/* `cell_side` is 0 unless the peer is for particle_peer_cells(). */
void particle_peer_init(struct particle_peer *peer, const struct particle_fixture *fixture,
	bool erase, int32_t cell_side);
void particle_peer_finish(struct particle_peer *peer);

/* Paints the next frame, drawing every particle with a pixman call. */
void particle_peer_pixman(void *state);

/* The same with inline loops for the particles' size. */
void particle_peer_c_loops(void *state);

/* Restores the dirty cells, and draws into them only the particles that touch one. */
void particle_peer_cells(void *state);

#endif
