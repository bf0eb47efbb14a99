// Builds a scene, and traces it with a ray-tracing pipeline.
//
// The scene has two instances. The first, with custom index 7 and hit group 0, is the triangles of
// a buffer, moved by 1 along z. The second, with 9 and 1, is a box from 0 to 1, moved by 10 along
// x.
#pragma once

#include "gpu.h"

// In the order of the shader binding table. A record's data is this number, as a float.
enum {
    GROUP_RAY_GENERATION,
    GROUP_MISS,
    GROUP_CALLABLE,
    GROUP_TRIANGLES,
    GROUP_BOXES,
    GROUP_COUNT
};
enum { RECORD_SIZE = 64, HANDLE_SIZE = 32, RAY_COUNT = 4 };

static VkDeviceAddress address_of(const Gpu *gpu, const Buffer *buffer)
{
    return vkGetBufferDeviceAddress(
        gpu->device, &(VkBufferDeviceAddressInfo){VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                                  NULL, buffer->info.buffer});
}

static Buffer make_ray_buffer(const Gpu *gpu, const void *contents, size_t size)
{
    Buffer buffer = {0};
    allocate_buffer(gpu, &buffer, size,
                    VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                        VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
                        VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR);
    if (contents)
        memcpy(buffer.memory, contents, size);
    return buffer;
}

static VkDeviceAddress upload(const Gpu *gpu, const void *contents, size_t size)
{
    Buffer buffer = make_ray_buffer(gpu, contents, size);
    return address_of(gpu, &buffer);
}

static VkAccelerationStructureKHR build_structure(const Gpu *gpu, VkGeometryTypeKHR type,
                                                  VkAccelerationStructureGeometryDataKHR data,
                                                  uint32_t count)
{
    VkAccelerationStructureGeometryKHR geometry = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR, NULL, type, data,
        VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR};
    VkAccelerationStructureBuildGeometryInfoKHR build = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type == VK_GEOMETRY_TYPE_INSTANCES_KHR
                    ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                    : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1, .pGeometries = &geometry};
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    EXTENDED(gpu, vkGetAccelerationStructureBuildSizesKHR, gpu->device,
             VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &build, &count, &sizes);
    VkAccelerationStructureCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = make_ray_buffer(gpu, NULL, sizes.accelerationStructureSize).info.buffer,
        .size = sizes.accelerationStructureSize, .type = build.type};
    CHECK(EXTENDED(gpu, vkCreateAccelerationStructureKHR, gpu->device, &info, NULL,
                   &build.dstAccelerationStructure));
    build.scratchData.deviceAddress = upload(gpu, NULL, sizes.buildScratchSize);
    const VkAccelerationStructureBuildRangeInfoKHR *range =
        &(VkAccelerationStructureBuildRangeInfoKHR){count};
    VkCommandBuffer commands = open_commands(gpu);
    EXTENDED(gpu, vkCmdBuildAccelerationStructuresKHR, commands, 1, &build, &range);
    submit_commands(gpu, commands);
    return build.dstAccelerationStructure;
}

static uint64_t reference_to(const Gpu *gpu, VkAccelerationStructureKHR structure)
{
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, structure};
    return EXTENDED(gpu, vkGetAccelerationStructureDeviceAddressKHR, gpu->device, &info);
}

static VkAccelerationStructureKHR build_scene(const Gpu *gpu, const Buffer *vertices)
{
    enum { VERTEX_SIZE = 3 * sizeof(float) };
    require_feature(gpu->traces_rays, "ray tracing");
    uint32_t vertex_count = (uint32_t)vertices->info.range / VERTEX_SIZE;
    VkAccelerationStructureGeometryDataKHR data = {
        .triangles = {VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
                      NULL,
                      VK_FORMAT_R32G32B32_SFLOAT,
                      {upload(gpu, vertices->memory, vertices->info.range)},
                      VERTEX_SIZE,
                      vertex_count - 1,
                      VK_INDEX_TYPE_NONE_KHR}};
    VkAccelerationStructureKHR triangles =
        build_structure(gpu, VK_GEOMETRY_TYPE_TRIANGLES_KHR, data, vertex_count / 3);
    const VkAabbPositionsKHR box = {0, 0, 0, 1, 1, 1};
    data.aabbs = (VkAccelerationStructureGeometryAabbsDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_AABBS_DATA_KHR,
        NULL,
        {upload(gpu, &box, sizeof box)},
        sizeof box};
    VkAccelerationStructureKHR boxes = build_structure(gpu, VK_GEOMETRY_TYPE_AABBS_KHR, data, 1);
    const VkAccelerationStructureInstanceKHR instances[] = {
        {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 1}}}, 7, 0xFF, 0, 0, reference_to(gpu, triangles)},
        {{{{1, 0, 0, 10}, {0, 1, 0, 0}, {0, 0, 1, 0}}}, 9, 0xFF, 1, 0, reference_to(gpu, boxes)}};
    data.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        NULL,
        VK_FALSE,
        {upload(gpu, instances, sizeof instances)}};
    return build_structure(gpu, VK_GEOMETRY_TYPE_INSTANCES_KHR, data, 2);
}

