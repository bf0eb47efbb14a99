// Opens the first Vulkan device, and holds the buffers and images of one run.
#pragma once

#include "images.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan.h>

enum { MAX_SETS = 4, MAX_BUFFERS = 32, MAX_FILE_SIZE = 16 << 20 };

// Buffers in these are no descriptors.
enum { SET_PUSH_CONSTANTS = MAX_SETS, SET_VERTICES, SET_TARGETS, SET_COUNT };
enum { PUSH_CONSTANT_SIZE = 128 };

#define REQUIRE(condition) require(condition, #condition)
#define CHECK(call) require((call) == VK_SUCCESS, #call)

// Calls a function of an extension.
#define EXTENDED(gpu, name, ...) \
    ((PFN_##name)vkGetDeviceProcAddr((gpu)->device, #name))(__VA_ARGS__)

typedef struct Buffer {
    const DescriptorKind *kind;
    Image image;
    uint32_t set, binding;
    const char *path;
    VkDescriptorBufferInfo info;
    void *memory;
    VkAccelerationStructureKHR scene;
    bool is_on_device; // it is then not mapped
} Buffer;

typedef struct Gpu {
    VkPhysicalDevice physical;
    VkDevice device;
    bool traces_rays, queries_rays, draws_meshes;
    Buffer buffers[MAX_BUFFERS];
    uint32_t buffer_count;
    VkDescriptorSetLayout set_layouts[MAX_SETS];
    VkDescriptorSet sets[MAX_SETS];
    VkPipelineLayout layout;
} Gpu;

static void require(int holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "dispatch: failed: %s\n", what);
        exit(1);
    }
}

// The status tells a test that it is to be skipped.
static void require_feature(bool has, const char *what)
{
    if (!has) {
        fprintf(stderr, "the device has no %s\n", what);
        exit(77);
    }
}

// The contents stay valid until the next call.
static const uint32_t *read_file(const char *path, size_t *size)
{
    static uint32_t contents[MAX_FILE_SIZE / sizeof(uint32_t)];
    FILE *file = fopen(path, "rb");
    REQUIRE(file != NULL);
    *size = fread(contents, 1, sizeof contents, file);
    fclose(file);
    return contents;
}

static bool has_extension(const Gpu *gpu, const char *name)
{
    static VkExtensionProperties offered[1024];
    uint32_t count = sizeof offered / sizeof *offered;
    CHECK(vkEnumerateDeviceExtensionProperties(gpu->physical, NULL, &count, offered));
    while (count && strcmp(offered[count - 1].extensionName, name) != 0)
        count--;
    return count;
}

static void open_device(Gpu *gpu)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_3};
    VkInstance instance;
    CHECK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                   .pApplicationInfo = &application},
                           NULL, &instance));
    uint32_t count = 1;
    REQUIRE(vkEnumeratePhysicalDevices(instance, &count, &gpu->physical) >= VK_SUCCESS && count);
    VkPhysicalDeviceAccelerationStructureFeaturesKHR structures = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR};
    VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR, &structures};
    VkPhysicalDeviceRayQueryFeaturesKHR queries = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR, &rays};
    VkPhysicalDeviceMeshShaderFeaturesEXT meshes = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, &queries};
    VkPhysicalDeviceVulkan13Features features13 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, &meshes};
    VkPhysicalDeviceVulkan12Features features12 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, &features13};
    VkPhysicalDeviceVulkan11Features features11 = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &features12};
    VkPhysicalDeviceFeatures2 features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                          &features11};
    vkGetPhysicalDeviceFeatures2(gpu->physical, &features);
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features,
                                 .queueCreateInfoCount = 1, .pQueueCreateInfos = &queue};
    const char *extensions[] = {"VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations",
                                "VK_KHR_ray_tracing_pipeline", "VK_KHR_ray_query",
                                "VK_EXT_mesh_shader"};
    device.ppEnabledExtensionNames = extensions;
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (has_extension(gpu, extensions[i]))
            extensions[device.enabledExtensionCount++] = extensions[i];
    }
    gpu->traces_rays = rays.rayTracingPipeline;
    gpu->queries_rays = queries.rayQuery;
    gpu->draws_meshes = meshes.meshShader && meshes.taskShader;
    CHECK(vkCreateDevice(gpu->physical, &device, NULL, &gpu->device));
}

static void allocate_buffer(const Gpu *gpu, Buffer *buffer, size_t size, VkBufferUsageFlags usage)
{
    VkBufferCreateInfo info = {
        VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size,
        .usage = usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                 VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                 VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer->info.buffer));
    buffer->info.range = size;
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offers;
    vkGetBufferMemoryRequirements(gpu->device, buffer->info.buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &offers);
    VkMemoryPropertyFlags wanted = buffer->is_on_device ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
                                                        : VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) ||
           !(offers.memoryTypes[type].propertyFlags & wanted))
        REQUIRE(++type < offers.memoryTypeCount);
    VkDeviceMemory memory;
    VkMemoryAllocateFlagsInfo flags = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, NULL,
                                       VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    CHECK(vkAllocateMemory(
        gpu->device,
        &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type},
        NULL, &memory));
    CHECK(vkBindBufferMemory(gpu->device, buffer->info.buffer, memory, 0));
    if (!buffer->is_on_device)
        CHECK(vkMapMemory(gpu->device, memory, 0, size, 0, &buffer->memory));
}

