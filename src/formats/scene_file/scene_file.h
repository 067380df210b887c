// The JSON scene file, which docs/scene-file.md describes.
#pragma once

#include "scene/origin.h"

#define SCENE_FILE_EXTENSION ".json"
enum { SCENE_FILE_VERSION = 1 };

bool is_scene_file(const char *path);
[[nodiscard]] bool scene_file_read(firn_scene *scene, const char *path, const firn_load_options *options,
                                   firn_error *error);

// Remembers that all since `start` was read from a model's file, for firn_scene_save.
[[nodiscard]] bool scene_file_note_model(firn_scene *scene, SceneMark start, const char *path,
                                         const firn_load_options *options, firn_error *error);