// `settings` has a shader for each of the six stages, in this order.
static VkPipeline create_ray_pipeline(const Gpu *gpu, char *settings)
{
    enum { CLOSEST_HIT = 3, ANY_HIT, INTERSECTION, STAGE_COUNT };
    static const VkShaderStageFlagBits bits[STAGE_COUNT] = {
        VK_SHADER_STAGE_RAYGEN_BIT_KHR,   VK_SHADER_STAGE_MISS_BIT_KHR,
        VK_SHADER_STAGE_CALLABLE_BIT_KHR, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR,
        VK_SHADER_STAGE_ANY_HIT_BIT_KHR,  VK_SHADER_STAGE_INTERSECTION_BIT_KHR};
    VkPipelineShaderStageCreateInfo stages[STAGE_COUNT];
    for (uint32_t i = 0; i < STAGE_COUNT; i++) {
        char *path = strsep(&settings, ",");
        REQUIRE(path && strchr(path, '='));
        stages[i] = load_stage(gpu, strchr(path, '=') + 1, bits[i]);
    }
    VkRayTracingShaderGroupCreateInfoKHR groups[GROUP_COUNT];
    for (uint32_t i = 0; i < GROUP_COUNT; i++) {
        bool is_hit = i >= GROUP_TRIANGLES;
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            NULL,
            (VkRayTracingShaderGroupTypeKHR)(is_hit ? i - GROUP_CALLABLE : 0),
            is_hit ? VK_SHADER_UNUSED_KHR : i,
            is_hit ? CLOSEST_HIT : VK_SHADER_UNUSED_KHR,
            i == GROUP_TRIANGLES ? ANY_HIT : VK_SHADER_UNUSED_KHR,
            i == GROUP_BOXES ? INTERSECTION : VK_SHADER_UNUSED_KHR};
    }
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        NULL,
        0,
        STAGE_COUNT,
        stages,
        GROUP_COUNT,
        groups,
        2,
        .layout = gpu->layout};
    VkPipeline pipeline;
    CHECK(EXTENDED(gpu, vkCreateRayTracingPipelinesKHR, gpu->device, VK_NULL_HANDLE, VK_NULL_HANDLE,
                   1, &info, NULL, &pipeline));
    return pipeline;
}

static void trace(const Gpu *gpu, char *settings)
{
    require_feature(gpu->traces_rays, "ray tracing");
    VkPipeline pipeline = create_ray_pipeline(gpu, settings);
    float records[GROUP_COUNT][RECORD_SIZE / sizeof(float)] = {0};
    for (uint32_t i = 0; i < GROUP_COUNT; i++) {
        CHECK(EXTENDED(gpu, vkGetRayTracingShaderGroupHandlesKHR, gpu->device, pipeline, i, 1,
                       HANDLE_SIZE, records[i]));
        records[i][HANDLE_SIZE / sizeof(float)] = (float)i;
    }
    VkDeviceAddress table = upload(gpu, records, sizeof records);
    VkStridedDeviceAddressRegionKHR regions[GROUP_BOXES];
    for (VkDeviceSize i = 0; i < GROUP_BOXES; i++)
        regions[i] =
            (VkStridedDeviceAddressRegionKHR){table + i * RECORD_SIZE, RECORD_SIZE,
                                              (VkDeviceSize)RECORD_SIZE << (i == GROUP_TRIANGLES)};
    VkCommandBuffer commands =
        begin_commands(gpu, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline);
    EXTENDED(gpu, vkCmdTraceRaysKHR, commands, &regions[GROUP_RAY_GENERATION], &regions[GROUP_MISS],
             &regions[GROUP_TRIANGLES], &regions[GROUP_CALLABLE], RAY_COUNT, 1, 1);
    finish_commands(gpu, commands);
}
