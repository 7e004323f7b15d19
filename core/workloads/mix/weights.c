/*
 * Operations in the user's proportions, on files that the job makes. They are drawn like cards from
 * a deck that holds each as often as its weight says, so the proportions are exact for each deck.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/random.h"
#include "core/workloads/mix/files.h"

#define STEPS_PER_FILE 10
#define LARGEST_WEIGHT 1000000
#define MOST_FILES 1000000000
#define FIRST_FOLDER (PLACE_ROOT + 1)
#define SEPARATORS ", \t"

#define EACH_KIND(X) \
	X(create)    \
	X(unlink)    \
	X(stat)      \
	X(lookup)    \
	X(open)      \
	X(read)      \
	X(write)     \
	X(fsync)     \
	X(list)      \
	X(chmod)     \
	X(utime)     \
	X(setxattr)  \
	X(getxattr)  \
	X(rename)    \
	X(move)      \
	X(link)
#define KIND_ENUM(name) KIND_##name,
#define KIND_STEP(name) { #name, do_##name },
#define KIND_WORD(name) " " #name

enum kind {
	EACH_KIND(KIND_ENUM) KINDS
};

struct deck {
	uint64_t cards[KINDS], total;
};

struct weights {
	struct deck full, left;
	struct found_file picked;
	uint64_t stamp;
};

static struct weights *weights_of(const struct task *task)
{
	return mix_of(task)->own;
}

/* A file at random, or NULL. */
static const struct subject *pick(struct task *task)
{
	struct found_file *picked = &weights_of(task)->picked;

	return files_find_any(task, picked) ? NULL : &picked->subject;
}

static uint32_t folder_count(const struct task *task)
{
	return mix_places(task)->count - FIRST_FOLDER;
}

static uint32_t pick_folder(struct task *task)
{
	return FIRST_FOLDER +
	       (uint32_t)random_below(&mix_of(task)->setup.random, folder_count(task));
}

static int finish_writing(struct task *task, const struct subject *subject, int fd)
{
	const bool syncs = task->config->tree.fsync & FSYNC_FILE;

	return subject_close(subject, fd, syncs ? timed(task->calls, CALL_FSYNC, fsync(fd)) : 0,
			     "fsync");
}

static int do_create(struct task *task)
{
	struct found_file made;
	int fd = files_create(task, pick_folder(task), false, &made);

	return fd < 0 || finish_writing(task, &made.subject, fd) ||
	       mix_sync_folder(task, &made.subject);
}

static int do_unlink(struct task *task)
{
	return !pick(task) || files_unlink(task, &weights_of(task)->picked);
}

static int do_stat(struct task *task)
{
	const struct subject *subject = pick(task);
	struct stat status;

	return !subject || act_stat(subject, &status);
}

static int do_lookup(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_lookup(subject);
}

static int do_open(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_open(subject, ENTRY_FILE);
}

static int do_read(struct task *task)
{
	return !pick(task) || files_read(task, &weights_of(task)->picked);
}

static int do_write(struct task *task)
{
	const struct subject *subject = pick(task);
	int fd = subject ? subject_open(subject, O_WRONLY) : -1;

	if (fd < 0)
		return -1;
	if (files_write(task, &weights_of(task)->picked, fd))
		return subject_close(subject, fd, -1, "write");
	return finish_writing(task, subject, fd);
}

static int do_fsync(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_fsync(subject);
}

static int do_list(struct task *task)
{
	return act_list(mix_places(task), pick_folder(task));
}

static int do_chmod(struct task *task)
{
	struct weights *self = weights_of(task);
	const struct subject *subject = pick(task);

	if (!subject)
		return -1;
	self->picked.file->has_mode_mark ^= true;
	return act_chmod(subject, FILE_MODE | (self->picked.file->has_mode_mark ? MARK_MODE : 0),
			 mix_of(task)->setup.names.is_private);
}

static int do_utime(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_utime(subject, MARK_TIME + (uint16_t)weights_of(task)->stamp++);
}

