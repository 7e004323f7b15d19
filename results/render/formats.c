#include "results/render/render.h"

const struct format formats[] = {
	{ "text", render_text, .has_warnings = true },
	{ "markdown", render_markdown, .has_warnings = true },
	{ "csv", render_csv, .has_warnings = false },
	{ "json", render_json, .has_warnings = true },
	{ "junit", render_junit, .has_warnings = true },
	{ "benchstat", render_benchstat, .has_warnings = false },
	{ "pts", render_pts, .has_warnings = false },
	{ "html", render_html, .has_warnings = true },
	{ "email", render_email, .has_warnings = true },
	{ "svg", render_svg, .has_warnings = false },
	{ "bencher", render_bencher, .has_warnings = false },
	{ "github-action", render_github_action, false, refuse_mixed_directions },
	{ 0 },
};
