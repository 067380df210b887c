// URIs: base64 data in place (RFC 2397 and 4648), or a percent-encoded path (RFC 3986).
#include <string.h>

#include "formats/gltf/reader.h"

bool gltf_is_data_uri(const char *uri) { return strncmp(uri, "data:", 5) == 0; }

// Each character's value plus one, or zero. Both the standard and the URL-safe alphabet count.
static void fill_base64_table(uint8_t table[static 256]) {
    static const char ALPHABET[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int i = 0; ALPHABET[i]; i++) table[(uint8_t)ALPHABET[i]] = i + 1;
    table['-'] = table['+'];
    table['_'] = table['/'];
}

bool gltf_decode_data_uri(const char *uri, Bytes *bytes, firn_error *error) {
    static const char MARK[] = ";base64,";
    const char *text = strstr(uri, MARK);
    if (!text) return error_set(error, "the data URI is not base64");
    text += strlen(MARK);
    uint8_t *data, table[256] = {};
    if (!ALLOCATE(data, strlen(text) / 4 * 3 + 2, error)) return false;
    fill_base64_table(table);

    size_t size = 0;
    uint32_t bits = 0, bit_count = 0;
    for (const char *at = text; *at && *at != '='; at++) {
        uint32_t value = table[(uint8_t)*at];
        if (value == 0 && strchr(" \r\n", *at)) continue;
        if (value == 0) {
            free(data);
            return error_set(error, "character %td of the data URI is not base64", at - uri);
        }
        bits = bits << 6 | (value - 1);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        data[size++] = (uint8_t)(bits >> bit_count);
    }
    *bytes = (Bytes){data, size};
    return true;
}

// A percent sign that starts no escape stands for itself.
static void percent_decode(const char *uri, char decoded[static PATH_SIZE]) {
    size_t length = 0;
    while (*uri && length < PATH_SIZE - 1) {
        char digits[3] = {};
        if (uri[0] == '%' && uri[1]) memcpy(digits, uri + 1, 2);
        long code = strspn(digits, "0123456789abcdefABCDEF") == 2 ? strtol(digits, nullptr, 16) : 0;
        decoded[length++] = code ? (char)code : *uri;
        uri += code ? 3 : 1;
    }
    decoded[length] = 0;
}

bool gltf_find_file(Gltf *gltf, const char *uri, AssetSearch search, char path[static PATH_SIZE], firn_error *error) {
    char decoded[PATH_SIZE];
    percent_decode(uri, decoded);
    if (assets_find(&gltf->assets, decoded, search, path, error)) return true;
    // Some writers do not encode, and a name may hold what looks like an escape.
    return strcmp(uri, decoded) != 0 && assets_find(&gltf->assets, uri, search, path, &(firn_error){});
}
