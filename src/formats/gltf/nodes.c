// The node hierarchy: checked to be a forest, then walked without recursion to give each node its place in the world.
#include "formats/gltf/reader.h"

typedef List(GltfNode *) Queue; // It has room for every node, and none enters it twice.

static bool link_children(Gltf *gltf, GltfNode *node) {
    const json_t *children = document_array(gltf->document, node->json, "children");
    for (size_t i = 0; i < json_array_size(children); i++) {
        GltfItem item = gltf_follow_element(gltf, children, i, GLTF_NODES);
        if (!item.json) return false;
        GltfNode *child = &gltf->nodes[item.index];
        if (child->parent)
            return document_fail(gltf->document, children, nullptr,
                                 "node %zu is already a child of node %td, so it has two parents or is in a cycle",
                                 item.index, child->parent - gltf->nodes);
        child->parent = node;
    }
    return !gltf->document->failed;
}

// Climbs from each node until it meets an earlier climb, so that each node is visited once.
static bool check_cycles(Gltf *gltf) {
    size_t count = gltf_count(gltf, GLTF_NODES), *climbs;
    if (!ALLOCATE(climbs, count, &gltf->document->cause))
        return document_blame(gltf->document, gltf->document->root, "nodes");
    for (size_t climb = 1; climb <= count; climb++) {
        const GltfNode *node = &gltf->nodes[climb - 1];
        for (; node && climbs[node - gltf->nodes] == 0; node = node->parent) climbs[node - gltf->nodes] = climb;
        if (node && climbs[node - gltf->nodes] == climb)
            document_fail(gltf->document, node->json, nullptr, "is its own ancestor: the nodes form a cycle");
    }
    free(climbs);
    return !gltf->document->failed;
}

static firn_transform local_transform(Document *document, const json_t *node, NodeParts *parts) {
    *parts = NO_PARTS;
    if (document_member(node, "matrix")) {
        double columns[16] = {};
        document_doubles(document, node, "matrix", columns, 16);
        firn_transform transform;
        for (int i = 0; i < 12; i++) transform.rows[i % 3][i / 3] = columns[4 * (i / 3) + i % 3];
        return transform;
    }
    document_doubles(document, node, "translation", parts->translation, 3);
    document_doubles(document, node, "rotation", parts->rotation, 4);
    document_doubles(document, node, "scale", parts->scale, 3);
    return transform_from_parts(parts->translation, parts->rotation, parts->scale);
}

static void show_mesh(Gltf *gltf, GltfNode *node) {
    GltfItem item = gltf_follow(gltf, node->json, "mesh", GLTF_MESHES);
    if (!item.json || !node->visible) return;
    GltfMesh *mesh = node->mesh = &gltf->meshes[item.index];
    if (!mesh->used) *mesh = (GltfMesh){.used = true, .json = item.json, .node = node};
    mesh->deformed = mesh->deformed || document_member(node->json, "skin");
}

// Its parent is done already.
static void place(Gltf *gltf, GltfNode *node) {
    Document *document = gltf->document;
    NodeParts parts;
    firn_transform local = local_transform(document, node->json, &parts);
    node->rigged = (uint32_t)gltf->rig.nodes.count;
    if (!rig_add_node(&gltf->rig, node->parent ? node->parent->rigged : NO_NODE, &local, &parts, &document->cause)) {
        document_blame(document, node->json, nullptr);
        return;
    }
    node->world = gltf->rig.nodes.at[node->rigged].world;
    if (node->parent) node->placed = node->parent->placed;
    node->visible = (node->parent ? node->parent->visible : node->placed) &&
                    document_flag(document, gltf_extension(gltf, node->json, "KHR_node_visibility"), "visible", true);
    show_mesh(gltf, node);
}

// A file without scenes shows all of its trees. Those outside the scene are walked too, since they may hold joints.
static void enqueue_roots(Gltf *gltf, Queue *queue) {
    Document *document = gltf->document;
    const json_t *scene = gltf->shown.json;
    for (GltfNode *node = gltf->nodes; node < gltf->nodes + gltf_count(gltf, GLTF_NODES); node++) {
        node->placed = !scene;
        if (!node->parent) queue->at[queue->count++] = node;
    }

    const json_t *roots = document_array(document, scene, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        GltfItem root = gltf_follow_element(gltf, roots, i, GLTF_NODES);
        if (!root.json) return;
        GltfNode *node = &gltf->nodes[root.index];
        if (node->parent)
            document_fail(document, roots, nullptr, "node %zu is not a root: it is a child of node %td", root.index,
                          node->parent - gltf->nodes);
        node->placed = true;
    }
}

bool gltf_place_nodes(Gltf *gltf) {
    Document *document = gltf->document;
    size_t count = gltf_count(gltf, GLTF_NODES);
    for (size_t i = 0; i < count; i++) {
        gltf->nodes[i].json = gltf_at(gltf, GLTF_NODES, i);
        if (!link_children(gltf, &gltf->nodes[i])) return false;
    }
    if (!check_cycles(gltf)) return false;

    Queue queue = {};
    if (!list_reserve(&queue, count, &document->cause)) return document_blame(document, document->root, "nodes");
    enqueue_roots(gltf, &queue);
    for (size_t next = 0; next < queue.count && !document->failed; next++) {
        place(gltf, queue.at[next]);
        const json_t *children = document_member(queue.at[next]->json, "children");
        for (size_t i = 0; i < json_array_size(children); i++)
            queue.at[queue.count++] = &gltf->nodes[gltf_follow_element(gltf, children, i, GLTF_NODES).index];
    }
    free(queue.at);
    return !document->failed;
}
