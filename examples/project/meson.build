# Compiles shaders as part of a build, and a program that compiles one as it runs.
#
#     meson setup out examples/project && ninja -C out
project('example', 'c')

libshc = dependency('shc')
shc = find_program('shc')

foreach source : ['shaders/exposure.slang']
  custom_target(
    input: source,
    output: ['@BASENAME@.spv', '@BASENAME@.spv.json'],
    depfile: '@BASENAME@.spv.d',
    command: [shc, '@INPUT@', '-I', '@CURRENT_SOURCE_DIR@/shaders/library', '-DSTOPS=2',
      '-o', '@OUTPUT0@', '-reflection-json', '@OUTPUT1@', '-depfile', '@DEPFILE@'],
    build_by_default: true)
endforeach

executable('compile', 'compile.c', dependencies: libshc)