static void load_buffer(const Gpu *gpu, Buffer *buffer)
{
    size_t size;
    const uint32_t *contents = read_file(buffer->path, &size);
    allocate_buffer(gpu, buffer, size, 0);
    memcpy(buffer->memory, contents, size);
    REQUIRE(create_image(gpu->device, buffer->kind, &buffer->info, &buffer->image));
}

static void bind_buffers(Gpu *gpu)
{
    for (uint32_t set = 0; set < MAX_SETS; set++) {
        VkDescriptorSetLayoutBinding bindings[MAX_BUFFERS];
        VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                .pBindings = bindings};
        for (const Buffer *buffer = gpu->buffers; buffer < gpu->buffers + gpu->buffer_count;
             buffer++) {
            if (buffer->set == set)
                bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                    buffer->binding, buffer->kind->type, 1, VK_SHADER_STAGE_ALL};
        }
        CHECK(vkCreateDescriptorSetLayout(gpu->device, &info, NULL, &gpu->set_layouts[set]));
    }
    VkDescriptorPoolSize sizes[DESCRIPTOR_KIND_COUNT];
    for (int i = 0; i < DESCRIPTOR_KIND_COUNT; i++)
        sizes[i] = (VkDescriptorPoolSize){descriptor_kinds[i].type, MAX_BUFFERS};
    VkDescriptorPool pool;
    CHECK(vkCreateDescriptorPool(
        gpu->device,
        &(VkDescriptorPoolCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0,
                                      MAX_SETS, DESCRIPTOR_KIND_COUNT - !gpu->traces_rays, sizes},
        NULL, &pool));
    CHECK(vkAllocateDescriptorSets(
        gpu->device,
        &(VkDescriptorSetAllocateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool,
                                       MAX_SETS, gpu->set_layouts},
        gpu->sets));
    for (const Buffer *buffer = gpu->buffers; buffer < gpu->buffers + gpu->buffer_count; buffer++) {
        if (buffer->set >= MAX_SETS)
            continue;
        VkWriteDescriptorSetAccelerationStructureKHR scene = {
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1,
            &buffer->scene};
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      buffer->scene ? &scene : NULL,
                                      gpu->sets[buffer->set],
                                      buffer->binding,
                                      0,
                                      1,
                                      buffer->kind->type,
                                      &buffer->image.info,
                                      &buffer->info,
                                      &buffer->image.texel_view};
        vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
    }
    CHECK(vkCreatePipelineLayout(
        gpu->device,
        &(VkPipelineLayoutCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, MAX_SETS, gpu->set_layouts, 1,
            &(VkPushConstantRange){VK_SHADER_STAGE_ALL, 0, PUSH_CONSTANT_SIZE}},
        NULL, &gpu->layout));
}

static const Buffer *find_buffer(const Gpu *gpu, uint32_t set)
{
    for (const Buffer *buffer = gpu->buffers; buffer < gpu->buffers + gpu->buffer_count; buffer++) {
        if (buffer->set == set)
            return buffer;
    }
    return NULL;
}

static VkPipelineShaderStageCreateInfo load_stage(const Gpu *gpu, const char *path,
                                                  VkShaderStageFlagBits stage)
{
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    module.pCode = read_file(path, &module.codeSize);
    VkPipelineShaderStageCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                            .stage = stage, .pName = "main"};
    CHECK(vkCreateShaderModule(gpu->device, &module, NULL, &info.module));
    return info;
}

static VkCommandBuffer open_commands(const Gpu *gpu)
{
    VkCommandPool pool;
    VkCommandBuffer commands;
    CHECK(vkCreateCommandPool(
        gpu->device, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL,
        &pool));
    CHECK(vkAllocateCommandBuffers(
        gpu->device,
        &(VkCommandBufferAllocateInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pool,
                                       VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1},
        &commands));
    CHECK(vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    return commands;
}

static VkCommandBuffer begin_commands(const Gpu *gpu, VkPipelineBindPoint point,
                                      VkPipeline pipeline)
{
    VkCommandBuffer commands = open_commands(gpu);
    vkCmdBindPipeline(commands, point, pipeline);
    vkCmdBindDescriptorSets(commands, point, gpu->layout, 0, MAX_SETS, gpu->sets, 0, NULL);
    for (uint32_t i = 0; i < gpu->buffer_count; i++)
        upload_image(commands, &gpu->buffers[i].image, gpu->buffers[i].info.buffer);
    const Buffer *pushed = find_buffer(gpu, SET_PUSH_CONSTANTS);
    REQUIRE(!pushed || pushed->info.range <= PUSH_CONSTANT_SIZE);
    if (pushed)
        vkCmdPushConstants(commands, gpu->layout, VK_SHADER_STAGE_ALL, 0,
                           (uint32_t)pushed->info.range, pushed->memory);
    return commands;
}

static void submit_commands(const Gpu *gpu, VkCommandBuffer commands)
{
    VkQueue queue;
    CHECK(vkEndCommandBuffer(commands));
    vkGetDeviceQueue(gpu->device, 0, 0, &queue);
    CHECK(vkQueueSubmit(queue, 1,
                        &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                                        .pCommandBuffers = &commands},
                        VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
}

static void finish_commands(const Gpu *gpu, VkCommandBuffer commands)
{
    for (uint32_t i = 0; i < gpu->buffer_count; i++)
        download_image(commands, &gpu->buffers[i].image, gpu->buffers[i].info.buffer);
    submit_commands(gpu, commands);
}
