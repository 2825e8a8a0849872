#include "base.h"
int tens(void);
int ones(void);
