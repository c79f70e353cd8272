#include "questions.h"

#include <linux/uaccess.h>

#include "run.h"
#include "wire.h"

#define HEAD_SIZE offsetof(struct control_note, data)

struct control_note *question_begin(struct iso_task *task, enum control_question question,
                                    const char *path) {
    struct questions *questions = &task->run->questions;
    task_leave(task);
    bool has_turn = mutex_lock_killable(&questions->turn) == 0;
    task_enter(task);
    if (!has_turn)
        return NULL;
    struct control_note *note = &questions->note;
    memset(note, 0, offsetof(struct control_note, program));
    note->question = question;
    note->variant = task->variant->core.index;
    note->pid = task->thread.tid;
    strscpy(note->program, task->process->program, sizeof note->program);
    strscpy(note->path, path, sizeof note->path);
    return note;
}

// Returns whether the last question was answered.
static bool set_asker(struct questions *questions, struct iso_task *task) {
    mutex_lock(&questions->lock);
    bool was_answered = questions->is_answered;
    questions->is_answered = false;
    questions->note.serial = ++questions->serial;
    WRITE_ONCE(questions->asker, task);
    mutex_unlock(&questions->lock);
    return was_answered;
}

bool question_ask(struct iso_task *task) {
    struct questions *questions = &task->run->questions;
    set_asker(questions, task);
    wake_up_interruptible(&task->run->news);
    while (READ_ONCE(questions->asker) && task_is_alive(task))
        task_sleep(task, ISO_SLICE_MS);
    return set_asker(questions, NULL);
}

void question_end(struct iso_task *task) {
    mutex_unlock(&task->run->questions.turn);
}

bool question_tell(struct iso_task *task, enum control_question question, const char *text) {
    if (!question_begin(task, question, text))
        return false;
    bool is_heard = question_ask(task);
    question_end(task);
    return is_heard;
}

int questions_read(struct questions *questions, struct control_note __user *to) {
    if (mutex_lock_killable(&questions->lock))
        return -EINTR;
    int error = -EAGAIN;
    if (questions->asker)
        error = copy_to_user(to, &questions->note, HEAD_SIZE + questions->note.size) ? -EFAULT : 0;
    mutex_unlock(&questions->lock);
    return error;
}

static int copy_answer(struct control_note *note, const struct control_note __user *from) {
    if (copy_from_user(note, from, HEAD_SIZE))
        return -EFAULT;
    if (note->size > sizeof note->data || note->error < 0 || note->error > MAX_ERRNO ||
        !memchr(note->program, '\0', sizeof note->program) ||
        !memchr(note->path, '\0', sizeof note->path))
        return -EINVAL;
    return copy_from_user(note->data, from->data, note->size) ? -EFAULT : 0;
}

// A bad answer has overwritten the question, so the task cannot go on.
int questions_answer(struct questions *questions, const struct control_note __user *from) {
    uint64_t serial = 0;
    if (get_user(serial, &from->serial))
        return -EFAULT;
    if (mutex_lock_killable(&questions->lock))
        return -EINTR;
    int error = -ESRCH;
    struct iso_task *asker = questions->asker;
    if (asker && serial == questions->serial) {
        error = copy_answer(&questions->note, from);
        questions->is_answered = !error;
        if (error)
            task_terminate(asker);
        WRITE_ONCE(questions->asker, NULL);
        task_wake(asker);
    }
    mutex_unlock(&questions->lock);
    return error;
}
