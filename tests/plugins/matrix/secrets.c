/* Passwords as people write them. */
#include "base/secrets.h"
#include "tests/support/support.h"

Test(secrets, are_hidden_and_the_rest_is_kept)
{
	static const char *const cases[][2] = {
		{ "mount = user=a,password=x1,vers=3\nb", "mount = user=a,password=***,vers=3\nb" },
		{ "mount = PASS = x1 ro", "mount = PASS = *** ro" },
		{ "password=x,,y,ro,password2=z", "password=***,ro,password2=***" },
		{ "mount = ro password=\"x, y\" noatime", "mount = ro password=*** noatime" },
		{ "mount = ro 'password=x y' noatime", "mount = ro 'password=***' noatime" },
		{ "password=it's\npass=b'c", "password=***\npass=***" },
		{ "username=dom/bob%x1,ro", "username=dom/bob%***,ro" },
		{ "name=admin,secret=AQD==", "name=admin,secret=***" },
		{ "setup = PASSWD=x1 tool --password x2 -v",
		  "setup = PASSWD=*** tool --password *** -v" },
		{ "export = https://bob:x@1@host/dav", "export = https://bob:***@host/dav" },
		{ "bypass=1,secretfile=/k,credentials=/c,http://h:80/a@b",
		  "bypass=1,secretfile=/k,credentials=/c,http://h:80/a@b" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		cr_expect_str_eq(secrets_hidden(cases[i][0]), cases[i][1], "%s",
				 secrets_hidden(cases[i][0]));
		cr_expect_str_eq(secrets_hidden(cases[i][1]), cases[i][1]);
	}
	cr_assert_str_eq(secrets_hidden_in_options("password=x \"y,ro"), "password=***,ro");
}
