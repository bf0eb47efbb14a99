project('shc', 'c',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['buildtype=release', 'c_std=gnu17', 'warning_level=2', 'b_ndebug=if-release'])

compiler = meson.get_compiler('c')
python = find_program('python3')
add_project_arguments('-D_GNU_SOURCE', '-DSHC_VERSION="@0@"'.format(meson.project_version()),
  '-Wno-missing-field-initializers', '-fno-strict-aliasing', language: 'c')
includes = include_directories('src', 'include')
libraries = [compiler.find_library('m'), dependency('libzstd', static: true), dependency('libxxhash').partial_dependency(includes: true)]

# The front is what compiling the builtin library needs.
list_files = files('tools/list_files.py')
front_sources = run_command(python, list_files, '.c', 'src/base', 'src/ir', 'src/serialize',
  'src/symbols', 'src/frontend', 'src/prelink', check: true).stdout().split()
front_sources += files('src/driver/files.c', 'src/driver/modules.c', 'src/driver/steps.c')
subdir('src/ir/spirv')
front_sources += spirv_tables
back_sources = run_command(python, list_files, '.c', 'src/finallink', 'src/emit',
  'src/driver/options', check: true).stdout().split()
back_sources += files('src/driver/reports.c', 'src/driver/run.c')

front = static_library('shc-front', front_sources, include_directories: includes, dependencies: libraries)
bootstrap = executable('shc-bootstrap', 'src/driver/bootstrap.c',
  include_directories: includes, link_with: front, dependencies: libraries)
subdir('stdlib')
back = static_library('shc-back', back_sources, builtin_stub,
  include_directories: includes, link_with: front, dependencies: libraries)
shc = executable('shc', 'src/cli/main.c',
  include_directories: includes, link_with: back, dependencies: libraries, install: true)
subdir('tests')