static int do_setxattr(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_setxattr(subject, weights_of(task)->stamp++);
}

static int do_getxattr(struct task *task)
{
	const struct subject *subject = pick(task);

	return !subject || act_getxattr(subject, true);
}

static int do_rename(struct task *task)
{
	struct found_file *picked = &weights_of(task)->picked;

	return !pick(task) ||
	       files_rename(task, picked, picked->file->place, !picked->file->is_flagged);
}

static int do_move(struct task *task)
{
	struct found_file *picked = &weights_of(task)->picked;
	const uint32_t folders = folder_count(task);
	const uint64_t ahead = 1 + random_below(&mix_of(task)->setup.random, folders - 1);

	if (!pick(task))
		return -1;
	return files_rename(task, picked,
			    FIRST_FOLDER + (picked->file->place - FIRST_FOLDER + ahead) % folders,
			    picked->file->is_flagged);
}

static int do_link(struct task *task)
{
	return !pick(task) || files_link(task, &weights_of(task)->picked);
}

static const struct mix_step steps[KINDS] = { EACH_KIND(KIND_STEP) };

static const struct mix_step *draw(struct task *task)
{
	struct weights *self = weights_of(task);
	int kind = 0;

	if (!self->left.total)
		self->left = self->full;
	for (uint64_t card = random_below(&mix_of(task)->setup.random, self->left.total--);
	     card >= self->left.cards[kind]; kind++)
		card -= self->left.cards[kind];
	self->left.cards[kind]--;
	return &steps[kind];
}

/* One NAME:WEIGHT of `length` bytes. */
static int parse_weight(const char *text, size_t length, struct deck *deck, struct fault *fault)
{
	const size_t name_length = MIN(strcspn(text, ":"), length);
	const char *digits = text + name_length + 1;
	unsigned long weight;
	int kind = 0;

	while (kind < KINDS && (strlen(steps[kind].name) != name_length ||
				strncmp(steps[kind].name, text, name_length) != 0))
		kind++;
	if (kind == KINDS)
		return config_refuse(
			fault,
			"tree_mix: '%.*s' is not maildir, package, or NAME:WEIGHT with "
			"one of" EACH_KIND(KIND_WORD),
			(int)length, text);
	if (name_length + 1 >= length || strspn(digits, "0123456789") != length - name_length - 1 ||
	    (weight = strtoul(digits, NULL, 10)) > LARGEST_WEIGHT)
		return config_refuse(fault,
				     "tree_mix: '%.*s' needs a weight from 0 to %d, as in %s:3",
				     (int)length, text, LARGEST_WEIGHT, steps[kind].name);
	if (deck->cards[kind])
		return config_refuse(fault, "tree_mix: %s has two weights", steps[kind].name);
	deck->cards[kind] = weight;
	deck->total += weight;
	return 0;
}

static uint64_t common_divisor(uint64_t one, uint64_t other)
{
	return other ? common_divisor(other, one % other) : one;
}

static int parse_deck(const struct config *config, struct deck *deck, struct fault *fault)
{
	const char *text = mix_text(config);
	uint64_t divisor = 0;
	int result = 0;

	*deck = (struct deck){ 0 };
	while (*(text += strspn(text, SEPARATORS))) {
		result |= parse_weight(text, strcspn(text, SEPARATORS), deck, fault);
		text += strcspn(text, SEPARATORS);
	}
	for (int kind = 0; kind < KINDS; kind++)
		divisor = common_divisor(divisor, deck->cards[kind]);
	if (result || !divisor)
		return result ? -1 : config_refuse(fault, "tree_mix: give a weight above 0");
	for (int kind = 0; kind < KINDS; kind++)
		deck->cards[kind] /= divisor;
	deck->total /= divisor;
	return 0;
}

/* How many files a job starts with, so that they never run out; and how many it may come to. */
struct outlook {
	uint64_t steps, first_files, most_files;
};

