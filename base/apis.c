#include "base/apis.h"

#include <stddef.h>

#define ROW(domain, joint, ...) [CLC_DOMAIN_##domain] = {__VA_ARGS__},

const struct clc_api_facts *clc_api_facts(uint64_t domain)
{
    static const struct clc_api_facts table[CLC_DOMAIN_COUNT + 1] = {
        [CLC_DOMAIN_MARKER] = {NULL, "markers", .identifier = "marker"},
        [CLC_DOMAIN_COUNT] = {NULL, "an unknown API", .identifier = "unknown"},
        CLC_APIS(ROW)};
    return &table[domain < CLC_DOMAIN_COUNT ? domain : CLC_DOMAIN_COUNT];
}
