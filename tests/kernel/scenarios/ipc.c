// Message queues, semaphores and shared memory.
#include <linux/fcntl.h>
#include <linux/mqueue.h>
#include <linux/msg.h>
#include <linux/sem.h>
#include <linux/shm.h>
#include <linux/time_types.h>

#include "notification.h"

struct message {
    long type;
    char text[8];
};

#define MESSAGE   IN(struct message, 0x102, "message"), sizeof "message"
#define OWNER     {.uid = SET_UP(getuid), .gid = SET_UP(getgid), .mode = 0600}
#define RAISE     INS(struct sembuf, {0, 1, 0}, {2, 3, 0})
#define SOON(tag) IN(struct tag, 0, 1)

ISOLATED_SCENARIO(posix_queues) {
    int fd = CALL(mq_open, TEXT("queue"), O_RDWR | O_CREAT, 0600,
                  IN(struct mq_attr, .mq_maxmsg = 2, .mq_msgsize = 16));
    CALL(mq_open, TEXT("queue"), O_RDWR, 0, OUT(struct mq_attr));
    CALL(mq_getsetattr, fd, IN(struct mq_attr, .mq_flags = O_NONBLOCK), OUT(struct mq_attr));
    CALL(mq_notify, fd, no_notification());
    CALL(mq_timedsend, fd, SIZED_BYTES("one"), 7, SOON(__kernel_old_timespec));
    CALL_32(mq_timedsend_time64, fd, SIZED_BYTES("two"), 7, SOON(__kernel_timespec));
    CALL(mq_timedreceive, fd, ROOM(16), OUT(unsigned), SOON(__kernel_old_timespec));
    CALL_32(mq_timedreceive_time64, fd, ROOM(16), OUT(unsigned), SOON(__kernel_timespec));
    CALL(mq_unlink, TEXT("queue"));
}

ISOLATED_SCENARIO(message_queues) {
    int id = CALL(msgget, IPC_PRIVATE, 0600);
    CALL(msgsnd, id, MESSAGE, 0);
    CALL(msgctl, id, IPC_STAT, OUT(struct msqid64_ds));
    CALL(msgctl, id, MSG_STAT, OUT(struct msqid64_ds));
    CALL(msgctl, id, MSG_STAT_ANY, OUT(struct msqid64_ds));
    CALL(msgctl, 0, IPC_INFO, OUT(struct msginfo));
    CALL(msgctl, 0, MSG_INFO, OUT(struct msginfo));
    CALL(msgrcv, id, poisoned(sizeof(long) + 20), 20, 0, IPC_NOWAIT);
    CALL(msgctl, id, IPC_SET, IN(struct msqid64_ds, .msg_perm = OWNER, .msg_qbytes = 100));
    CALL(msgctl, id, IPC_RMID, NULL);
}

ISOLATED_SCENARIO(semaphores) {
    int id = CALL(semget, IPC_PRIVATE, 3, 0600);
    CALL_64(semop, id, RAISE, 2);
    CALL_64(semtimedop, id, RAISE, 2, SOON(__kernel_timespec));
    CALL_32(semtimedop_time64, id, RAISE, 2, SOON(__kernel_timespec));
    CALL(semctl, id, 1, SETVAL, 5);
    CALL(semctl, id, 1, GETVAL);
    CALL(semctl, id, 1, GETPID);
    CALL(semctl, id, 1, GETNCNT);
    CALL(semctl, id, 1, GETZCNT);
    CALL(semctl, id, 0, IPC_STAT, OUT(struct semid64_ds));
    CALL(semctl, id, 0, SEM_STAT, OUT(struct semid64_ds));
    CALL(semctl, id, 0, SEM_STAT_ANY, OUT(struct semid64_ds));
    CALL(semctl, id, 0, IPC_SET, IN(struct semid64_ds, .sem_perm = OWNER));
    CALL(semctl, 0, 0, IPC_INFO, OUT(struct seminfo));
    CALL(semctl, 0, 0, SEM_INFO, OUT(struct seminfo));
    CALL(semctl, id, 0, IPC_RMID);
}

ISOLATED_SCENARIO(shared_memory) {
    int id = CALL(shmget, IPC_PRIVATE, PAGE, 0600);
    long address = CALL(shmat, id, NULL, SHM_RDONLY);
    CALL(shmctl, id, IPC_STAT, OUT(struct shmid64_ds));
    CALL(shmctl, id, SHM_STAT, OUT(struct shmid64_ds));
    CALL(shmctl, id, SHM_STAT_ANY, OUT(struct shmid64_ds));
    CALL(shmctl, id, IPC_SET, IN(struct shmid64_ds, .shm_perm = OWNER));
    CALL(shmctl, 0, IPC_INFO, OUT(struct shminfo64));
    CALL(shmctl, 0, SHM_INFO, OUT(struct shm_info));
    CALL(shmdt, address);
    CALL(shmctl, id, IPC_RMID, NULL);
}

#ifdef __i386__
ISOLATED_SCENARIO(ipc_gateway) {
    int id = CALL(ipc, MSGGET, IPC_PRIVATE, 0600);
    CALL(ipc, MSGSND, id, sizeof "message", 0, IN(struct message, 0x102, "message"));
    CALL(ipc, MSGCTL, id, IPC_STAT | IPC_64, 0, OUT(struct msqid64_ds));
    CALL(ipc, MSGRCV, id, 8, IPC_NOWAIT, IN(struct ipc_kludge, (void *)OUT(struct message), 0));

    id = CALL(ipc, SEMGET, IPC_PRIVATE, 3, 0600);
    CALL(ipc, SEMOP, id, 2, 0, RAISE);
    CALL(ipc, SEMTIMEDOP, id, 2, 0, RAISE, SOON(__kernel_old_timespec));
    CALL(ipc, SEMCTL, id, 1, SETVAL | IPC_64, IN(int, 5));
    CALL(ipc, SEMCTL, id, 0, IPC_STAT | IPC_64, IN(void *, OUT(struct semid64_ds)));

    id = CALL(ipc, SHMGET, IPC_PRIVATE, PAGE, 0600);
    long *address = OUT(long);
    CALL(ipc, SHMAT, id, SHM_RDONLY, address, NULL);
    CALL(ipc, SHMCTL, id, IPC_STAT | IPC_64, 0, OUT(struct shmid64_ds));
    CALL(ipc, SHMDT, 0, 0, 0, *address);
}
#endif
