#include "results/render/render.h"

const struct format formats[] = {
	{ "text", render_text, true },	 { "markdown", render_markdown, true },
	{ "csv", render_csv, false },	 { "json", render_json, true },
	{ "junit", render_junit, true }, { "benchstat", render_benchstat, false },
	{ "pts", render_pts, false },	 { "html", render_html, true },
	{ "email", render_email, true }, { NULL, NULL, false },
};
