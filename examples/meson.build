if vulkan.found()
  executable('example-permutations', 'permutations/main.c', include_directories: includes,
    link_with: static_builds['shc-link'], dependencies: [libraries, vulkan])
endif
executable('example-time-links', 'time_links.c', include_directories: includes,
  link_with: static_builds['shc-link'], dependencies: libraries)
executable('example-compile', 'project/compile.c', include_directories: includes,
  link_with: shared_builds['shc'])
