/* Keeps passwords and their kin out of messages and results. */
#ifndef BASE_SECRETS_H
#define BASE_SECRETS_H

struct json_object;

/* A pool copy of any text, with *** for the secret of password=, user=NAME%, NAME:...@HOST etc. */
const char *secrets_hidden(const char *text);
/* The same for options that only commas separate, so that a secret may hold spaces. */
const char *secrets_hidden_in_options(const char *options);
/* Hides the secrets of every string in a JSON value. */
void secrets_hide_in_json(struct json_object *value);

#endif
