// Times compute shaders on the first Vulkan device, in turns.
//
//     time_vulkan GROUPS ROUNDS LAUNCHES INPUT SHADER...
//
// Binding 0 is the output and binding 1 the input, both of INPUT's size. Prints the device's name,
// then for each shader the milliseconds of a launch in its fastest round, and leaves its output in
// SHADER.out.
#include "../../tests/runner/gpu.h"

enum { MAX_SHADERS = 4, FIRST_SHADER_ARGUMENT = 5, OUTPUT = 0, INPUT = 1 };

typedef struct Timer {
    Gpu gpu;
    Buffer staging;
    VkQueryPool queries;
    uint32_t group_count, launch_count;
} Timer;

static void add_device_buffer(Gpu *gpu, size_t size)
{
    Buffer *buffer = &gpu->buffers[gpu->buffer_count];
    *buffer = (Buffer){.kind = descriptor_kinds, .binding = gpu->buffer_count++};
    while (buffer->kind->type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER)
        buffer->kind++;
    buffer->is_on_device = true;
    allocate_buffer(gpu, buffer, size, 0);
}

static void wait_for_writes(VkCommandBuffer commands)
{
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static void copy_buffer(const Gpu *gpu, const Buffer *from, const Buffer *to)
{
    VkCommandBuffer commands = open_commands(gpu);
    wait_for_writes(commands);
    vkCmdCopyBuffer(commands, from->info.buffer, to->info.buffer, 1,
                    &(VkBufferCopy){.size = from->info.range});
    submit_commands(gpu, commands);
}

// In the device's ticks.
static uint64_t time_round(const Timer *timer, VkPipeline pipeline)
{
    const Gpu *gpu = &timer->gpu;
    VkCommandBuffer commands = begin_commands(gpu, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdResetQueryPool(commands, timer->queries, 0, 2);
    vkCmdFillBuffer(commands, gpu->buffers[OUTPUT].info.buffer, 0, VK_WHOLE_SIZE, 0);
    wait_for_writes(commands);
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, 0);
    for (uint32_t i = 0; i < timer->launch_count; i++) {
        vkCmdDispatch(commands, timer->group_count, 1, 1);
        wait_for_writes(commands);
    }
    vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, timer->queries, 1);
    submit_commands(gpu, commands);
    uint64_t ticks[2];
    CHECK(vkGetQueryPoolResults(gpu->device, timer->queries, 0, 2, sizeof ticks, ticks,
                                sizeof *ticks, VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    return ticks[1] - ticks[0];
}

static void save_output(const Timer *timer, const char *shader)
{
    char path[FILENAME_MAX];
    copy_buffer(&timer->gpu, &timer->gpu.buffers[OUTPUT], &timer->staging);
    REQUIRE(snprintf(path, sizeof path, "%s.out", shader) < (int)sizeof path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(timer->staging.memory, timer->staging.info.range, 1, file) &&
            !fclose(file));
}

static void open_timer(Timer *timer, const char *input)
{
    Gpu *gpu = &timer->gpu;
    open_device(gpu);
    timer->staging = (Buffer){.kind = descriptor_kinds, .path = input};
    load_buffer(gpu, &timer->staging);
    add_device_buffer(gpu, timer->staging.info.range);
    add_device_buffer(gpu, timer->staging.info.range);
    copy_buffer(gpu, &timer->staging, &gpu->buffers[INPUT]);
    bind_buffers(gpu);
    VkQueryPoolCreateInfo queries = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = 2};
    CHECK(vkCreateQueryPool(gpu->device, &queries, NULL, &timer->queries));
}

int main(int argument_count, char **arguments)
{
    int count = argument_count - FIRST_SHADER_ARGUMENT;
    REQUIRE(count > 0 && count <= MAX_SHADERS);
    char **shaders = arguments + FIRST_SHADER_ARGUMENT;
    Timer timer = {.group_count = (uint32_t)strtoul(arguments[1], NULL, 10),
                   .launch_count = (uint32_t)strtoul(arguments[3], NULL, 10)};
    open_timer(&timer, arguments[4]);
    VkPipeline pipelines[MAX_SHADERS];
    uint64_t fastest[MAX_SHADERS];
    for (int i = 0; i < count; i++) {
        VkComputePipelineCreateInfo info = {
            VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = timer.gpu.layout,
            .stage = load_stage(&timer.gpu, shaders[i], VK_SHADER_STAGE_COMPUTE_BIT)};
        CHECK(vkCreateComputePipelines(timer.gpu.device, VK_NULL_HANDLE, 1, &info, NULL,
                                       &pipelines[i]));
        fastest[i] = time_round(&timer, pipelines[i]);
        save_output(&timer, shaders[i]);
    }
    for (unsigned long round = strtoul(arguments[2], NULL, 10); round > 1; round--) {
        for (int i = 0; i < count; i++) {
            uint64_t ticks = time_round(&timer, pipelines[i]);
            fastest[i] = ticks < fastest[i] ? ticks : fastest[i];
        }
    }
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(timer.gpu.physical, &device);
    puts(device.deviceName);
    for (int i = 0; i < count; i++)
        printf("%f\n",
               (double)fastest[i] * device.limits.timestampPeriod / 1e6 / timer.launch_count);
    return 0;
}
