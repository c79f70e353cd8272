// Links between two fibers of one monitor.
#ifndef ISOCALL_LOCAL_H
#define ISOCALL_LOCAL_H

#include "fiber.h"
#include "link.h"

// Returns the leader's end, or NULL without memory. The pair lasts until both ends are closed.
struct iso_link *local_link_create(void);
struct iso_link *local_link_peer(struct iso_link *link);
// The fiber to wake whenever something arrives.
void local_link_own(struct iso_link *link, struct fiber *owner);
void local_link_close(struct iso_link *link);

#endif
