// Opens a pack, links each permutation on a worker thread when a frame first asks for it, and runs
// it with Vulkan. It needs only libshc-link.
//
//     shc precompile examples/permutations -o shaders.shcpack
//     example-permutations shaders.shcpack
#include <shc.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan.h>

#define CHECK(call) require((call) == VK_SUCCESS, #call)

typedef struct Gpu {
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands;
    VkPipelineLayout layout;
    VkDescriptorSet set;
    float *brightness;
} Gpu;

typedef struct Permutation {
    const char *material, *lights;
    const Gpu *gpu;
    ShcSession *session;
    pthread_t worker;
    atomic_bool is_ready;
    bool is_shown;
    VkPipeline pipeline;
} Permutation;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "failed: %s\n", what);
        exit(1);
    }
}

static void *link_permutation(void *argument)
{
    Permutation *permutation = argument;
    ShcLinkRequest request = {.entry = "shade",
                              .types = (ShcSetting[]){{"Material", permutation->material}, {0}},
                              .constants = (ShcSetting[]){{"kLights", permutation->lights}, {0}}};
    ShcResult *result = shc_link(permutation->session, &request);
    require(shc_result_succeeded(result), shc_result_diagnostics(result));

    VkDevice device = permutation->gpu->device;
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    code.pCode = shc_result_output(result, &code.codeSize);
    VkComputePipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main"},
        .layout = permutation->gpu->layout};
    CHECK(vkCreateShaderModule(device, &code, NULL, &info.stage.module));
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &permutation->pipeline));
    vkDestroyShaderModule(device, info.stage.module, NULL);
    shc_result_free(result);
    permutation->is_ready = true;
    return NULL;
}

// Starts the link on first use. An engine would draw with a fallback until the pipeline is there.
static VkPipeline pipeline_of(Permutation *permutation, const Gpu *gpu, ShcSession *session)
{
    if (!permutation->session) {
        permutation->gpu = gpu;
        permutation->session = session;
        require(!pthread_create(&permutation->worker, NULL, link_permutation, permutation),
                "pthread_create");
    }
    return permutation->is_ready ? permutation->pipeline : VK_NULL_HANDLE;
}

static VkBuffer create_buffer(Gpu *gpu, VkPhysicalDevice physical)
{
    VkBuffer buffer;
    VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = sizeof(float),
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
    CHECK(vkCreateBuffer(gpu->device, &info, NULL, &buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties offers;
    vkGetBufferMemoryRequirements(gpu->device, buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(physical, &offers);
    VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size, 0};
    while (!(needs.memoryTypeBits >> allocation.memoryTypeIndex & 1) ||
           !(offers.memoryTypes[allocation.memoryTypeIndex].propertyFlags &
             VK_MEMORY_PROPERTY_HOST_COHERENT_BIT))
        require(++allocation.memoryTypeIndex < offers.memoryTypeCount,
                "memory that the host can read");
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(gpu->device, &allocation, NULL, &memory));
    CHECK(vkBindBufferMemory(gpu->device, buffer, memory, 0));
    CHECK(vkMapMemory(gpu->device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&gpu->brightness));
    return buffer;
}

static void bind_buffer(Gpu *gpu, VkBuffer buffer)
{
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutCreateInfo bindings = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT}};
    VkDescriptorSetLayout set_layout;
    CHECK(vkCreateDescriptorSetLayout(gpu->device, &bindings, NULL, &set_layout));
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                         .setLayoutCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreatePipelineLayout(gpu->device, &layout, NULL, &gpu->layout));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &(VkDescriptorPoolSize){type, 1}};
    VkDescriptorSetAllocateInfo set = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                       .descriptorSetCount = 1, .pSetLayouts = &set_layout};
    CHECK(vkCreateDescriptorPool(gpu->device, &pool, NULL, &set.descriptorPool));
    CHECK(vkAllocateDescriptorSets(gpu->device, &set, &gpu->set));
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = gpu->set, .descriptorCount = 1,
        .descriptorType = type, .pBufferInfo = &(VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE}};
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

static void open_gpu(Gpu *gpu)
{
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                     .apiVersion = VK_API_VERSION_1_2};
    VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                 .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&info, NULL, &instance));
    uint32_t count = 1;
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    require(vkEnumeratePhysicalDevices(instance, &count, &physical) >= VK_SUCCESS && count,
            "a Vulkan device");
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                 .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(physical, &device, NULL, &gpu->device));
    vkGetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT};
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandBufferCount = 1};
    CHECK(vkCreateCommandPool(gpu->device, &pool, NULL, &commands.commandPool));
    CHECK(vkAllocateCommandBuffers(gpu->device, &commands, &gpu->commands));
    bind_buffer(gpu, create_buffer(gpu, physical));
}

static float dispatch(const Gpu *gpu, VkPipeline pipeline)
{
    const VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
    CHECK(vkBeginCommandBuffer(
        gpu->commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
    vkCmdBindPipeline(gpu->commands, compute, pipeline);
    vkCmdBindDescriptorSets(gpu->commands, compute, gpu->layout, 0, 1, &gpu->set, 0, NULL);
    vkCmdDispatch(gpu->commands, 1, 1, 1);
    vkCmdPipelineBarrier(gpu->commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                         VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0, NULL, 0, NULL);
    CHECK(vkEndCommandBuffer(gpu->commands));
    VkSubmitInfo submission = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                               .pCommandBuffers = &gpu->commands};
    CHECK(vkQueueSubmit(gpu->queue, 1, &submission, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(gpu->queue));
    return *gpu->brightness;
}

int main(int argument_count, char **arguments)
{
    static Permutation scene[] = {
        {"Gold", "1"}, {"Gold", "4"}, {"Glass", "2"}, {"Layered<Gold,Glass>", "3"}};
    static Gpu gpu;
    const size_t count = sizeof scene / sizeof *scene;
    ShcSession *session = shc_session_create(NULL);
    require(session && argument_count == 2, "usage: example-permutations PACK");
    ShcResult *opened = shc_session_add_pack_file(session, arguments[1]);
    require(shc_result_succeeded(opened), shc_result_diagnostics(opened));
    shc_result_free(opened);
    open_gpu(&gpu);

    // Each turn of this loop is a frame.
    for (size_t shown_count = 0; shown_count < count; sched_yield()) {
        for (Permutation *permutation = scene; permutation < scene + count; permutation++) {
            VkPipeline pipeline = pipeline_of(permutation, &gpu, session);
            if (!pipeline || permutation->is_shown)
                continue;
            printf("%s under %s lights: %g\n", permutation->material, permutation->lights,
                   dispatch(&gpu, pipeline));
            pthread_join(permutation->worker, NULL);
            permutation->is_shown = true;
            shown_count++;
        }
    }
    shc_session_free(session);
    return 0;
}
