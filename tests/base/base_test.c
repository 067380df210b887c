#include <string.h>

#include "base/cursor.h"
#include "support/test.h"

TEST(messages_hold_no_control_characters) {
    firn_error error;
    error_set(&error, "%s", "a\033[2J\n\302\233 \377 \342\235\244");
    error_prefix(&error, "file %d", 1);
    assert_string_equal(error.message, "file 1: a?[2J??? ? \342\235\244");
}

TEST(impossible_allocations_are_refused) {
    firn_error error;
    assert_null(memory_allocate(SIZE_MAX / 2, 4, &error));
    assert_null(memory_allocate((size_t)1 << 46, 1, &error));
    assert_contains(error.message, "too large for memory");
}

TEST(a_cursor_stops_at_the_end) {
    Cursor cursor = cursor_over((Bytes){(const uint8_t[]){1, 2, 3, 4, 5}, 5});
    assert_int_equal(cursor_little(&cursor, 2), 0x0201);
    assert_int_equal(cursor_big(&cursor, 2), 0x0304);
    assert_false(cursor.overrun);
    assert_int_equal(cursor_big(&cursor, 2), 0);
    assert_true(cursor.overrun);
}

static void write_text(const char *path, const char *text, bool keep) {
    firn_error error;
    Output output;
    assert_ok(output_open(&output, path, &error), error);
    fputs(text, output.stream);
    assert_int_equal(output_close(&output, keep, &error), keep);
}

TEST(an_abandoned_output_leaves_the_older_file_and_nothing_else) {
    const char *path = scratch_path("out/picture");
    write_text(path, "first", true);
    write_text(path, "second", false);

    firn_error error;
    Bytes bytes;
    Listing listing;
    assert_ok(file_read(path, &bytes, &error), error);
    assert_string_equal((const char *)bytes.data, "first");
    assert_ok(folder_list(scratch_path("out"), &listing, &error), error);
    assert_int_equal(listing.count, 1);
    bytes_free(&bytes);
    listing_free(&listing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_hold_no_control_characters),
        cmocka_unit_test(impossible_allocations_are_refused),
        cmocka_unit_test(a_cursor_stops_at_the_end),
        cmocka_unit_test(an_abandoned_output_leaves_the_older_file_and_nothing_else),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
