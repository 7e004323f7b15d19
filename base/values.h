/* Numbers as people type them. Each parser returns false for a text that is not one. */
#ifndef BASE_VALUES_H
#define BASE_VALUES_H

#include <stdbool.h>
#include <stdint.h>

bool parse_whole(const char *text, uint64_t *number);
bool parse_decimal(const char *text, double *number);
/* 4g, 4 GiB, 4GB, 1.5G: all in powers of 1024. */
bool parse_size(const char *text, uint64_t *bytes);
/* 90, 90s, 10m, 2h. */
bool parse_seconds(const char *text, double *seconds);
/* 80 or 80%. */
bool parse_percent(const char *text, uint64_t *percent);
bool parse_switch(const char *text, bool *on);

const char *format_size(uint64_t bytes);
const char *format_seconds(double seconds);

#endif
