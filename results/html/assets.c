#include "results/html/assets.h"

#include "base/embed.h"

EMBED(page_css, "results/html/page.css");
EMBED(page_js, "results/html/page.js");
EMBED(save_js, "results/html/save.js");
