#include "answers.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>

#include "control.h"
#include "exec_plan.h"
#include "messages.h"
#include "private_files.h"

_Static_assert((size_t)MAX_EXEC_WORDS <= CONTROL_MAX_WORDS, "the module takes every word");
_Static_assert(sizeof(struct exec_plan) + PATH_MAX + PATH_MAX <= CONTROL_MAX_DATA, "they all fit");

static struct exec_site site_of(const struct lineup *lineup, const struct control_note *note) {
    return (struct exec_site){lineup, note->variant, note->pid, note->program};
}

static struct iso_exec request_of(const struct control_note *note) {
    return (struct iso_exec){
        .folder = note->number, .path = note->path, .follows_links = note->flag};
}

static void plan_exec(const struct lineup *lineup, struct control_note *note) {
    struct exec_site site = site_of(lineup, note);
    struct iso_exec request = request_of(note);
    struct iso_plan plan = {note->data, sizeof note->data};
    note->error = exec_make_plan(&site, &request, &plan);
    note->size = note->error ? 0 : (uint32_t)plan.size;
}

static void prepare_exec(const struct lineup *lineup, struct control_note *note) {
    static struct exec_build build;
    struct exec_site site = site_of(lineup, note);
    struct iso_exec request = request_of(note);
    note->error =
        exec_find_build(&site, &request, (struct iso_plan){note->data, note->size}, &build);
    note->size = 0;
    if (note->error)
        return;
    memcpy(note->program, build.program, PATH_MAX);
    memcpy(note->path, build.loader[0] ? build.loader : build.program, PATH_MAX);
    const char *words[MAX_EXEC_WORDS];
    size_t count = exec_first_words(&build, words);
    note->number = -1;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i] ? words[i] : "";
        note->number = words[i] ? note->number : (int32_t)i;
        memcpy(note->data + note->size, word, strlen(word) + 1);
        note->size += (uint32_t)strlen(word) + 1;
    }
}

static void answer(const struct lineup *lineup, struct control_note *note) {
    switch (note->question) {
    case CONTROL_ASK_LAUNCHED:
        if (note->path[0])
            fail(EXIT_CANNOT_EXECUTE, "%s %s", lineup->seats[note->variant].program.given,
                 note->path);
        break;
    case CONTROL_ASK_REFUSAL:
        tell(EVENT_REFUSAL, "%s", note->path);
        break;
    case CONTROL_ASK_ERROR:
        say("%s %s", note->program, note->path);
        break;
    case CONTROL_ASK_FIND_PRIVATE:
        note->flag = private_find_file(lineup, note->variant, note->flag, note->path, &note->error);
        break;
    case CONTROL_ASK_FIND_PROGRAM:
        note->flag = private_find_program(lineup, note->variant, note->path);
        break;
    case CONTROL_ASK_PLAN_EXEC:
        plan_exec(lineup, note);
        break;
    default:
        prepare_exec(lineup, note);
    }
    note->path[sizeof note->path - 1] = '\0'; // after an error, it may hold anything
}

bool answer_question(int device, const struct lineup *lineup) {
    static struct control_note note;
    if (ioctl(device, CONTROL_QUESTION, &note) != 0)
        return false;
    answer(lineup, &note);
    if (ioctl(device, CONTROL_ANSWER, &note) == 0)
        return note.question == CONTROL_ASK_LAUNCHED;
    if (errno != ESRCH) // which means that the task has died meanwhile
        fail(EXIT_CANNOT_START, "cannot answer the kernel: %s", strerror(errno));
    return false;
}
