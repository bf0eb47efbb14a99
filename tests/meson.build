vulkan = dependency('vulkan', required: false)
if vulkan.found()
  executable('dispatch', 'runner/dispatch.c', dependencies: vulkan)
endif
