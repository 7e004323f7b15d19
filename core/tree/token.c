#include "core/tree/token.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/os/os.h"

#define XATTR_NAMESPACE "user"
#define KEY_SIZE (sizeof(XATTR_NAMESPACE TOKEN_PREFIX) + TOKEN_DIGITS)

bool is_token_name(const char *name)
{
	const size_t length = strlen(TOKEN_PREFIX);

	return !strncmp(name, TOKEN_PREFIX, length) &&
	       strspn(name + length, "0123456789abcdef") == TOKEN_DIGITS &&
	       !name[length + TOKEN_DIGITS];
}

bool is_own_file_name(const char *name)
{
	return is_token_name(name) || !strncmp(name, TRIAL_PREFIX, strlen(TRIAL_PREFIX));
}

static const char *xattr_key(const struct token *token, char key[KEY_SIZE])
{
	snprintf(key, KEY_SIZE, XATTR_NAMESPACE "%s", token->name);
	return key;
}

bool token_find(struct token *token, int folder)
{
	/* On FUSE and NFS, a stat could be answered from the kernel's cache. */
	int file = openat(folder, token->name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	char key[KEY_SIZE];

	token->is_file = file >= 0;
	return token->is_file ? !close(file) : os_has_xattr(folder, xattr_key(token, key));
}

int token_write_file(const struct token *token, int folder)
{
	int file = openat(folder, token->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);

	return file < 0 ? -1 : close(file);
}

int token_create(struct token *token, int folder)
{
	char key[KEY_SIZE];
	uint64_t bits[2];

	if (getentropy(bits, sizeof(bits)))
		return -1;
	snprintf(token->name, sizeof(token->name), TOKEN_PREFIX "%016" PRIx64 "%016" PRIx64,
		 bits[0], bits[1]);
	token->is_file = !os_keeps_xattr(folder, xattr_key(token, key));
	return token->is_file ? token_write_file(token, folder) : 0;
}

static int remove_if_token(void *context, const char *name, uint64_t inode, unsigned char type)
{
	(void)inode;
	(void)type;
	return is_own_file_name(name) && unlinkat(*(int *)context, name, 0) && errno != ENOENT;
}

int token_remove_files(int folder)
{
	int more = lseek(folder, 0, SEEK_SET) ? -1 : 1;

	while (more > 0)
		more = os_list_some(folder, remove_if_token, &folder);
	return more;
}
