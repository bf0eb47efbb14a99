// shc, a compiler for the Slang shading language.
//
// The library never exits, aborts or prints. Any number of threads may call it at once, with one
// session or several. A call needs 64 KiB of the thread's stack. Where less than 7 MiB is free, it
// continues on a stack of its own, and callbacks run there too. Calls copy what they keep of their
// arguments, unless it is said otherwise. Those that return a result return null only if there is
// no memory for one, and the functions that take a result or a session accept that null.
#ifndef SHC_H
#define SHC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SHC_API __attribute__((visibility("default")))
#else
#define SHC_API
#endif

// --- Results. Each belongs to the caller, and may outlive its session.

typedef struct ShcResult ShcResult;

SHC_API bool shc_result_succeeded(const ShcResult *result);
// Errors, warnings and reports, as lines of text. Never null.
SHC_API const char *shc_result_diagnostics(const ShcResult *result);
// The code of a link, aligned to 8 bytes; or what a command has no file for. The text of a link
// is followed by a zero byte, and `size` may be null.
SHC_API const void *shc_result_output(const ShcResult *result, size_t *size);
// JSON as from `-reflection-json`, or an empty string if it was not asked for.
SHC_API const char *shc_result_reflection(const ShcResult *result);

// A number, a vector, a matrix or an array in a buffer. Structs are taken apart.
typedef struct ShcMember {
    const char *name; // with dots, as in `light.color`
    uint32_t offset, size;
    bool is_used;
} ShcMember;

// `binding`, `descriptor_type`, `descriptor_count` and `stage_flags` are the members of a
// VkDescriptorSetLayoutBinding, with Vulkan's numbers.
typedef struct ShcBinding {
    const char *name;
    uint32_t set, binding;
    uint32_t descriptor_type;
    uint32_t descriptor_count; // 0 for an array without a size
    uint32_t stage_flags;      // the entry point's stage if its code uses the binding, else 0
    uint32_t size;             // in bytes: of a block, or of an element of a structured buffer
    const ShcMember *members;
    size_t member_count;
} ShcBinding;

typedef struct ShcEntryPoint {
    const char *name;           // in the code
    uint32_t stage;             // a VkShaderStageFlagBits
    uint32_t group_size[3];     // 0 where a specialization constant gives it
    const ShcBinding *bindings; // all that are declared, ordered by set and binding
    size_t binding_count;
    // Only the name, flags, size and members count. Null if there is no such block.
    const ShcBinding *push_constants, *shader_record;
} ShcEntryPoint;

// The entry points of a link for Vulkan, if its request had `wants_bindings`.
SHC_API const ShcEntryPoint *shc_result_entry_points(const ShcResult *result, size_t *count);

// One of the counts of `-stats-json`, by its key; 0 for any other key.
SHC_API size_t shc_result_count(const ShcResult *result, const char *key);
SHC_API void shc_result_free(ShcResult *result);

// --- Sessions. One keeps the files that it has read and the modules that it has compiled.

typedef struct ShcSession ShcSession;

// Replaces the file system for sources, module files and packs that a link names.
typedef struct ShcFiles {
    void *context;
    // Returns false if there is no such file. The data need only last until the next call. Calls
    // come one at a time, from any linking thread, and must not use the session.
    bool (*read)(void *context, const char *path, const void **data, size_t *size);
} ShcFiles;

typedef struct ShcSessionOptions {
    ShcFiles files;              // all zeros for the disk
    bool uses_store;             // keep modules and links on disk, between sessions
    const char *store_directory; // null for where the command keeps its store
} ShcSessionOptions;

// `options` may be null. Returns null if there is no memory.
SHC_API ShcSession *shc_session_create(const ShcSessionOptions *options);
// No other call may be using the session.
SHC_API void shc_session_free(ShcSession *session);

// Makes a pack an input of every later link. It must not change while the session lasts.
SHC_API ShcResult *shc_session_add_pack_file(ShcSession *session, const char *path);
// The same for bytes, which are not copied.
SHC_API ShcResult *shc_session_add_pack(ShcSession *session, const void *data, size_t size);

// Waits for the links in progress. Later ones read their files again, and compile what has changed.
SHC_API void shc_session_reload(ShcSession *session);

typedef struct ShcSetting {
    const char *name, *value;
} ShcSetting;

// Each list ends with a null name or a null string, and may itself be null.
typedef struct ShcLinkRequest {
    const char *file;  // source, a module file or a pack; null to use only the session's packs
    const char *entry; // null for all that are marked `[shader]`
    const ShcSetting *constants, *types, *defines;
    const char *const *flags; // as on the command line; the default target is SPIR-V
    bool wants_reflection;
    bool wants_bindings;
} ShcLinkRequest;

SHC_API ShcResult *shc_link(ShcSession *session, const ShcLinkRequest *request);

// --- The command

// How a long command talks to its caller. Calls come one at a time. Any member may be null.
typedef struct ShcObserver {
    void *context;
    // Takes diagnostics as they arise, which the result then leaves out.
    void (*report)(void *context, const char *text);
    void (*progress)(void *context, size_t done, size_t total);
    void (*summary)(void *context, const char *line);
    // Asked while `build --watch` waits.
    bool (*should_stop)(void *context);
    bool wants_color; // unless an option says otherwise
} ShcObserver;

// Does what the `shc` command does with these arguments, which exclude the program's name, and
// writes the files that they ask for. Like the command, it uses the store unless told not to.
// `observer` may be null.
SHC_API ShcResult *shc_run(int argument_count, const char *const *arguments,
                           const ShcObserver *observer);

#ifdef __cplusplus
}
#endif

#endif
