/* Writes bytes as Base64, for a data: URL. Any thread may call it. */
#ifndef CLC_BASE_TEXT_BASE64_H
#define CLC_BASE_TEXT_BASE64_H

#include <stdio.h>

void clc_write_base64(FILE *out, const void *data, size_t size);

#endif
