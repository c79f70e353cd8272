// Facts about the machine, and its names.
#include <linux/random.h>
#include <linux/sysinfo.h>
#include <linux/utsname.h>

#include "scenario.h"

SCENARIO(machine) {
    CALL(uname, OUT(struct new_utsname));
    CALL_32(olduname, OUT(struct old_utsname));
    CALL_32(oldolduname, OUT(struct oldold_utsname));
    CALL(sysinfo, OUT(struct sysinfo));
    CALL(getrandom, ROOM(21), GRND_NONBLOCK);
}

ISOLATED_SCENARIO(machine_names) {
    CALL(sethostname, SIZED_BYTES("host"));
    CALL(setdomainname, SIZED_BYTES("domain"));
}
