#!/bin/sh
# A guest's first process, run by busybox. It stays in the initramfs, and runs /control/command
# with the host's files as its root.

stop() {
	echo "fiotree: $*"
	poweroff -nf
}

# Usage: share TAG FOLDER OPTIONS
share() {
	mkdir -p "$2" && mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$3" "$1" "$2"
}

# The host takes these bytes for a sign of life. Only builtins run, so timed work is not disturbed.
beat() {
	mkfifo /never
	while printf '\006'; do
		# shellcheck disable=SC3045 # busybox has it
		read -r -t 2 _ <>/never
	done
}

# Usage: load /modules/NUMBER-NAME.ko
# The kernel applies NAME.OPTION=VALUE on its command line only to what is built in.
load() {
	name=${1#*-}
	pattern=$(echo "${name%.ko}" | sed 's/_/[-_]/g')
	insmod "$1" "$(tr ' ' '\n' </proc/cmdline | sed -n "s/^$pattern\.//p" | tr '\n' ' ')"
}

# Without udev, nothing else makes the nodes whose first use loads a module, as loop-control's does.
make_static_nodes() {
	while read -r module node number; do
		[ "$module" != '#' ] || continue
		type=${number%%[0-9]*} number=${number#?}
		mkdir -p "$(dirname "/dev/$node")"
		[ -e "/dev/$node" ] || mknod "/dev/$node" "$type" "${number%:*}" "${number#*:}"
	done
}

/bin/busybox --install -s /bin
export PATH=/bin
mkdir -p /proc /dev /root /changes
mount -t proc proc /proc
mount -t devtmpfs dev /dev || stop "the kernel needs CONFIG_DEVTMPFS"
for module in /modules/*; do
	[ ! -e "$module" ] || load "$module"
done

share root /host ro,cache=loose ||
	stop "cannot mount the host's files: the kernel needs CONFIG_VIRTIO_PCI, CONFIG_NET_9P_VIRTIO" \
		"and CONFIG_9P_FS, built in or in the folder that the modules key names"
share control /control cache=none || stop "cannot mount the control folder"
mount -t tmpfs changes /changes && mkdir /changes/upper /changes/work
# A kernel without overlayfs gets a read-only root.
mount -t overlay -o lowerdir=/host,upperdir=/changes/upper,workdir=/changes/work root /root ||
	mount -o bind /host /root
mkdir /beneath
mount -o bind /root /beneath
mount -t proc proc /root/proc
mount -t sysfs sys /root/sys
mount -o bind /dev /root/dev
mount -t tmpfs run /root/run
mkdir /root/run/tmp /root/run/lock
# Users keep files below these, which the mounts above have hidden.
for folder in dev/shm run/user run/media; do
	mkdir "/root/$folder"
	[ ! -d "/beneath/$folder" ] || mount -o bind "/beneath/$folder" "/root/$folder"
done
ln -s /proc/self/fd /dev/fd
ln -s fd/0 /dev/stdin
ln -s fd/1 /dev/stdout
ln -s fd/2 /dev/stderr
ln -s "$(cat /kernel)" /root/run/kernel
chroot /root /bin/cat "/run/kernel/$(uname -r)/modules.devname" 2>/dev/null | make_static_nodes

export MODPROBE_OPTIONS='-d /run/kernel -C /dev/null'
cat >/bin/load-module <<EOF
#!/bin/sh
PATH=/usr/sbin:/sbin:/usr/bin:/bin MODPROBE_OPTIONS='$MODPROBE_OPTIONS' \\
	exec /bin/busybox chroot /root /usr/bin/env modprobe "\$@"
EOF
chmod +x /bin/load-module
[ ! -e /proc/sys/kernel/modprobe ] || echo /bin/load-module >/proc/sys/kernel/modprobe
hostname guest
ip link set lo up

if [ -e /control/writable ]; then
	share writable "/root$(cat /control/writable)" cache=none || stop "cannot mount the result folder"
fi
# virtio has no word for this, and filesystems choose their allocators by it.
while read -r disk rotates; do
	echo "$rotates" >"/root/sys/block/${disk#/dev/}/queue/rotational"
done </control/rotational
beat &
# shellcheck source=/dev/null
(. /control/command) </dev/null >/control/output 2>&1
echo $? >/control/status
# Nothing is left to write, and a sync could hang on a damaged filesystem.
poweroff -nf
