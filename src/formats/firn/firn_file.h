// The .firn file: a volume's nodes as they lie in memory, so that loading is reading and checking. docs/voxels.md
// describes the format.
#pragma once

#include "firn.h"

#define FIRN_FILE_MAGIC "FIRNVOXL"

// That of its .firn file, which is the same however the volume was made.
[[nodiscard]] bool volume_checksum(const firn_volume *volume, uint64_t *checksum, firn_error *error);

[[nodiscard]] bool firn_file_read(firn_scene *scene, const char *path, const firn_load_options *options,
                                  firn_error *error);
