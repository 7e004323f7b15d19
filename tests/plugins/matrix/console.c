/* What a guest's console says of its kernel. */
#include "plugins/matrix/guest/console.h"

#include <string.h>

#include "base/pool.h"
#include "tests/support/support.h"

Test(console, an_oops_is_named_by_its_first_line)
{
	const char *console = "[    3.1] WARNING: CPU: 0 PID: 9 at fs/inode.c:332 drop_nlink\n"
			      "[   12.5] BUG: kernel NULL pointer dereference, address: 0008\n"
			      "[   12.6] Oops: 0000 [#1] PREEMPT SMP NOPTI\n"
			      "[   12.9] Kernel panic - not syncing: Fatal exception\n";

	cr_assert_str_eq(console_crash(console),
			 "BUG: kernel NULL pointer dereference, address: 0008");
	cr_assert_str_eq(console_warning(console),
			 "WARNING: CPU: 0 PID: 9 at fs/inode.c:332 drop_nlink");
	cr_assert(!console_crash("[ 1.0] reboot: Power down\n"));
	cr_assert(!console_warning("[ 1.0] reboot: Power down\n"));
}

Test(console, the_last_lines_fit_in_a_message)
{
	const char *console = "";

	cr_assert_str_eq(console_last_lines("[ 1.0] one\n\n[ 2.0]  two\n[x] three"),
			 "one | two | [x] three");
	for (int i = 0; i < 50; i++)
		console = pool_printf("%s%0100d\n", console, i);
	console = console_last_lines(console);
	cr_assert(strlen(console) < 600 && !strcmp(console + strlen(console) - 3, "049"));
}
