// Draws with a graphics pipeline, into square targets of four floats a pixel.
#pragma once

#include "gpu.h"

enum { TARGET_SIDE = 8, TARGET_SIZE = TARGET_SIDE * TARGET_SIDE * 16, MAX_TARGETS = 8 };
// A vertex has 16 bytes for each location.
enum { MAX_ATTRIBUTES = 16, MAX_STAGES = 8 };

typedef struct Drawing {
    VkPipelineShaderStageCreateInfo stages[MAX_STAGES];
    uint32_t stage_count;
    VkVertexInputAttributeDescription attributes[MAX_ATTRIBUTES];
    uint32_t attribute_count;
    VkPrimitiveTopology topology;
    uint32_t patch_size, vertex_count, group_count, target_count;
} Drawing;

// One letter for each location: `f`, `i` or `u`.
static void set_attributes(Drawing *drawing, const char *letters)
{
    for (uint32_t i = 0; letters[i]; i++) {
        REQUIRE(i < MAX_ATTRIBUTES);
        VkFormat integer =
            letters[i] == 'i' ? VK_FORMAT_R32G32B32A32_SINT : VK_FORMAT_R32G32B32A32_UINT;
        drawing->attributes[drawing->attribute_count++] = (VkVertexInputAttributeDescription){
            i, 0, letters[i] == 'f' ? VK_FORMAT_R32G32B32A32_SFLOAT : integer, i * 16};
    }
}

static void apply_setting(const Gpu *gpu, Drawing *drawing, const char *name, const char *value)
{
    static const char *const stages[MAX_STAGES] = {"vertex",   "hull", "domain",        "geometry",
                                                   "fragment", "",     "amplification", "mesh"};
    uint32_t number = (uint32_t)strtoul(value, NULL, 10);
    if (strcmp(name, "attributes") == 0) {
        set_attributes(drawing, value);
    } else if (strcmp(name, "groups") == 0) {
        require_feature(gpu->draws_meshes, "mesh shaders");
        drawing->group_count = number;
    } else if (strcmp(name, "patch") == 0) {
        drawing->patch_size = number;
        drawing->topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    } else if (strcmp(name, "points") == 0 || strcmp(name, "triangles") == 0) {
        drawing->vertex_count = name[0] == 'p' ? number : 3 * number;
        if (name[0] == 'p' && !drawing->patch_size)
            drawing->topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    } else {
        uint32_t stage = 0;
        while (strcmp(stages[stage], name) != 0)
            REQUIRE(++stage < MAX_STAGES && drawing->stage_count < MAX_STAGES);
        drawing->stages[drawing->stage_count++] = load_stage(gpu, value, 1u << stage);
    }
}

static VkPipeline create_drawing_pipeline(const Gpu *gpu, const Drawing *drawing)
{
    VkFormat formats[MAX_TARGETS];
    VkPipelineColorBlendAttachmentState blends[MAX_TARGETS];
    for (uint32_t i = 0; i < MAX_TARGETS; i++) {
        formats[i] = VK_FORMAT_R32G32B32A32_SFLOAT;
        blends[i] = (VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF};
    }
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0,
                                         drawing->target_count, formats},
        0,
        drawing->stage_count,
        drawing->stages,
        &(VkPipelineVertexInputStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, NULL, 0,
            drawing->attribute_count > 0,
            &(VkVertexInputBindingDescription){0, MAX_ATTRIBUTES * 16}, drawing->attribute_count,
            drawing->attributes},
        &(VkPipelineInputAssemblyStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, NULL, 0,
            drawing->topology},
        &(VkPipelineTessellationStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, NULL, 0,
            drawing->patch_size},
        &(VkPipelineViewportStateCreateInfo){VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                             NULL, 0, 1,
                                             &(VkViewport){0, 0, TARGET_SIDE, TARGET_SIDE, 0, 1}, 1,
                                             &(VkRect2D){{0, 0}, {TARGET_SIDE, TARGET_SIDE}}},
        &(VkPipelineRasterizationStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1},
        &(VkPipelineMultisampleStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        NULL,
        &(VkPipelineColorBlendStateCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
            .attachmentCount = drawing->target_count, .pAttachments = blends},
        .layout = gpu->layout};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    return pipeline;
}

static Image create_target(const Gpu *gpu, uint32_t index)
{
    VkExtent3D extent = {TARGET_SIDE, TARGET_SIDE, 1};
    Image target = {.copy = {(VkDeviceSize)index * TARGET_SIZE,
                             .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             .imageExtent = extent}};
    REQUIRE(allocate_image(gpu->device, VK_FORMAT_R32G32B32A32_SFLOAT,
                           VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, &target));
    return target;
}

// `settings` is a list of NAME=VALUE with commas, which this takes apart.
static void draw(const Gpu *gpu, char *settings)
{
    const Buffer *pixels = find_buffer(gpu, SET_TARGETS);
    const Buffer *vertices = find_buffer(gpu, SET_VERTICES);
    Drawing drawing = {.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                       .target_count = pixels ? (uint32_t)pixels->info.range / TARGET_SIZE : 0};
    REQUIRE(drawing.target_count <= MAX_TARGETS);
    for (char *value; (value = strsep(&settings, ","));) {
        const char *name = strsep(&value, "=");
        REQUIRE(value != NULL);
        apply_setting(gpu, &drawing, name, value);
    }
    VkCommandBuffer commands = begin_commands(gpu, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                              create_drawing_pipeline(gpu, &drawing));
    Image targets[MAX_TARGETS];
    VkRenderingAttachmentInfo attachments[MAX_TARGETS];
    for (uint32_t i = 0; pixels && i < drawing.target_count; i++) {
        targets[i] = create_target(gpu, i);
        upload_image(commands, &targets[i], pixels->info.buffer);
        attachments[i] =
            (VkRenderingAttachmentInfo){VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, NULL,
                                        targets[i].info.imageView, VK_IMAGE_LAYOUT_GENERAL};
    }
    if (vertices)
        vkCmdBindVertexBuffers(commands, 0, 1, &vertices->info.buffer, &(VkDeviceSize){0});
    vkCmdBeginRendering(commands, &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     NULL,
                                                     0,
                                                     {{0, 0}, {TARGET_SIDE, TARGET_SIDE}},
                                                     1,
                                                     0,
                                                     drawing.target_count,
                                                     attachments});
    if (drawing.group_count)
        EXTENDED(gpu, vkCmdDrawMeshTasksEXT, commands, drawing.group_count, 1, 1);
    else
        vkCmdDraw(commands, drawing.vertex_count, 1, 0, 0);
    vkCmdEndRendering(commands);
    for (uint32_t i = 0; pixels && i < drawing.target_count; i++)
        download_image(commands, &targets[i], pixels->info.buffer);
    finish_commands(gpu, commands);
}
