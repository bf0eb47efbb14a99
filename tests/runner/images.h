// The descriptors of dispatch.c that are not plain buffers. An image is two texels wide, and if it
// has layers or depth, two high. It is copied from its buffer before the dispatch and back after
// it. Samplers filter linearly.
#pragma once

#include <vulkan/vulkan.h>

typedef struct DescriptorKind {
    const char *name;
    VkDescriptorType type;
    VkFormat format;
    uint32_t texel_size;  // of an image
    VkImageViewType view; // 0 for 2D
} DescriptorKind;

static const DescriptorKind descriptor_kinds[] = {
    {"storage", VK_DESCRIPTOR_TYPE_STORAGE_BUFFER},
    {"uniform", VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER},
    {"sampler", VK_DESCRIPTOR_TYPE_SAMPLER},
    {"texture", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {"combined", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32_SFLOAT, 4},
    {"colors", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {"image", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16},
    {"counters", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_FORMAT_R32_UINT, 4},
    {"texels", VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_FORMAT_R32_SFLOAT},
    {"texture-layers", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {"texture-volume", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_3D},
    {"texture-cube", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_CUBE},
    {"texture-cubes", VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
    {"colors-layers", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {"colors-volume", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_3D},
    {"colors-cube", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_CUBE},
    {"colors-cubes", VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_CUBE_ARRAY},
    {"image-layers", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_2D_ARRAY},
    {"image-volume", VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, VK_FORMAT_R32G32B32A32_SFLOAT, 16,
     VK_IMAGE_VIEW_TYPE_3D},
    {"scene", VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR}, // see rays.h; keep it last
};

enum { DESCRIPTOR_KIND_COUNT = sizeof descriptor_kinds / sizeof descriptor_kinds[0] };

typedef struct Image {
    VkImage image;
    VkBufferImageCopy copy;
    VkDescriptorImageInfo info;
    VkBufferView texel_view;
    VkImageViewType view; // 0 for 2D
} Image;

static const VkImageSubresourceRange whole_image = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                                    VK_REMAINING_ARRAY_LAYERS};

// Makes the image that `made->copy` fills, with its memory and view. Returns whether all went well.
static int allocate_image(VkDevice device, VkFormat format, VkImageUsageFlags usage, Image *made)
{
    int is_cube =
        made->view == VK_IMAGE_VIEW_TYPE_CUBE || made->view == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageCreateInfo image = {
        VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = is_cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0,
        .imageType = made->view == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = made->copy.imageExtent,
        .mipLevels = 1,
        .arrayLayers = made->copy.imageSubresource.layerCount,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT | usage};
    if (vkCreateImage(device, &image, NULL, &made->image))
        return 0;
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, made->image, &needs);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                       (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = made->image,
                                  .viewType = made->view ? made->view : VK_IMAGE_VIEW_TYPE_2D,
                                  .format = format, .subresourceRange = whole_image};
    VkDeviceMemory memory;
    return !vkAllocateMemory(device, &allocation, NULL, &memory) &&
           !vkBindImageMemory(device, made->image, memory, 0) &&
           !vkCreateImageView(device, &view, NULL, &made->info.imageView);
}

// Returns whether all went well.
static int create_image(VkDevice device, const DescriptorKind *kind,
                        const VkDescriptorBufferInfo *buffer, Image *made)
{
    VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                   .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR};
    VkBufferViewCreateInfo texels = {VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                     .buffer = buffer->buffer, .format = kind->format,
                                     .range = VK_WHOLE_SIZE};
    if (vkCreateSampler(device, &sampler, NULL, &made->info.sampler))
        return 0;
    if (!kind->texel_size)
        return !kind->format || !vkCreateBufferView(device, &texels, NULL, &made->texel_view);
    VkExtent3D extent = {2, (uint32_t)buffer->range / kind->texel_size / 2, 1};
    uint32_t layers = 1;
    made->view = kind->view;
    if (kind->view) {
        *(kind->view == VK_IMAGE_VIEW_TYPE_3D ? &extent.depth : &layers) = extent.height / 2;
        extent.height = 2;
    }
    made->copy = (VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, layers},
                                     .imageExtent = extent};
    made->info.imageLayout = VK_IMAGE_LAYOUT_GENERAL;
    return allocate_image(device, kind->format,
                          VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT, made);
}

static void wait_for_image(VkCommandBuffer commands, const Image *image, VkImageLayout before)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                    .oldLayout = before,
                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                    .image = image->image,
                                    .subresourceRange = whole_image};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &barrier);
}

static void upload_image(VkCommandBuffer commands, const Image *image, VkBuffer buffer)
{
    if (!image->image)
        return;
    wait_for_image(commands, image, VK_IMAGE_LAYOUT_UNDEFINED);
    vkCmdCopyBufferToImage(commands, buffer, image->image, VK_IMAGE_LAYOUT_GENERAL, 1,
                           &image->copy);
    wait_for_image(commands, image, VK_IMAGE_LAYOUT_GENERAL);
}

static void download_image(VkCommandBuffer commands, const Image *image, VkBuffer buffer)
{
    if (!image->image)
        return;
    wait_for_image(commands, image, VK_IMAGE_LAYOUT_GENERAL);
    vkCmdCopyImageToBuffer(commands, image->image, VK_IMAGE_LAYOUT_GENERAL, buffer, 1,
                           &image->copy);
}
