/* The hashes and checksums of the format, all xxHash3. Any thread may call these. */
#ifndef CLC_FORMAT_STORE_HASH_H
#define CLC_FORMAT_STORE_HASH_H

#include "format/store/content.h"

uint64_t hash_checksum(const void *data, size_t size, uint64_t seed);
/* Names a tree node by its children's hashes alone, so that it is the same in every pack. */
struct clc_hash hash_node(const struct clc_chunk *children, size_t count);

/* The same code compiled for wider vectors; hash.c picks one. */
struct clc_hash hash_bytes_avx2(const void *data, size_t size);
struct clc_hash hash_bytes_avx512(const void *data, size_t size);

#endif
