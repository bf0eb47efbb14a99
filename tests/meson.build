vulkan = dependency('vulkan', required: false)
if vulkan.found()
  executable('dispatch', 'runner/dispatch.c', dependencies: vulkan)
  # Only for the linters: bench/gpu/kernels.py builds its own.
  executable('time_vulkan', '../bench/gpu/time_vulkan.c', dependencies: vulkan,
    build_by_default: false)
endif
executable('client', 'library/client.c', include_directories: includes,
  link_with: shared_builds['shc'], dependencies: dependency('threads'))
executable('link-client', 'library/client.c', include_directories: includes,
  link_with: shared_builds['shc-link'], dependencies: dependency('threads'))
cmocka = dependency('cmocka', required: false)
if cmocka.found()
  executable('units', 'library/units.c', include_directories: includes,
    link_with: [back, front, core], dependencies: libraries + cmocka)
endif
subdir('fuzz')
executable('list-builtins', 'formats/list_builtins.c', include_directories: includes,
  link_with: [back, core], dependencies: libraries)
executable('time-api', '../bench/time_api.c', include_directories: includes,
  link_with: shared_builds['shc'])
