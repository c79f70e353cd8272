#include "launch.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "messages.h"

enum {
    LOADER_WORDS = 4, // LOADER --argv0 NAME PROGRAM
};

// Shared with the child, whose calls stop at the monitor once it has its filter.
struct failure {
    enum exit_status status;
    const char *step;
    int error;
};

struct plan {
    bool is_leader;
    pid_t monitor;
    int gate[2]; // a byte arrives once the child is traced
    const char *file;
    const char **words;
    struct sock_fprog filter;
    struct failure *failure;
};

static const char **command_line(const struct program *program, const struct options *options) {
    size_t count = 0;
    while (options->arguments[count])
        count++;
    const char **words = (const char **)calloc(LOADER_WORDS + count + 1, sizeof *words);
    if (!words)
        fail(EXIT_CANNOT_START, "out of memory");
    const char *name = options->programs[0];
    const char *through_loader[LOADER_WORDS] = {program->loader, "--argv0", name, program->path};
    size_t used = 0;
    for (size_t i = 0; i < (program->loader[0] ? LOADER_WORDS : 1); i++)
        words[used++] = program->loader[0] ? through_loader[i] : name;
    for (size_t i = 0; i < count; i++)
        words[used++] = options->arguments[i];
    return words;
}

static unsigned short copy_filter(struct sock_filter *filter, const struct iso_policy *policy,
                                  enum iso_abi_id abi) {
    unsigned short count = 0;
    struct iso_instruction step;
    for (; count < BPF_MAXINSNS && iso_policy_instruction(policy, abi, count, &step); count++)
        filter[count] = (struct sock_filter){step.code, step.if_true, step.if_false, step.operand};
    return count;
}

static void require(const struct plan *plan, bool is_done, enum exit_status status,
                    const char *step) {
    if (is_done)
        return;
    *plan->failure = (struct failure){status, step, errno};
    _exit((int)status);
}

// The monitor has threads, so this may use only async-signal-safe functions.
_Noreturn static void become_variant(const struct plan *plan) {
    char go = 0;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != plan->monitor || read(plan->gate[0], &go, 1) != 1)
        _exit(EXIT_CANNOT_START);
    if (!plan->is_leader) {
        // A follower touches nothing outside itself, not even by dumping core.
        require(plan, syscall(SYS_close_range, 0, ~0U, 0) == 0, EXIT_CANNOT_START,
                "close a follower's descriptors");
        struct rlimit core = {0};
        getrlimit(RLIMIT_CORE, &core);
        core.rlim_cur = 0;
        setrlimit(RLIMIT_CORE, &core);
    }
    require(plan,
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &plan->filter) == 0,
            EXIT_CANNOT_START, "install the seccomp filter");
    execv(plan->file, (char *const *)plan->words);
    require(plan, false, EXIT_CANNOT_EXECUTE, "execute it");
    __builtin_unreachable();
}

static void start_child(struct iso_task *task, struct plan *plan) {
    if (pipe2(plan->gate, O_CLOEXEC) != 0)
        fail(EXIT_CANNOT_START, "cannot create a pipe: %s", strerror(errno));
    task->pid = fork();
    if (task->pid < 0)
        fail(EXIT_CANNOT_START, "cannot create a process: %s", strerror(errno));
    if (task->pid == 0)
        become_variant(plan);

    long options =
        PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESYSGOOD;
    if (ptrace(PTRACE_SEIZE, task->pid, NULL, options) != 0)
        fail(EXIT_CANNOT_START,
             "ptrace is not permitted here (%s); look at kernel.yama.ptrace_scope, a container's "
             "seccomp profile, or a debugger that follows forks",
             strerror(errno));
    if (write(plan->gate[1], "", 1) != 1)
        fail(EXIT_CANNOT_START, "cannot start a variant: %s", strerror(errno));
    close(plan->gate[0]);
    close(plan->gate[1]);
}

static uint64_t stack_word(struct iso_task *task, uint64_t *address) {
    uint8_t bytes[sizeof(uint64_t)] = {0};
    size_t size = task->abi->word_size;
    if (task->memory.read(&task->memory, *address, bytes, size) != size)
        fail(EXIT_CANNOT_START, "cannot read a variant's memory: %s", strerror(errno));
    *address += size;
    return iso_get(bytes, size);
}

// Without these entries a libc makes real syscalls for the clocks.
static void hide_vdso(struct iso_task *task) {
    size_t word = task->abi->word_size;
    uint64_t address = arch_stack_pointer(&task->registers);
    uint64_t argument_count = stack_word(task, &address);
    address += (argument_count + 1) * word;
    while (stack_word(task, &address) != 0) // the environment
        continue;
    for (uint64_t type; (type = stack_word(task, &address)) != AT_NULL; address += word) {
        uint8_t entry[2 * sizeof(uint64_t)] = {AT_IGNORE};
        if ((type == AT_SYSINFO_EHDR || type == AT_SYSINFO) &&
            task->memory.write(&task->memory, address - word, entry, 2 * word) != 2 * word)
            fail(EXIT_CANNOT_START, "cannot write a variant's memory: %s", strerror(errno));
    }
}

static bool reads_imply_exec(const struct iso_task *task) {
    char text[32];
    snprintf(text, sizeof text, "/proc/%d/personality", task->pid);
    FILE *file = fopen(text, "re");
    bool is_set = file && fgets(text, sizeof text, file) &&
                  (strtoul(text, NULL, 16) & READ_IMPLIES_EXEC) != 0;
    if (file)
        fclose(file);
    return is_set;
}

static void await_exec(struct iso_task *task, const struct program *program,
                       const struct failure *failure) {
    enum stop stop = task_wait(task, false);
    while (stop == STOP_CALL)
        stop = task_resume(task, false);
    if (stop != STOP_EXEC && failure->step)
        fail(failure->status, "%s: cannot %s: %s", program->given, failure->step,
             strerror(failure->error));
    if (stop != STOP_EXEC)
        fail(EXIT_CANNOT_EXECUTE, "%s: the kernel could not load it", program->given);
    if (!task_open_memory(task) || !arch_read(task->pid, &task->registers))
        fail(EXIT_CANNOT_START, "%s: cannot inspect it: %s", program->given, strerror(errno));
    if (reads_imply_exec(task))
        fail(EXIT_CANNOT_EXECUTE,
             "%s would run with READ_IMPLIES_EXEC, which makes code without a checked call; "
             "link it with -z noexecstack",
             program->given);
}

void launch(struct iso_task *task, const struct program *program, const struct options *options,
            const struct iso_policy *policy) {
    struct sock_filter filter[BPF_MAXINSNS];
    struct plan plan = {
        .is_leader = task->is_leader,
        .monitor = getpid(),
        .file = program->loader[0] ? program->loader : program->path,
        .words = command_line(program, options),
        .filter = {copy_filter(filter, policy, program->abi), filter},
        .failure = mmap(NULL, sizeof(struct failure), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0),
    };
    if (plan.failure == MAP_FAILED)
        fail(EXIT_CANNOT_START, "out of memory");
    start_child(task, &plan);
    await_exec(task, program, plan.failure);
    hide_vdso(task);
    munmap(plan.failure, sizeof *plan.failure);
    free((void *)plan.words);
}
