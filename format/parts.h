#include "format/members.h"
#define clc_is_part_of_capture clc_is_member_of_capture
