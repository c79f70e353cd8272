#!/bin/busybox sh
set -e
/bin/busybox --install -s /bin
export PATH=/bin
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mkdir /dev/pts /dev/shm
mount -t devpts devpts /dev/pts
ln -s /proc/self/fd /dev/fd
chmod 1777 /tmp /dev/shm
echo root:x:0:0::/:/bin/sh > /etc/passwd
echo root:x:0: > /etc/group

for module in $(cat /etc/modules); do modprobe "$module"; done

# There is no default route: a guest reaches the host's loopback, and nothing beyond.
ip link set lo up
ip address add 10.0.2.15/24 dev eth0
ip link set eth0 up

until [ -e /dev/vport*p1 ]; do usleep 10000; done
exec /bin/agent /dev/vport*p1
