#include "here.h"
  #  include <outer.h>
#if 0
#include "missing.h"
#endif
#define NAME "computed.h"
#include NAME
#if __has_include("present.h")
#define CHOSEN "chosen.h"
#else
#define CHOSEN "missing.h"
#endif
#include CHOSEN
#define QUOTE(x) #x
#define PATH(x) QUOTE(x)
#define TERM PATH(ROOT/term.h)
#include PATH(ROOT/absolute.h) /* as hashcat
 does */
kernel void answer(global int *out)
{
    *out = HERE + OUTER + INNER + BESIDE + COMPUTED + ABSOLUTE
#include TERM
#include TERM
    ;
}
