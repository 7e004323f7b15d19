#include "base/secrets.h"

#include <ctype.h>
#include <regex.h>
#include <string.h>

#include "base/json.h"

#include <json_visit.h>

#define BLANKS "[ \t]*"
#define SECRET_NAME "(passw(or)?d|passphrase|secret|token|secret_?(access_)?key)2?"

/* Each matches all that stands before a secret. */
static const char *const LEAD_INS =
	"(" SECRET_NAME "|(^|[^a-z0-9])(ssh)?pass2?)" BLANKS "=" BLANKS /* password=SECRET */
	"|--" SECRET_NAME "[ \t]+"					/* --password SECRET */
	"|(user(name)?" BLANKS "=|-U)" BLANKS "[^%, \t\r\n]*%"		/* user=NAME%SECRET */
	"|://[^/:@ \t\r\n]*:([^/ \t\r\n]*)@";				/* ://NAME:SECRET@ */
#define URL_SECRET_GROUP 12

static const regex_t *lead_ins(void)
{
	static regex_t compiled;

	if (!compiled.re_nsub && regcomp(&compiled, LEAD_INS, REG_EXTENDED | REG_ICASE))
		must(NULL);
	return &compiled;
}

/* The quote that is open after `at`, if `quote` was open before. A lone one is an apostrophe. */
static char quote_after(const char *at, char quote)
{
	if (*at == quote || *at == '\n' || *at == '\r')
		return '\0';
	if (!quote && strchr("\"'", *at) && memchr(at + 1, *at, strcspn(at + 1, "\r\n")))
		return *at;
	return quote;
}

/* `outer` is the quote that is open at its start. CIFS writes a comma in a password as two. */
static const char *end_of_secret(const char *at, char outer, bool ends_at_blank)
{
	for (char inner = '\0'; *at && *at != '\n' && *at != '\r'; at++) {
		const bool is_last_of_word = !at[1] || isspace((unsigned char)at[1]);

		if (!inner && *at == ',' && at[1] == ',')
			at++;
		else if (!inner && (*at == ',' || (*at == outer && is_last_of_word) ||
				    (ends_at_blank && !outer && isblank((unsigned char)*at))))
			break;
		else if (ends_at_blank && *at != outer)
			inner = quote_after(at, inner);
	}
	return at;
}

static const char *hide(const char *text, bool ends_at_blank)
{
	regmatch_t found[URL_SECRET_GROUP + 1];
	const regmatch_t *in_url = &found[URL_SECRET_GROUP];
	struct words pieces = { 0 };
	char quote = '\0';

	while (!regexec(lead_ins(), text, COUNT_OF(found), found, 0)) {
		const int start = (int)(in_url->rm_so < 0 ? found->rm_eo : in_url->rm_so);

		for (int i = 0; i < start && ends_at_blank; i++)
			quote = quote_after(text + i, quote);
		words_add(&pieces, pool_printf("%.*s***", start, text));
		text = in_url->rm_so < 0 ? end_of_secret(text + start, quote, ends_at_blank)
					 : text + in_url->rm_eo;
	}
	words_add(&pieces, text);
	return words_join(&pieces, "");
}

const char *secrets_hidden(const char *text)
{
	return hide(text, true);
}

const char *secrets_hidden_in_options(const char *options)
{
	return hide(options, false);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): json-c gives the signature. */
static int hide_in_value(struct json_object *value, __attribute__((unused)) int flags,
			 __attribute__((unused)) struct json_object *parent,
			 __attribute__((unused)) const char *key,
			 __attribute__((unused)) size_t *index,
			 __attribute__((unused)) void *context)
{
	if (as_string(value) && !json_object_set_string(value, secrets_hidden(as_string(value))))
		must(NULL);
	return JSON_C_VISIT_RETURN_CONTINUE;
}

void secrets_hide_in_json(struct json_object *value)
{
	json_c_visit(value, 0, hide_in_value, NULL);
}
