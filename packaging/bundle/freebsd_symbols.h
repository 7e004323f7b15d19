/*
 * Comes before each file of the FreeBSD bundle. zig's stub of libthr offers obsolete semaphores as
 * the default, and those need a kernel module.
 */
#define USE_CURRENT(name) __asm__(".symver " #name ", " #name "@FBSD_1.2")

USE_CURRENT(sem_init);
USE_CURRENT(sem_post);
USE_CURRENT(sem_timedwait);