static struct outlook look_ahead(const struct config *config, const struct deck *deck)
{
	const uint64_t adds = deck->cards[KIND_create] + deck->cards[KIND_link];
	const uint64_t removes = deck->cards[KIND_unlink];
	const uint64_t decks_in_pass = howmany(config->tree.files * STEPS_PER_FILE, deck->total);
	const uint64_t decks_in_limit = howmany(config->entry_limit, deck->total);
	const double decks = config->entry_limit
				     ? (double)decks_in_limit
				     : (double)decks_in_pass * (double)MAX(config->loops, 1);
	const uint64_t change = (uint64_t)MIN(
		decks * (double)(MAX(adds, removes) - MIN(adds, removes)), MOST_FILES + 1.0);
	/* Within a deck, all of one kind may come before any of the other. */
	const uint64_t swing = MIN(adds, removes);
	const uint64_t first = MAX(config->tree.files, (removes > adds ? change : 0) + swing + 1);

	return (struct outlook){ config->entry_limit ? config->entry_limit
						     : decks_in_pass * deck->total,
				 first, first + swing + (adds > removes ? change : 0) };
}

static void check_weights(const struct config *config, struct fault *fault)
{
	struct deck deck;

	if (parse_deck(config, &deck, fault))
		return;
	if (deck.cards[KIND_create] + deck.cards[KIND_link] != deck.cards[KIND_unlink] &&
	    (config->time_based || config->ramp_ns))
		config_refuse(fault,
			      "tree_mix: with time_based or ramp_time, the weight of unlink must "
			      "equal those of create and link together, or the files would fill "
			      "the disk or run out");
	else if (look_ahead(config, &deck).first_files > MOST_FILES)
		config_refuse(fault, "tree_mix: this would unlink more than %d files", MOST_FILES);
}

static void describe_weights(const struct config *config, struct effects *effects)
{
	struct fault checked_before = { 0 };
	struct deck deck;

	if (!parse_deck(config, &deck, &checked_before))
		files_describe(config, look_ahead(config, &deck).most_files, effects);
}

static int make_folders(struct task *task, const struct deck *deck)
{
	const struct tree_options *tree = &task->config->tree;
	const uint64_t count =
		MAX(howmany(tree->files, tree->files_per_folder), deck->cards[KIND_move] ? 2 : 1);

	mix_of(task)->setup.names.is_private = true;
	for (uint64_t i = 0; i < count; i++) {
		char name[NAME_SIZE];
		struct subject folder;
		struct stat status;

		snprintf(name, sizeof(name), MIX_FOLDER "%" PRIu64, i);
		if (places_make(mix_places(task), PLACE_ROOT, name) < 0 ||
		    subject_find(&folder, mix_places(task), PLACE_ROOT, name) ||
		    act_stat(&folder, &status))
			return -1;
		mix_of(task)->setup.names.is_private &= folder_is_private(&status);
	}
	return 0;
}

static int set_up_weights(struct task *task)
{
	struct deck deck;

	if (parse_deck(task->config, &deck, task->fault) ||
	    task_require(task, deck.cards[KIND_link] ? KEEP_HARDLINK : 0) || files_clear(task) ||
	    make_folders(task, &deck))
		return -1;
	return files_fill(task, look_ahead(task->config, &deck).first_files, FIRST_FOLDER, false);
}

static int start_weights(struct task *task)
{
	struct deck *deck = &weights_of(task)->full;

	if (parse_deck(task->config, deck, task->fault))
		return -1;
	mix_of(task)->steps = look_ahead(task->config, deck).steps;
	return 0;
}

const struct application mix_weights = {
	.check = check_weights,
	.describe = describe_weights,
	.verify = files_verify,
	.largest_write = SIZE_MAX,
	.state_size = sizeof(struct weights),
	.root_mode = ROOT_NEW_OR_OURS,
	.set_up = set_up_weights,
	.start = start_weights,
	.next = draw,
};
