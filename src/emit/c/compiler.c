// Builds a shared library with the system's C compiler, in a folder of its own.
#include "base/os.h"
#include "base/process.h"
#include "emit/c/tools.h"

static const char *compiler_name(void)
{
    return os_environment("SHC_CC") ? os_environment("SHC_CC") : "cc";
}

static void add_arguments(Arena *arena, Strings *command, const char *const *arguments,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, command, arguments[i]);
}

static Strings command_for(const CTool *tool, const char *source, const char *library, bool is_cpp)
{
    static const char levels[][4] = {"-O0", "-O1", "-O2", "-O3"};

    const char *const common[] = {compiler_name(),
                                  "-shared",
                                  "-fPIC",
                                  "-pipe",
                                  "-w",
                                  "-fno-math-errno",
                                  "-fno-semantic-interposition",
                                  "-fno-strict-aliasing",
                                  tool->is_precise ? "-ffp-contract=off" : "-ffp-contract=fast",
                                  levels[tool->optimization_level],
                                  tool->has_debug_information ? "-g" : "-g0",
                                  source,
                                  "-o",
                                  library,
                                  "-lm",
                                  "-lstdc++"};
    Strings command = {0};
    add_arguments(tool->arena, &command, common, COUNT_OF(common) - !is_cpp);
    add_arguments(tool->arena, &command, tool->arguments.items, tool->arguments.count);
    return command;
}

static bool report(const CTool *tool, const char *fault)
{
    if (fault)
        diagnostics_error(tool->diagnostics, E_CANNOT_OPEN_FILE,
                          "cannot build a shared library with '%s', which $SHC_CC can replace: %s",
                          compiler_name(), fault);
    return !fault;
}

bool c_compiler_add_to_key(const CTool *tool, Hash128 *key)
{
    Strings command = {0};
    add_arguments(tool->arena, &command, (const char *[]){compiler_name(), "--version"}, 2);
    Bytes version;
    if (!report(tool, process_run(tool->arena, command, &version)))
        return false;
    hash_add_string(key, compiler_name());
    hash_add(key, version.data, version.size);
    return true;
}

// Any option but the plainest may name a file, or ask about this machine.
bool c_compiler_may_read_files(const CTool *tool)
{
    static const char search_paths[][16] = {"CPATH", "C_INCLUDE_PATH", "COMPILER_PATH",
                                            "GCC_EXEC_PREFIX"};
    bool may = false;
    for (size_t i = 0; i < COUNT_OF(search_paths); i++)
        may |= os_environment(search_paths[i]) != NULL;
    VEC_FOR_EACH (argument, &tool->arguments)
        may |= !string_starts_with(*argument, "-D") && !string_starts_with(*argument, "-O");
    return may;
}

bool c_compiler_build(const CTool *tool, bool is_cpp, Bytes *code)
{
    Arena *arena = tool->arena;
    const char *folder;
    if (!report(tool, process_make_folder(arena, &folder)))
        return false;
    const char *source = path_join(arena, folder, is_cpp ? "shader.cpp" : "shader.c");
    const char *library = path_join(arena, folder, "shader.so");
    Bytes output = {0};
    const char *fault = os_write_file(arena, source, *code);
    fault = fault ? fault : process_run(arena, command_for(tool, source, library, is_cpp), &output);
    fault = fault ? fault : os_read_file(arena, library, code);
    os_remove_file(source);
    os_remove_file(library);
    process_remove_folder(folder);
    if (fault && output.size)
        fault = string_format(arena, "%s\n%s", fault, output.data);
    return report(tool, fault);
}
