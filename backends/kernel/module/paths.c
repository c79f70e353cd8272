// Paths that a variant has its own version of. The launcher knows which those are.
#include "run.h"

static bool find_path(struct iso_task *task, enum control_question question, bool flag,
                      char path[ISO_PATH_MAX], int *error) {
    struct control_note *note = question_begin(task, question, path);
    if (!note)
        return false;
    note->flag = flag;
    bool is_found = question_ask(task) && note->flag;
    if (is_found) {
        strscpy(path, note->path, ISO_PATH_MAX);
        *error = note->error;
    }
    question_end(task);
    return is_found;
}

// Without an answer the task is dying, and its call must not count as a matched one.
bool task_find_private(struct iso_task *task, bool from_root, char path[ISO_PATH_MAX], int *error) {
    if (find_path(task, CONTROL_ASK_FIND_PRIVATE, from_root, path, error))
        return true;
    *error = task_is_alive(task) ? 0 : EINTR;
    return *error != 0;
}

bool task_find_program(struct iso_task *task, char path[ISO_PATH_MAX]) {
    int unused = 0;
    return find_path(task, CONTROL_ASK_FIND_PROGRAM, false, path, &unused);
}
