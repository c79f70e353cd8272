#!/bin/busybox sh
set -e
/bin/busybox --install /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mkdir /dev/pts /dev/shm
mount -t devpts devpts /dev/pts
ln -s /proc/self/fd /dev/fd
chmod 1777 /tmp /dev/shm
printf '%s\n' root:x:0:0::/:/bin/sh nobody:x:65534:65534::/:/bin/false > /etc/passwd
printf '%s\n' root:x:0: nogroup:x:65534: > /etc/group

for module in $(cat /etc/modules); do modprobe "$module"; done

# There is no default route: a guest reaches the host's loopback, and nothing beyond.
ip link set lo up
ip address add 10.0.2.15/24 dev eth0
ip link set eth0 up

# Until the kernel has entropy, glibc makes its own from the clock, in a way that depends on the ABI.
head -c 1 /dev/random > /dev/null

until [ -e /dev/vport*p1 ]; do usleep 10000; done
exec /bin/agent /dev/vport*p1
