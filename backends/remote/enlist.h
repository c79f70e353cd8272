// A follower's side of the handshake, with its leader as the partner of the first seat.
#ifndef ISOCALL_ENLIST_H
#define ISOCALL_ENLIST_H

#include "lineup.h"

// Fills in the lineup as the leader describes it, and returns the index of this machine's seat.
// Until `enlist_confirm` is over, the leader is told why the monitor exits, if it does.
unsigned enlist_accept(struct lineup *lineup);
// After the variant has been launched. Returns once the run starts.
void enlist_confirm(struct lineup *lineup, unsigned index);

#endif
