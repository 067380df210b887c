// Images: found one by one, decoded in parallel, then added in the file's order. One that cannot be read is a warning.
#include <string.h>

#include "formats/gltf/reader.h"
#include "formats/image/image.h"

typedef struct Job {
    const struct Job *twin; // An earlier image with the same source, whose texture this one shares.
    const char *uri;        // NULL for an image in a buffer.
    char *path;             // The file that the URI names, unless it holds the data itself.
    Bytes view;
    bool found;
    Bitmap bitmap;
    firn_error error;
} Job;

GltfItem gltf_texture_image(Gltf *gltf, const json_t *texture) {
    GltfItem image = gltf_follow(gltf, gltf_extension(gltf, texture, "EXT_texture_webp"), "source", GLTF_IMAGES);
    if (!image.json) image = gltf_follow(gltf, texture, "source", GLTF_IMAGES);
    if (!image.json && gltf_extension(gltf, texture, "KHR_texture_basisu")) {
        gltf_notice(gltf, GLTF_NOTICE_BASIS, texture,
                    "KTX2 textures are left out; convert them with `gltf-transform ktxdecompress IN OUT.glb`");
    } else if (!image.json) {
        gltf_notice(gltf, GLTF_NOTICE_NO_IMAGE, texture, "textures with no PNG, JPEG or WebP image are left out");
    }
    return image;
}

// `sources` maps each URI and buffer view met so far to its image.
static const Job *find_twin(json_t *sources, const Job *jobs, size_t index, size_t view) {
    char view_key[32];
    snprintf(view_key, sizeof view_key, "\n%zu", view);
    const char *key = jobs[index].uri ? jobs[index].uri : view_key;
    const json_t *earlier = json_object_get(sources, key);
    if (earlier) return &jobs[json_integer_value(earlier)];
    json_object_set_new_nocheck(sources, key, json_integer((json_int_t)index));
    return nullptr;
}

static bool find_source(Gltf *gltf, json_t *sources, Job *jobs, size_t index) {
    Job *job = &jobs[index];
    const json_t *image = gltf_at(gltf, GLTF_IMAGES, index);
    GltfItem view = gltf_follow(gltf, image, "bufferView", GLTF_VIEWS);
    job->uri = view.json ? nullptr : document_text(gltf->document, image, "uri", nullptr);
    if (gltf->document->failed || (view.json && !gltf_view_bytes(gltf, view, &job->view))) return false;

    char path[PATH_SIZE];
    if (!view.json && !job->uri) {
        error_set(&job->error, "it has neither a \"uri\" nor a \"bufferView\"");
    } else if ((job->twin = find_twin(sources, jobs, index, view.index))) {
        return true;
    } else if (view.json || gltf_is_data_uri(job->uri)) {
        job->found = true;
    } else if (gltf_find_file(gltf, job->uri, SEARCH_EVERYWHERE, path, &job->error)) {
        job->path = memory_copy(path, strlen(path) + 1, 1, &job->error);
        job->found = job->path != nullptr;
    }
    return true;
}

// Afterwards the job has a bitmap or an error.
static bool decode(Job *job) {
    if (!job->uri) return bitmap_decode(job->view, &job->bitmap, &job->error);
    if (job->path) return bitmap_read(job->path, &job->bitmap, &job->error);
    Bytes bytes = {};
    bool ok = gltf_decode_data_uri(job->uri, &bytes, &job->error) && bitmap_decode(bytes, &job->bitmap, &job->error);
    bytes_free(&bytes);
    return ok;
}

static bool add_texture(Gltf *gltf, Job *jobs, size_t index) {
    Job *job = &jobs[index];
    const json_t *image = gltf_at(gltf, GLTF_IMAGES, index);
    if (job->twin) {
        gltf->images[index].id = gltf->images[job->twin - jobs].id;
    } else if (job->bitmap.rgba) {
        gltf->images[index].id = scene_take_texture(gltf->scene, job->bitmap, &gltf->document->cause);
        job->bitmap.rgba = nullptr;
        if (!gltf->images[index].id.id) return document_blame(gltf->document, image, nullptr);
    } else {
        bool external = job->uri && !gltf_is_data_uri(job->uri);
        const char *name = external ? job->uri : json_string_value(document_member(image, "name"));
        warning("%s: images[%zu] (%.300s) is left out: %s", gltf->path, index, name ? name : "embedded",
                job->error.message);
    }
    return true;
}

bool gltf_add_images(Gltf *gltf) {
    size_t count = gltf_count(gltf, GLTF_IMAGES);
    Job *jobs;
    if (!ALLOCATE(jobs, count, &gltf->document->cause))
        return document_blame(gltf->document, gltf->document->root, "images");

    bool ok = true;
    json_t *sources = json_object();
    for (size_t i = 0; ok && i < count; i++) ok = !gltf->images[i].used || find_source(gltf, sources, jobs, i);
    json_decref(sources);

#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++)
        if (ok && jobs[i].found) decode(&jobs[i]);

    for (size_t i = 0; i < count; i++) {
        ok = ok && (!gltf->images[i].used || add_texture(gltf, jobs, i));
        free(jobs[i].path);
        free(jobs[i].bitmap.rgba);
    }
    free(jobs);
    return ok;
}
