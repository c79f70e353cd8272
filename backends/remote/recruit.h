// The leader's side of the handshake.
#ifndef ISOCALL_RECRUIT_H
#define ISOCALL_RECRUIT_H

#include "lineup.h"

// Before any variant is launched. Exits with a message on a wrong URL or key.
void recruit_prepare(const struct lineup *lineup);
// After the leader has been launched: gives each seat that is not local its partner and its ABI.
// Exits with a message if one cannot be had.
void recruit_followers(struct lineup *lineup);

#endif
