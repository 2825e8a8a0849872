/* Numbers as people type them, such as 1_000, 0b101, 2.0f or True. Any thread. */
#ifndef CLC_ANALYSIS_TYPES_PLAIN_NUMBERS_H
#define CLC_ANALYSIS_TYPES_PLAIN_NUMBERS_H

#include "base/arena.h"

#define CLC_BLANKS " \t\r\n"

/* The text with each number as clc_item_parse() reads it. NULL where memory ran out. */
const char *clc_plain_numbers(const char *text, struct clc_arena *arena);

#endif
