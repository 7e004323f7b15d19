/* Loop devices that detach themselves when the test's process ends. */
#ifndef TESTS_SUPPORT_LOOP_H
#define TESTS_SUPPORT_LOOP_H

/*
 * Attaches NAME.img, which is made unless `size` is NULL, and sets the environment variable NAME to
 * the device. Skips without root.
 */
const char *attach_loop(const char *name, const char *size);
/* Adds a partition to the device in the variable `disk`, and sets the variable `name` to it. */
const char *add_partition(const char *name, const char *disk, int number, int first_mib, int mib);

#endif
