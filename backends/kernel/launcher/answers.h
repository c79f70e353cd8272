// Answers to the module's questions, from the code that every backend shares.
#ifndef ISOCALL_LAUNCHER_ANSWERS_H
#define ISOCALL_LAUNCHER_ANSWERS_H

#include "lineup.h"

// Answers one, if there is one. Returns whether that has completed a variant's launch.
bool answer_question(int device, const struct lineup *lineup);

#endif
