#include "format/compare/source/qualifiers.h"

#include "format/compare/element.h"

static void read_attribute(struct clc_tokens list, struct clc_attributes *attributes)
{
    while (list.at < list.end) {
        if (clc_tokens_take(&list, "packed") || clc_tokens_take(&list, "__packed__"))
            attributes->packed = true;
        else if (clc_tokens_take(&list, "aligned") || clc_tokens_take(&list, "__aligned__"))
            attributes->unknown |= !clc_evaluate(&list, &attributes->alignment);
        else if (clc_tokens_take(&list, "ext_vector_type"))
            attributes->unknown |= !clc_evaluate(&list, &attributes->lanes);
        else
            attributes->unknown |= clc_token_is_name(*list.at++);
    }
    attributes->unknown |= (uint64_t)attributes->alignment > CLC_MAX_ITEM_SIZE;
}

void clc_read_qualifiers(struct clc_tokens *tokens, struct clc_attributes *attributes)
{
    static const char *const qualifiers[] = {
        "const",    "volatile",   "restrict", "__restrict", "global",  "__global",
        "constant", "__constant", "local",    "__local",    "private", "__private",
    };
    for (;;) {
        if (clc_tokens_take(tokens, "__attribute__")) {
            const struct clc_token *start = tokens->at;
            clc_tokens_skip(tokens);
            read_attribute((struct clc_tokens){start, tokens->at}, attributes);
        } else if (!clc_tokens_take_any(tokens, qualifiers, CLC_COUNT(qualifiers))) {
            return;
        }
    }
}
