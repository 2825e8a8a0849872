/* Tell the compiler which way to lay out in a straight line, where a profile has shown it matters.
 */
#ifndef CLC_BASE_HINTS_H
#define CLC_BASE_HINTS_H

#define USUALLY(condition) __builtin_expect(!!(condition), 1)
#define RARELY(condition) __builtin_expect(!!(condition), 0)

#endif
