// System V queues, semaphores and segments. On i386, libc reaches them through the ipc gateway.
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <time.h>

#include "show.h"

union argument {
    int value;
    void *pointer;
};

struct message {
    long type;
    char text[12];
};

static int queue = -1, set = -1, segment = -1;

static void remove_all(void) {
    SHOW(msgctl(queue, IPC_RMID, NULL));
    SHOW(semctl(set, 0, IPC_RMID));
    SHOW(shmctl(segment, IPC_RMID, NULL));
    SHOW(msgctl(queue, IPC_RMID, NULL));
}

static int is_recent(time_t then) {
    return labs(time(NULL) - then) < 3600;
}

static void show_owner(const struct ipc_perm *owner) {
    printf("mode %o, mine: %d\n", owner->mode, owner->uid == geteuid() && owner->cgid == getegid());
}

// Every variant's struct then differs in what IPC_SET ignores.
static void *poisoned(void *status, size_t size) {
    memset(status, sizeof(long), size);
    struct ipc_perm *owner = status;
    owner->uid = geteuid();
    owner->gid = getegid();
    owner->mode = 0640;
    return status;
}

static long receive_with_registers(struct message *message, long type) {
#ifdef SYS_ipc
    enum {
        MSGRCV_VERSION_1 = (1 << 16) | 12
    };
    return syscall(SYS_ipc, MSGRCV_VERSION_1, queue, sizeof message->text, 0, message, type);
#else
    return msgrcv(queue, message, sizeof message->text, type, 0);
#endif
}

static void queues(void) {
    SHOW(msgsnd(queue, &(struct message){7, "seventh"}, 7, 0));
    SHOW(msgsnd(queue, &(struct message){2, "second"}, 6, 0));
    SHOW(syscall(SYS_msgsnd, queue, &(struct message){5, "fifth"}, 5, 0));
    SHOW(msgsnd(queue, &(struct message){-1, ""}, 0, 0));

    struct msqid_ds status;
    ((struct msqid_ds *)poisoned(&status, sizeof status))->msg_qbytes = 100;
    SHOW(msgctl(queue, IPC_SET, &status));
    SHOW(msgctl(queue, IPC_STAT, &status));
    show_owner(&status.msg_perm);
    printf("%lu messages, room for %lu bytes\n", status.msg_qnum, status.msg_qbytes);
    SHOW(status.msg_lspid == getpid() && is_recent(status.msg_stime) && status.msg_rtime == 0);

    struct message message = {0, "-----------"};
    SHOW(msgrcv(queue, &message, 3, -4, 0));
    SHOW(msgrcv(queue, &message, 3, -4, MSG_NOERROR));
    printf("%ld %s\n", message.type, message.text);
    SHOW(receive_with_registers(&message, 5));
    printf("%ld %s\n", message.type, message.text);
    SHOW(syscall(SYS_msgrcv, queue, &message, sizeof message.text, 0L, 0));
    printf("%ld %s\n", message.type, message.text);
    SHOW(msgrcv(queue, &message, sizeof message.text, 0, IPC_NOWAIT));

    struct msginfo limits;
    MUST(msgctl(0, IPC_INFO, (struct msqid_ds *)&limits));
    printf("messages of up to %d bytes, %d segments\n", limits.msgmax, limits.msgseg);
}

static void semaphores(void) {
    union argument five;
    memset(&five, sizeof(long), sizeof five);
    five.value = 5;
    SHOW(semctl(set, 1, SETVAL, five));
    SHOW(semop(set, (struct sembuf[]){{1, -2, 0}, {2, 4, SEM_UNDO}}, 2));
    SHOW(semop(set, &(struct sembuf){0, -1, IPC_NOWAIT}, 1));
    SHOW(semtimedop(set, &(struct sembuf){0, -1, 0}, 1, &(struct timespec){0, 1000}));
    SHOW(semctl(set, 1, GETVAL));
    SHOW(syscall(SYS_semctl, set, 2, GETVAL));
    SHOW(semctl(set, 3, GETVAL));
    SHOW(semctl(set, 1, GETPID) == getpid());
    SHOW(semctl(set, 0, GETNCNT) + semctl(set, 0, GETZCNT));

    struct semid_ds status;
    SHOW(semctl(set, 0, IPC_SET, (union argument){.pointer = poisoned(&status, sizeof status)}));
    SHOW(semctl(set, 0, IPC_STAT, (union argument){.pointer = &status}));
    show_owner(&status.sem_perm);
    SHOW(status.sem_nsems);
    SHOW(is_recent(status.sem_otime) && is_recent(status.sem_ctime));

    struct seminfo limits;
    MUST(semctl(0, 0, IPC_INFO, (union argument){.pointer = &limits}));
    SHOW(limits.semvmx);
}

static void segments(void) {
    struct shmid_ds status;
    SHOW(shmctl(segment, IPC_SET, poisoned(&status, sizeof status)));
    SHOW(shmctl(segment, IPC_STAT, &status));
    show_owner(&status.shm_perm);
    printf("%zu bytes, mapped %lu times\n", status.shm_segsz, status.shm_nattch);
    SHOW(status.shm_cpid == getpid() && is_recent(status.shm_ctime));
    SHOW(syscall(SYS_shmctl, segment, IPC_STAT, &status) ? -1 : (long)status.shm_segsz);
    SHOW(shmctl(segment, SHM_UNLOCK, NULL));
    SHOW(shmdt(&status));

    struct shminfo limits;
    struct shm_info usage;
    MUST(shmctl(0, IPC_INFO, (struct shmid_ds *)&limits));
    MUST(shmctl(0, SHM_INFO, (struct shmid_ds *)&usage));
    SHOW(limits.shmmni);
    SHOW(usage.used_ids > 0 && usage.shm_tot > 0);
}

int main(void) {
    atexit(remove_all);
    queue = MUST(msgget(IPC_PRIVATE, 0600));
    set = MUST(semget(IPC_PRIVATE, 3, 0600));
    segment = MUST(shmget(IPC_PRIVATE, 5000, 0600));
    queues();
    semaphores();
    segments();
    return 0;
}
