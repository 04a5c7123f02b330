/* The main loop: clients, input, ticks and frames. */
#ifndef EXAMPLES_COMPOSITOR_LOOP_H
#define EXAMPLES_COMPOSITOR_LOOP_H

#include "program.h"
#include "server.h"

/*
 * Runs until the program ends, the window is closed or --frames ticks have passed. Returns false
 * after saying what failed.
 */
bool loop_run(struct server *server, const struct program *program);

#endif
