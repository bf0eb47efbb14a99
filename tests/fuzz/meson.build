executable('store-stress', 'store_stress.c', include_directories: includes, link_with: core,
  dependencies: libraries)

executable('small-stack-host', 'small_stack_host.c', include_directories: includes,
  link_with: shared_builds['shc'], dependencies: dependency('threads'))
executable('mutant-host', 'mutant_host.c', 'harness.c', 'images.c', 'records.c',
  include_directories: includes,
  link_with: [shared_builds['shc'], core], dependencies: libraries)
executable('starved-host', 'starved_host.c', include_directories: includes,
  link_with: [back, front, core], dependencies: libraries,
  link_args: '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=mmap64')

# These need the build that tests/fuzz/run sets up.
foreach target : ['preprocessor', 'parser', 'checker', 'manifest', 'image']
  executable('fuzz-' + target, 'fuzz_@0@.c'.format(target), 'harness.c', 'images.c', 'records.c',
    include_directories: includes, link_with: [back, front, core], dependencies: libraries,
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endforeach
