// Asking the launcher. It answers one question at a time, so one note serves a whole run.
#ifndef ISOCALL_KERNEL_QUESTIONS_H
#define ISOCALL_KERNEL_QUESTIONS_H

#include <linux/mutex.h>

#include "control.h"

struct questions {
    struct mutex turn; // held by a task from its question's beginning to its end
    struct mutex lock; // for `asker`, and the note while there is one
    struct iso_task *asker;
    uint64_t serial;
    bool is_answered;
    struct control_note note;
};

// These are for a task in the engine.
// Returns the note to fill in, or NULL if the task has died. Otherwise question_end must follow.
struct control_note *question_begin(struct iso_task *task, enum control_question question,
                                    const char *path);
// True if the note now holds the answer, with its strings terminated and its size in bounds.
bool question_ask(struct iso_task *task);
void question_end(struct iso_task *task);
// All three, for a question that is only a text.
bool question_tell(struct iso_task *task, enum control_question question, const char *text);

// For the launcher. These return 0, or a negative errno.
int questions_read(struct questions *questions, struct control_note __user *to);
int questions_answer(struct questions *questions, const struct control_note __user *from);

#endif
