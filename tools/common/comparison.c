#include "tools/common/comparison.h"

#include "base/number.h"
#include "base/text/human.h"
#include "base/text/terminal.h"
#include "tools/common/typing.h"

#include <string.h>

static clc_status parse_tolerance(const struct clc_option *option, const char *text, void *member)
{
    struct clc_tolerance *tolerance = member;
    tolerance->numeric = true;
    if (strcmp(option->name, "ulp") == 0)
        return clc_parse_unsigned(text, &tolerance->ulp);
    double *bound = strcmp(option->name, "rtol") == 0 ? &tolerance->rtol : &tolerance->atol;
    CLC_TRY(clc_parse_real(text, bound));
    return *bound < 0 ? clc_fail(CLC_INVALID, "a tolerance cannot be negative") : clc_ok();
}

#define AT(member) offsetof(struct clc_comparison_options, member)

static const struct clc_option options[] = {
    CLC_OPTION("rtol", "X", CUSTOM, AT(tolerance),
               "let floating-point elements differ by X times the expected value",
               .parse = parse_tolerance),
    CLC_OPTION("atol", "X", CUSTOM, AT(tolerance), "let them differ by X, on top of --rtol",
               .parse = parse_tolerance),
    CLC_OPTION("ulp", "N", CUSTOM, AT(tolerance), "let them differ by N units in the last place",
               .parse = parse_tolerance),
    CLC_OPTION("rules", "FILE", PATH, AT(rules),
               "read tolerances, types and what to ignore, by kernel and argument, from YAML"),
    CLC_TYPE_OPTION,
    CLC_OPTION("junit", "FILE", PATH, AT(junit), "also write the results as JUnit XML"),
};

const struct clc_option_group clc_comparison_group = {"Comparison (bit for bit by default)",
                                                      options, CLC_COUNT(options)};

clc_status clc_comparison_open(const struct clc_comparison_options *given,
                               struct clc_comparison *comparison)
{
    if (given->rules)
        CLC_TRY(clc_rules_load(given->rules, &comparison->rules));
    clc_use_types_of(comparison->rules);
    return clc_comparer_create(&given->tolerance, comparison->rules, &comparison->comparer);
}

void clc_comparison_warn(const struct clc_comparison *comparison)
{
    size_t position = 0;
    for (const char *warning; (warning = clc_rules_next_warning(comparison->rules, &position));)
        clc_print_warning("%s", warning);
    const struct clc_skipped *skipped =
        comparison->comparer ? clc_comparer_skipped(comparison->comparer) : NULL;
    if (skipped && *skipped->untyped)
        clc_print_warning("a program's own types were compared as bytes: %s", skipped->untyped);
    if (skipped && skipped->bytes)
        clc_print_warning("skipped %s of padding that differed, first in %s (%s) of %s; to compare "
                          "padding, give a type without any in --rules",
                          clc_human_plural(skipped->bytes, "byte", "bytes").text,
                          *skipped->name ? skipped->name : "an argument", skipped->type,
                          skipped->kernel);
}

void clc_comparison_close(struct clc_comparison *comparison)
{
    clc_comparer_free(comparison->comparer);
    clc_use_types_of(NULL);
    clc_rules_free(comparison->rules);
    *comparison = (struct clc_comparison){0};
}

clc_status clc_parse_slowdown(const struct clc_option *option, const char *text, void *member)
{
    (void)option;
    const char *end = text;
    double *factor = member;
    bool is_number = clc_take_double(&end, factor);
    bool percent = strcmp(end, "%") == 0;
    if (percent)
        *factor = 1 + *factor / 100;
    if (!is_number || !(percent || !*end || strcmp(end, "x") == 0) ||
        !(*factor >= 1 && *factor <= 1e9))
        return clc_fail(CLC_INVALID,
                        "'%s' is no slowdown; give a factor such as 1.2, or a share such as 20%%",
                        text);
    return clc_ok();
}
