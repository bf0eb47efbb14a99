// Checks libshc through its header, for test_libshc.py.
//
//     client reload                 sources from callbacks, edited between links
//     client threads FILE           many threads on one session, while it is reloaded
//     client pack FILE COUNT        links from a pack in memory; prints the growth of the heap
#include <shc.h>

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) require(condition, #condition)

enum { THREAD_COUNT = 6, SETTING_COUNT = 8, MAX_PACK_SIZE = 1 << 20 };

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "client: failed: %s\n", what);
        exit(1);
    }
}

static ShcResult *succeed(ShcResult *result)
{
    require(shc_result_succeeded(result), shc_result_diagnostics(result));
    return result;
}

static bool have_same_code(const ShcResult *first, const ShcResult *second)
{
    size_t sizes[2];
    const void *codes[] = {shc_result_output(first, &sizes[0]),
                           shc_result_output(second, &sizes[1])};
    return sizes[0] && sizes[0] == sizes[1] && memcmp(codes[0], codes[1], sizes[0]) == 0;
}

static bool read_from_memory(void *context, const char *path, const void **data, size_t *size)
{
    static const char main_source[] = "import gain; RWStructuredBuffer<int> result;\n"
                                      "[shader(\"compute\")] [numthreads(1, 1, 1)]\n"
                                      "void main() { result[0] = gain(); }";
    const char *text = strcmp(path, "virtual/main.slang") == 0   ? main_source
                       : strcmp(path, "virtual/gain.slang") == 0 ? *(const char **)context
                                                                 : NULL;
    *data = text;
    *size = text ? strlen(text) : 0;
    return text;
}

static void check_reload(void)
{
    const char *gain = "int gain() { return 1; }";
    ShcSession *session =
        shc_session_create(&(ShcSessionOptions){.files = {&gain, read_from_memory}});
    ShcLinkRequest request = {.file = "./virtual/main.slang", .wants_reflection = true};
    ShcResult *results[4] = {succeed(shc_link(session, &request))};
    REQUIRE(shc_result_count(results[0], "modules_compiled") == 2);
    REQUIRE(strstr(shc_result_reflection(results[0]), "\"result\""));

    gain = "int gain() { return broken; }";
    results[1] = succeed(shc_link(session, &request));
    REQUIRE(have_same_code(results[0], results[1]));
    shc_session_reload(session);
    results[2] = shc_link(session, &request);
    REQUIRE(!shc_result_succeeded(results[2]) &&
            strstr(shc_result_diagnostics(results[2]), "broken"));

    gain = "int gain() { return 2; }";
    shc_session_reload(session);
    results[3] = succeed(shc_link(session, &request));
    shc_session_free(session);
    REQUIRE(shc_result_count(results[3], "modules_compiled") == 1);
    REQUIRE(!have_same_code(results[0], results[3]));
    REQUIRE(shc_result_output(results[3], NULL));
    REQUIRE(strstr(shc_result_diagnostics(shc_link(NULL, &request)), "out of memory"));
    for (int i = 0; i < 4; i++)
        shc_result_free(results[i]);
}

typedef struct Shared {
    ShcSession *session;
    const char *file;
    ShcResult *expected[SETTING_COUNT];
} Shared;

static ShcResult *link_setting(const Shared *shared, unsigned setting)
{
    const char *const flags[] = {"-with", "gold", "-with", "glass", NULL};
    return succeed(
        shc_link(shared->session,
                 &(ShcLinkRequest){
                     .file = shared->file,
                     .entry = "shade",
                     .flags = shared->file ? flags : NULL,
                     .defines = (ShcSetting[]){{"FOG", setting & 1 ? "1" : "0"}, {0}},
                     .types = (ShcSetting[]){{"Material", setting & 2 ? "Gold" : "Glass"}, {0}},
                     .constants = (ShcSetting[]){{"kLights", setting & 4 ? "4" : "1"}, {0}}}));
}

static void *link_many(void *argument)
{
    const Shared *shared = argument;
    for (unsigned turn = 0; turn < 100; turn++) {
        ShcResult *result = link_setting(shared, turn % SETTING_COUNT);
        REQUIRE(have_same_code(result, shared->expected[turn % SETTING_COUNT]));
        shc_result_free(result);
        if (turn % 40 == 20)
            shc_session_reload(shared->session);
    }
    return NULL;
}

static void check_threads(const char *file)
{
    Shared shared = {shc_session_create(NULL), file};
    for (unsigned setting = 0; setting < SETTING_COUNT; setting++)
        shared.expected[setting] = link_setting(&shared, setting);
    shc_session_free(shared.session);
    shared.session = shc_session_create(&(ShcSessionOptions){.uses_store = true});
    pthread_t threads[THREAD_COUNT];
    for (int i = 0; i < THREAD_COUNT; i++)
        REQUIRE(pthread_create(&threads[i], NULL, link_many, &shared) == 0);
    for (int i = 0; i < THREAD_COUNT; i++)
        pthread_join(threads[i], NULL);
    shc_session_free(shared.session);
    for (unsigned setting = 0; setting < SETTING_COUNT; setting++)
        shc_result_free(shared.expected[setting]);
}

static size_t heap_size(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static void check_pack(const char *path, unsigned count)
{
    static char pack[MAX_PACK_SIZE];
    FILE *file = fopen(path, "rb");
    REQUIRE(file);
    size_t size = fread(pack, 1, sizeof pack, file);
    fclose(file);
    Shared shared = {shc_session_create(NULL)};
    ShcResult *refused = shc_session_add_pack(shared.session, pack, size - 1);
    REQUIRE(!shc_result_succeeded(refused) && strstr(shc_result_diagnostics(refused), "damaged"));
    shc_result_free(refused);
    shc_result_free(succeed(shc_session_add_pack(shared.session, pack, size)));
    size_t warm_size = 0;
    for (unsigned turn = 0; turn < count; turn++) {
        shc_result_free(link_setting(&shared, turn));
        warm_size = turn < 4 * SETTING_COUNT ? heap_size() : warm_size;
    }
    printf("%ld\n", (long)(heap_size() - warm_size));
    shc_session_free(shared.session);
}

int main(int count, char **arguments)
{
    if (count == 2)
        check_reload();
    else if (count == 3)
        check_threads(arguments[2]);
    else if (count == 4)
        check_pack(arguments[2], (unsigned)strtoul(arguments[3], NULL, 10));
    return count < 2 || count > 4;
}
