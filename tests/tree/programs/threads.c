// Threads that do not race. Each scenario also holds natively.
#include <semaphore.h>
#include <sys/epoll.h>

#include "tree.h"

static struct channel there, back;

static void *tell_id(void *unused) {
    (void)unused;
    return (void *)syscall(SYS_gettid);
}

SCENARIO(creating_and_joining) {
    pthread_t threads[8];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 8; i++)
            threads[i] = start(tell_id, NULL);
        for (int i = 0; i < 8; i++)
            agree((intptr_t)join(threads[i]));
    }
}

static void *answer(void *rounds) {
    for (intptr_t i = 0; i < (intptr_t)rounds; i++)
        put(back, take(there) + 1);
    return NULL;
}

static pthread_t start_answering(intptr_t rounds) {
    there = channel();
    back = channel();
    return start(answer, (void *)rounds);
}

SCENARIO(detaching) {
    CHECK(pthread_detach(start_answering(1)) == 0);
    put(there, 1);
    CHECK(take(back) == 2);
    nap(10);
}

static void *allocate(void *unused) {
    void *volatile memory = malloc(100);
    free(memory);
    put(back, 0);
    return block(unused);
}

SCENARIO(allocating_in_many_threads) {
    back = channel();
    for (int i = 0; i < 20; i++) {
        start(allocate, NULL);
        take(back);
    }
}

