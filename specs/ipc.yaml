# What System V's queues, semaphores and shared memory have in common.
#
# Through the gateway, and on ABIs with marked-ipc-commands, a control command must have IPC_64,
# as current libcs give it. Without it the command means older structs, and is unknown.
version: 1

headers: [linux/ipc.h]

flags:
  ipc-flags:  # the low nine bits are permissions
    names: [IPC_CREAT, IPC_EXCL]

gateways:
  ipc:
    doc: Reach any System V call through one number.
    unknown: ENOSYS
