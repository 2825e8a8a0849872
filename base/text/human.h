/* Numbers as people read them. Any thread may call these.
 * A result lasts until the end of the full expression: printf("%s", clc_human_size(n).text). */
#ifndef CLC_BASE_TEXT_HUMAN_H
#define CLC_BASE_TEXT_HUMAN_H

#include "base/number.h"

#include <stddef.h>
#include <stdint.h>

struct clc_human {
    char text[72];
};

struct clc_human clc_human_size(uint64_t bytes);                   /* 512 B, 1.50 MiB */
struct clc_human clc_human_duration(uint64_t ns);                  /* 850 ns, 12.3 ms, 2 min 5 s */
struct clc_human clc_human_count(uint64_t count);                  /* 1,234,567 */
struct clc_human clc_human_shape(const uint64_t *sizes, size_t n); /* 1024x768; n is at most 3 */
/* 1 launch, 2,000 launches */
struct clc_human clc_human_plural(uint64_t count, const char *one, const char *many);

#endif
