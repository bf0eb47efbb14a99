// Unit tests of what the command cannot reach case by case. test_libshc.py runs them.
#include "driver/driver.h"

#include <setjmp.h>
#include <stdint.h>

#include <cmocka.h>

static int open_arena(void **state)
{
    static Escape escape;
    static Arena arena;
    arena = (Arena){.escape = &escape};
    *state = &arena;
    return 0;
}

static int free_arena(void **state)
{
    arena_free(*state);
    return 0;
}

static void test_paths_are_normalized(void **arena)
{
    assert_string_equal(path_normalize(*arena, "./a//b/../c/"), "a/c");
    assert_string_equal(path_normalize(*arena, "a/../../b"), "../b");
    assert_string_equal(path_normalize(*arena, "/a/./b"), "/a/b");
}

static void test_the_way_between_paths(void **arena)
{
    assert_string_equal(path_relative(*arena, "a/b", "a/b/c.h"), "c.h");
    assert_string_equal(path_relative(*arena, "a/b", "a/bc/d.h"), "../bc/d.h");
    assert_string_equal(path_relative(*arena, "/", "/a.h"), "a.h");
    assert_string_equal(path_relative(*arena, "../a", "../b.h"), "../b.h");
    assert_null(path_relative(*arena, "/a", "b.h"));
    assert_null(path_relative(*arena, "../a", "b.h"));
}

static const char *json_of(Arena *arena, const char *string)
{
    Text text = {.arena = arena};
    text_add_json(&text, string);
    return text_string(&text);
}

static void test_any_bytes_make_a_json_string(void **arena)
{
    assert_string_equal(json_of(*arena, "\"\\\n"), "\"\\\"\\\\\\u000a\"");
    assert_string_equal(json_of(*arena, "caf\xC3\xA9"), "\"caf\xC3\xA9\"");
    assert_string_equal(json_of(*arena, "caf\xE9"), "\"caf\\u00e9\"");
}

static void test_a_map_keeps_its_keys_as_it_grows(void **arena)
{
    enum { COUNT = 5000 };
    Map map = {0};
    for (uint32_t i = 1; i <= COUNT; i++)
        map_put(*arena, &map, map_pair(i, 0), i);
    for (uint32_t i = 1; i <= COUNT; i++) {
        assert_int_equal(map_get(&map, map_pair(i, 0)), i);
        assert_int_equal(map_get(&map, map_pair(0, i)), 0);
    }
}

static void test_a_name_set_wraps_around(void **arena)
{
    uint32_t hashes[] = {UINT32_MAX, UINT32_MAX - 2, UINT32_MAX - 4, UINT32_MAX};
    Bytes set = driver_name_set(*arena, (WordVec){hashes, COUNT_OF(hashes)});
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        assert_true(driver_has_name(set, hashes[i]));
    assert_false(driver_has_name(set, UINT32_MAX - 6));
    assert_false(driver_has_name((Bytes){0}, 1));
}

static void test_numbers_of_every_length_come_back(void **arena)
{
    Text stream = {.arena = *arena};
    for (unsigned shift = 0; shift < 64; shift++)
        image_put_number(&stream, UINT64_MAX >> shift);
    ImageCursor cursor = image_cursor(text_bytes(&stream));
    for (unsigned shift = 0; shift < 64; shift++)
        assert_int_equal(image_get_number(&cursor), UINT64_MAX >> shift);
    assert_false(cursor.has_failed);
    image_get_number(&cursor);
    assert_true(cursor.has_failed);
}

static void test_a_store_gives_the_last_value_of_the_whole_key(void **arena)
{
    Store *store = store_open((StoreOptions){0});
    Bytes value;
    store_put(store, (Hash128){1, 2}, (Bytes){"old", 4});
    store_put(store, (Hash128){1, 2}, (Bytes){"new", 4});
    assert_true(store_get(store, (Hash128){1, 2}, false, *arena, &value));
    assert_string_equal(value.data, "new");
    assert_false(store_get(store, (Hash128){1, 3}, false, *arena, &value));
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_paths_are_normalized),
        cmocka_unit_test(test_the_way_between_paths),
        cmocka_unit_test(test_any_bytes_make_a_json_string),
        cmocka_unit_test(test_a_map_keeps_its_keys_as_it_grows),
        cmocka_unit_test(test_a_name_set_wraps_around),
        cmocka_unit_test(test_numbers_of_every_length_come_back),
        cmocka_unit_test(test_a_store_gives_the_last_value_of_the_whole_key)};
    return cmocka_run_group_tests(tests, open_arena, free_arena);
}
