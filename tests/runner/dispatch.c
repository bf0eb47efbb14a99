// Runs one group of a compute shader, one draw or four rays on the first Vulkan device. Each buffer
// is read from a file and written back to it.
//
//     dispatch SHADER [KIND SET BINDING FILE]...
//     dispatch vertex=SHADER,fragment=SHADER,triangles=1 [KIND SET BINDING FILE]...
//     dispatch groups=1,mesh=SHADER,fragment=SHADER [KIND SET BINDING FILE]...
//     dispatch raygeneration=SHADER,miss=SHADER,... [KIND SET BINDING FILE]...
//
// KIND is one of those in images.h. gpu.h has the sets that stand for push constants, vertices and
// targets, and draw.h the settings of a draw. The status is 77 if the device lacks a stage.
#include "draw.h"
#include "rays.h"

static void dispatch(const Gpu *gpu, const char *shader)
{
    for (uint32_t i = 0; i < gpu->buffer_count; i++)
        require_feature(!gpu->buffers[i].scene || gpu->queries_rays, "ray queries");
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .layout = gpu->layout,
        .stage = load_stage(gpu, shader, VK_SHADER_STAGE_COMPUTE_BIT)};
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    VkCommandBuffer commands = begin_commands(gpu, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdDispatch(commands, 1, 1, 1);
    finish_commands(gpu, commands);
}

int main(int argument_count, char **arguments)
{
    REQUIRE(argument_count % 4 == 2 && argument_count / 4 <= MAX_BUFFERS);
    Gpu gpu = {0};
    open_device(&gpu);
    for (char **at = arguments + 2; *at; at += 4) {
        Buffer *buffer = &gpu.buffers[gpu.buffer_count++];
        for (buffer->kind = descriptor_kinds; strcmp(at[0], buffer->kind->name) != 0;)
            REQUIRE(++buffer->kind < descriptor_kinds + DESCRIPTOR_KIND_COUNT);
        buffer->set = (uint32_t)strtoul(at[1], NULL, 10);
        buffer->binding = (uint32_t)strtoul(at[2], NULL, 10);
        buffer->path = at[3];
        REQUIRE(buffer->set < SET_COUNT);
        load_buffer(&gpu, buffer);
        if (buffer->kind->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
            buffer->scene = build_scene(&gpu, buffer);
    }
    bind_buffers(&gpu);
    if (strncmp(arguments[1], "raygeneration=", strlen("raygeneration=")) == 0)
        trace(&gpu, arguments[1]);
    else if (strchr(arguments[1], ','))
        draw(&gpu, arguments[1]);
    else
        dispatch(&gpu, arguments[1]);
    for (const Buffer *buffer = gpu.buffers; buffer < gpu.buffers + gpu.buffer_count; buffer++) {
        FILE *file = fopen(buffer->path, "wb");
        REQUIRE(file && fwrite(buffer->memory, 1, buffer->info.range, file) == buffer->info.range &&
                !fclose(file));
    }
    return 0;
}
