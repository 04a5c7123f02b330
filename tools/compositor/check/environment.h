/* The environment in which the checked program starts. */
#ifndef TOOLS_COMPOSITOR_CHECK_ENVIRONMENT_H
#define TOOLS_COMPOSITOR_CHECK_ENVIRONMENT_H

/* Call it before the server is created. */
void environment_prepare(void);

#endif
