project('shc', 'c', 'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: ['buildtype=release', 'c_std=gnu17', 'cpp_std=c++17', 'warning_level=2',
    'b_ndebug=if-release',
    # On a Debian without dpkg-dev, meson would choose lib64, where nothing looks for libraries.
    'libdir=lib'])

compiler = meson.get_compiler('c')
python = find_program('python3')
plugin_folder = get_option('libdir') / 'shc'
# An installed file finds another by a relative path, so that the tree can be moved.
relative_path = [python, '-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]), end="")']
prefix = get_option('prefix')
plugins_from_program = run_command(relative_path, prefix / plugin_folder,
  prefix / get_option('bindir'), check: true).stdout()
add_project_arguments('-D_GNU_SOURCE', '-DSHC_VERSION="@0@"'.format(meson.project_version()),
  '-DSHC_PLUGINS_FROM_PROGRAM="@0@"'.format(plugins_from_program), '-fvisibility=hidden',
  '-Wno-missing-field-initializers', '-fno-strict-aliasing', language: 'c')
# -O2 is as fast as meson's -O3, and smaller. src/cli/order.ld names the sections.
if get_option('buildtype') == 'release'
  add_project_arguments('-O2', '-ffunction-sections', language: 'c')
endif
# The store's keys hold the build ID.
add_project_link_arguments('-Wl,--build-id', language: 'c')
includes = include_directories('src', 'include', '.')

# Debian's static archives start faster, but cannot go into a shared library.
system_libraries = [compiler.find_library('m'), dependency('threads'), dependency('dl'),
  dependency('libxxhash').partial_dependency(includes: true, compile_args: true),
  dependency('libcurl').partial_dependency(includes: true, compile_args: true)]
libraries = system_libraries
shared_libraries = system_libraries
foreach name : ['libzstd', 'lmdb', 'jansson']
  libraries += dependency(name, static: true)
  shared_libraries += dependency(name)
endforeach

# Compiling the builtin library needs the core and the front; linking needs the core and the back.
core_sources = []
front_sources = []
back_sources = []
foreach folder : ['base', 'ir', 'serialize', 'symbols', 'frontend', 'prelink', 'finallink', 'emit',
    'driver', 'driver/remote']
  subdir('src' / folder)
endforeach
subdir('store')

core = static_library('core', core_sources, include_directories: includes, dependencies: libraries)
front = static_library('front', front_sources, include_directories: includes, dependencies: libraries)
bootstrap = executable('shc-bootstrap', 'src/driver/bootstrap.c',
  include_directories: includes, link_with: [front, core], dependencies: libraries)
subdir('stdlib')
back = static_library('back', back_sources, builtin_stub,
  include_directories: includes, dependencies: libraries)
no_front = static_library('no-front', 'src/driver/no_front_end.c', include_directories: includes)

# Not optimized at link time, which would drop functions that only generated code calls.
lazy_maths = static_library('lazy-maths', 'src/driver/lazy_maths.c', c_args: '-fno-builtin',
  override_options: ['b_lto=false'])
# Puts what a small compile runs on few pages.
ordering = ['-Wl,-T,' + meson.current_source_dir() / 'src/cli/order.ld', '-Wl,--gc-sections']
shc = executable('shc', 'src/cli/main.c', include_directories: includes, link_whole: lazy_maths,
  link_args: compiler.has_multi_link_arguments(ordering) ? ordering : [],
  link_depends: 'src/cli/order.ld',
  link_with: [back, front, core], dependencies: libraries, install: true)
meson.override_find_program('shc', shc)

# libshc, and libshc-link, which has no front end.
join_objects = [compiler.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive']
if compiler.get_id() == 'gcc'
  join_objects += '-flinker-output=nolto-rel'
endif
static_builds = {}
shared_builds = {}
foreach name, parts : {'shc': [back, front, core], 'shc-link': [back, no_front, core]}
  static_builds += {name: custom_target('lib' + name + '.a', input: parts, output: 'lib' + name + '.a',
    command: [files('packaging/seal'), '@OUTPUT@', join_objects, '@INPUT@'],
    install: true, install_dir: get_option('libdir'))}
  shared_builds += {name: shared_library(name, link_whole: parts, dependencies: shared_libraries,
    soversion: 0, install: true)}
  meson.override_dependency(name,
    declare_dependency(link_with: shared_builds[name], include_directories: 'include'))
endforeach
install_headers('include/shc.h')

spirv_tools = dependency('SPIRV-Tools', required: false)
if spirv_tools.found()
  shared_module('shc-spirv-tools', 'src/emit/downstream/plugin.cpp', name_prefix: '',
    include_directories: includes, dependencies: spirv_tools, gnu_symbol_visibility: 'hidden',
    link_args: ['-static-libstdc++', '-static-libgcc', '-Wl,--exclude-libs,ALL', '-s'],
    install: true, install_dir: plugin_folder)
endif
subdir('packaging')
if get_option('tests') and not meson.is_subproject()
  subdir('tests')
  subdir('examples')
endif
