#include "pack/packed.h"

alignas(Tables) static const unsigned char BYTES[] = {
#embed "tables.bin"
};
static_assert(sizeof BYTES == sizeof(Tables));

const Tables *pack_tables(void) { return (const Tables *)BYTES; }
