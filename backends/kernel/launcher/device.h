// The launcher's end of the module's control device.
#ifndef ISOCALL_LAUNCHER_DEVICE_H
#define ISOCALL_LAUNCHER_DEVICE_H

#include "control.h"
#include "lineup.h"

// These exit with a message on failure.
// Returns the descriptor of a new run of so many variants.
int device_create_run(const struct lineup *lineup, unsigned count);
// `aim` completes "cannot ...".
int device_request(int device, unsigned request, void *argument, const char *aim);
void device_hand_over_snapshot(int device);
void device_hand_over_partner(int device, unsigned variant, struct partner *partner);

#endif
