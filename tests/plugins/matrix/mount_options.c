/* Mount options as users write them, against what the kernel then shows. */
#include "plugins/matrix/target/mount_options.h"

#include <string.h>

#include "tests/support/support.h"

#define NFS_SHOWN                                                                          \
	"rw,relatime,vers=4.1,rsize=262144,wsize=262144,namlen=255,acregmin=0,acregmax=0," \
	"acdirmin=0,acdirmax=0,hard,proto=tcp6,timeo=600,retrans=2,sec=sys,local_lock=none"
#define BTRFS_SHOWN "rw,relatime,discard,space_cache=v2,subvolid=5,subvol=/"

static const struct {
	const char *type, *shown, *in_effect, *not_in_effect;
} cases[] = {
	{ "nfs4", NFS_SHOWN,
	  "nfsvers=4.1,vers=4,v4.1,minorversion=1,tcp,actimeo=0,rsize=256k,hard,bg,retry=2,cto,"
	  "port=2049,sec=krb5:sys,lookupcache=all,nointr,_netdev,x-systemd.automount",
	  "vers=4.2,nfsvers=3,v3,vers=4.0,udp,actimeo=3,rsize=1048576,soft,nocto,intr,timeo=60,"
	  "nconnect=4,lookupcache=none" },
	{ "btrfs", BTRFS_SHOWN,
	  "discard=sync,discard,commit=30,compress=no,max_inline=2048,datacow,noautodefrag,"
	  "space_cache=v2,acl,barrier",
	  "discard=async,nodiscard,commit=5,compress=zstd,nodatacow,space_cache=v1,nobarrier,dirsync" },
	{ "btrfs", "rw,compress=zstd:3,discard=async,max_inline=4096",
	  "compress=zstd,compress,max_inline=4k",
	  "compress=no,compress=zstd:1,compress=lzo,discard,discard=sync,max_inline=64k,"
	  "max_inline=2048" },
	{ "ext4", "rw,noatime,rw\nbarrier\nnoauto_da_alloc\nnodiscard\ncommit=5\ndata=ordered",
	  "defaults,async,auto_da_alloc=0,barrier=1,commit=0,noatime,journal_ioprio=1,nolazytime",
	  "sync,atime,relatime,strictatime,auto_da_alloc=1,barrier=0,discard,commit=50,data=journal,"
	  "nodev,lazytime" },
	{ "xfs", "rw,relatime,inode64,logbufs=8,logbsize=32k,usrquota",
	  "logbsize=32768,uquota,nodiscard", "logbufs=4,discard,inode32" },
	{ "vfat", "rw,fmask=0022,dmask=0022,utf8", "umask=022,uid=0,utf8=1",
	  "umask=0,flush,utf8=0" },
	{ "tmpfs", "rw,size=1048576k", "size=1G,size=10%,mode=1777", "size=2G,huge=always" },
	{ "fuseblk", "rw,relatime,user_id=0,allow_other", "big_writes,umask=022", "sync,noatime" },
};

Test(mount_options, each_is_judged_by_what_the_kernel_shows)
{
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct words absent = words_split(cases[i].not_in_effect, ",");
		const struct words wrong =
			mount_option_warnings(cases[i].type, cases[i].in_effect, cases[i].shown);

		cr_expect(!wrong.count, "%s: %s", cases[i].type, words_join(&wrong, "; "));
		for (size_t a = 0; a < absent.count; a++)
			cr_expect(
				mount_option_warnings(cases[i].type, absent.item[a], cases[i].shown)
						.count == 1,
				"%s: no warning of %s", cases[i].type, absent.item[a]);
	}
}

Test(mount_options, a_warning_has_the_value_in_use_and_no_secret)
{
	const struct words warnings = mount_option_warnings(
		"cifs", "username=me%first,password=sec,,ret word,vers=3,rsize=8388608",
		"rw,vers=3.1.1,username=me,rsize=4194304");

	cr_assert_str_eq(
		words_join(&warnings, "; "),
		"the mount option rsize=8388608 is not in effect: the kernel uses rsize=4194304");
}
