// The transport between monitors that are threads of one process: a ring in each direction.
#ifndef ISOCALL_TRANSPORT_LOCAL_H
#define ISOCALL_TRANSPORT_LOCAL_H

#include "link.h"

struct local_pair;

// NULL if there is no memory.
struct local_pair *local_pair_create(void);
struct iso_link *local_pair_leader(struct local_pair *pair);
struct iso_link *local_pair_follower(struct local_pair *pair);
// Flushes one end and tells the other that it is gone.
void local_link_close(struct iso_link *link);
void local_pair_destroy(struct local_pair *pair);

#endif