SCENARIO(a_blocked_call_stalls_nobody) {
    pid_t child = CHILD(block(NULL));
    start(block, NULL);
    pthread_t thread = start_answering(100);
    for (int i = 0; i < 100; i++) {
        put(there, i);
        CHECK(take(back) == i + 1);
    }
    join(thread);
    CHECK(kill(child, SIGTERM) == 0);
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int total;

static void *add(void *unused) {
    for (int i = 0; i < 20000; i++) {
        pthread_mutex_lock(&lock);
        total++;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

SCENARIO(contending_for_a_lock_whose_order_does_not_show) {
    pthread_t first = start(add, NULL), second = start(add, NULL);
    join(first);
    join(second);
    CHECK(total == 40000);
}

static void *open_files(void *unused) {
    for (int i = 0; i < 50; i++) {
        int file = open("/dev/null", O_RDONLY);
        agree(file);
        CHECK(close(file) == 0);
    }
    return unused;
}

SCENARIO(sharing_descriptor_numbers) {
    pthread_t first = start(open_files, NULL), second = start(open_files, NULL);
    join(first);
    join(second);
}

static void *await_cookie(void *poller) {
    struct epoll_event event;
    CHECK(epoll_wait((int)(intptr_t)poller, &event, 1, -1) == 1);
    return event.data.ptr;
}

SCENARIO(a_cookie_crosses_threads) {
    int poller = epoll_create1(0), watched = channel().in;
    char cookies[10];
    for (size_t i = 0; i < sizeof cookies; i++) {
        pthread_t thread = start(await_cookie, (void *)(intptr_t)poller);
        nap(5); // so that it may wake before the next call has returned
        struct epoll_event event = {EPOLLOUT | EPOLLONESHOT, {.ptr = &cookies[i]}};
        CHECK(epoll_ctl(poller, i ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, watched, &event) == 0);
        CHECK(join(thread) == &cookies[i]);
    }
}

static void start_bystanders(void) {
    start(block, NULL);
    start(spin, NULL);
    start(chatter, NULL);
}

static void *end_process(void *how) {
    if (how == (void *)SIGSEGV)
        crash();
    if (how)
        raise((int)(intptr_t)how);
    _exit(3);
}

SCENARIO(one_thread_ends_them_all) {
    const intptr_t ways[] = {0, SIGSEGV, SIGABRT, SIGKILL};
    for (int i = 0; i < 4; i++) {
        void *how = (void *)ways[i];
        int status = ways[i] ? (int)ways[i] : EXITED(3);
        CHECK(end_of(CHILD(start_bystanders(); end_process(how))) == status);
        CHECK(end_of(CHILD(start_bystanders(); start(end_process, how); chatter(NULL))) == status);
    }
}

static void *create_forever(void *unused) {
    for (;;)
        join(start(tell_id, unused));
    return NULL;
}

SCENARIO(exiting_while_a_thread_is_created) {
    for (int i = 0; i < 8; i++)
        CHECK(end_of(CHILD(start(create_forever, NULL); nap(i))) == 0);
}

SCENARIO(a_signal_ends_them_all) {
    for (int i = 0; i < 4; i++) {
        int number = i % 2 ? SIGKILL : SIGTERM;
        struct channel ready = channel();
        pid_t child = CHILD(start_bystanders(); put(ready, 0); (i < 2 ? block : chatter)(NULL));
        take(ready);
        CHECK(kill(child, number) == 0 && end_of(child) == number);
    }
}

static void *outlive(void *first) {
    join(*(pthread_t *)first);
    CHECK(end_of(CHILD(_exit(2))) == EXITED(2));
    say("done\n");
    return NULL;
}

SCENARIO(the_first_thread_exits) {
    static pthread_t first;
    first = pthread_self();
    start(outlive, &first);
    pthread_exit(NULL);
}

static void tell_thread(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    put(back, (int)syscall(SYS_gettid));
}

static void *announce_and_block(void *unused) {
    mask(SIG_UNBLOCK, SIGUSR1);
    put(back, (int)syscall(SYS_gettid));
    return block(unused);
}

SCENARIO(signals_find_their_thread) {
    back = channel();
    handle(SIGUSR1, tell_thread, SA_RESTART);
    mask(SIG_BLOCK, SIGUSR1);
    pthread_t thread = start(announce_and_block, NULL);
    int id = take(back);
    for (int i = 0; i < 10; i++) {
        CHECK(pthread_kill(thread, SIGUSR1) == 0 && take(back) == id);
        CHECK(kill(getpid(), SIGUSR1) == 0 && take(back) == id);
    }
}

SCENARIO(any_thread_takes_a_signal) {
    back = channel();
    handle(SIGUSR1, tell_thread, SA_RESTART);
    start(block, NULL);
    start(chatter, NULL);
    for (int i = 0; i < 20; i++) {
        CHECK(kill(getpid(), SIGUSR1) == 0);
        agree(take(back));
    }
}

static void *run_commands(void *unused) {
    for (int i = 0; i < 3; i++)
        CHECK(end_of(CHILD(execl("/bin/true", "true", NULL); CHECK(0))) == 0);
    return unused;
}

SCENARIO(forking_in_a_thread) {
    start(block, NULL);
    join(start(run_commands, NULL));
}

static sem_t posted;

static void post(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    sem_post(&posted);
}

SCENARIO(a_signal_reaches_a_thread_that_waits_for_a_lock) {
    sem_init(&posted, 0, 0);
    handle(SIGUSR1, post, SA_RESTART);
    pid_t child = CHILD(nap(20); kill(getppid(), SIGUSR1));
    while (sem_wait(&posted) != 0)
        continue;
    CHECK(end_of(child) == 0);
}

static void *wait_for_signal(void *set) {
    int number = 0;
    CHECK(sigwait(set, &number) == 0);
    return (void *)(intptr_t)number;
}

SCENARIO(a_thread_waits_for_signals) {
    sigset_t set = mask(SIG_BLOCK, SIGTERM);
    pthread_t thread = start(wait_for_signal, &set);
    CHECK(kill(getpid(), SIGTERM) == 0 && join(thread) == (void *)SIGTERM);
}

// The libc has every thread make the call, by a signal.
SCENARIO(setting_ids_in_every_thread) {
    back = channel();
    start(announce_and_block, NULL);
    take(back);
    CHECK(setgid(getgid()) == 0);
}
