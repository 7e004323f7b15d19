/* A result folder whose numbers are known, and a real browser to open its report. */
#ifndef TESTS_RESULTS_HTML_BROWSER_H
#define TESTS_RESULTS_HTML_BROWSER_H

#include "tests/support/support.h"

/*
 * One phase, "extract". Cell N, from 1, works for N * work_ms + 10 * (repeat - 1) ms and settles
 * for 100 ms; its fs is "fsA", "fsB", ... and its mode "m1", "m2", ..., which changes fastest.
 */
struct html_folder {
	const char *path;
	int filesystems, modes, repeats;
	int work_ms;
	bool traced;	     /* with every measure of the side file, and a crash */
	bool two_hosts;	     /* "alpha", and "beta" with twice the work */
	int failed, skipped; /* the number of such a cell; 0 for none */
	const char *text;    /* if set, goes wherever a user's text can; already escaped for JSON */
};

void html_make_folder(const struct html_folder *folder);
/* Writes report.html, and asserts the exit status. */
void html_render(int status, const char *arguments);
/* The value of a JavaScript object or array in report.html, with html_probe.js loaded. */
struct json_object *html_ask(const char *browser_flags, const char *expression);
/* Runs a script that copies, pastes, and returns the value of the script's afterPaste(). */
struct json_object *html_paste(const char *browser_flags, const char *script);
/* Prints report.html to report.pdf. */
void html_print(void);

const char *html_text(struct json_object *answer, const char *pointer);
double html_number(struct json_object *answer, const char *pointer);

#endif
