/* The style sheet and the scripts of the page, built into the program. */
#ifndef RESULTS_HTML_ASSETS_H
#define RESULTS_HTML_ASSETS_H

extern const char page_css[], page_js[], save_js[];

#endif
