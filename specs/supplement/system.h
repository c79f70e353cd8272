// Selectors that the kernel's UAPI headers leave without a name.
#include <linux/ipc.h>

// The second version of this call through ipc, which has its arguments in registers.
#define MSGRCV_1 IPCCALL(1, MSGRCV)

// landlock_create_ruleset creates one only if it has no flag.
#define LANDLOCK_CREATE_RULESET_NEW 0

#define SYSLOG_ACTION_CLOSE         0
#define SYSLOG_ACTION_OPEN          1
#define SYSLOG_ACTION_READ          2
#define SYSLOG_ACTION_READ_ALL      3
#define SYSLOG_ACTION_READ_CLEAR    4
#define SYSLOG_ACTION_CLEAR         5
#define SYSLOG_ACTION_CONSOLE_OFF   6
#define SYSLOG_ACTION_CONSOLE_ON    7
#define SYSLOG_ACTION_CONSOLE_LEVEL 8
#define SYSLOG_ACTION_SIZE_UNREAD   9
#define SYSLOG_ACTION_SIZE_BUFFER   10
