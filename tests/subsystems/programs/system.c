// Facts about the machine.
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>

#include "show.h"

int main(void) {
    struct utsname names;
    SHOW(uname(&names));
    printf("%s %s %s %s %s\n", names.sysname, names.nodename, names.release, names.version,
           names.domainname);
    SHOW(syscall(SYS_uname, NULL));

    // Each ABI counts memory in a unit that lets it fit.
    struct sysinfo load;
    SHOW(sysinfo(&load));
    SHOW((unsigned long long)load.totalram * load.mem_unit);
    SHOW(load.freeram <= load.totalram && load.uptime > 0 && load.procs > 0);

    unsigned char random[32] = {0}, zeros[sizeof random] = {0};
    SHOW(getrandom(random, sizeof random, 0));
    SHOW(memcmp(random, zeros, sizeof random) != 0);
    SHOW(getrandom(random, sizeof random, 1 << 20));
    return 0;
}
