# What an installation has besides code.
data_folder = get_option('datadir')
install_subdir('../docs', install_dir: data_folder / 'doc/shc')
install_subdir('../examples', install_dir: data_folder / 'doc/shc', exclude_files: 'meson.build')
install_data('../README.md', '../CHANGELOG.md', install_dir: data_folder / 'doc/shc')

foreach output, folder : {
    'shc.1': get_option('mandir') / 'man1',
    'shc': data_folder / 'bash-completion/completions',
    '_shc': data_folder / 'zsh/vendor-completions',
    'shc.fish': data_folder / 'fish/vendor_completions.d'}
  custom_target('describe ' + output, output: output,
    command: [python, files('describe.py'), shc, '@OUTPUT@'], install: true, install_dir: folder)
endforeach

# What the static libraries need is named as flags, so that users of the shared ones need no other
# package's files.
static_needs = ['-lzstd', '-llmdb', '-ljansson', '-lm', '-ldl', '-lpthread']
cmake_folder = get_option('libdir') / 'cmake/shc'
pkgconfig_folder = get_option('libdir') / 'pkgconfig'
values_in = {}
foreach folder, separator : {cmake_folder: ';', pkgconfig_folder: ' '}
  values = {'VERSION': meson.project_version(), 'STATIC_NEEDS': separator.join(static_needs)}
  foreach option : ['prefix', 'bindir', 'libdir', 'includedir']
    values += {option.to_upper(): run_command(relative_path, prefix / get_option(option),
      prefix / folder, check: true).stdout()}
  endforeach
  values_in += {folder: values}
endforeach

foreach name, description : {
    'shc': 'A compiler for the Slang shading language',
    'shc-link': 'A linker for precompiled modules of the Slang shading language'}
  configure_file(input: 'library.pc.in', output: name + '.pc', install_dir: pkgconfig_folder,
    configuration: values_in[pkgconfig_folder] + {'NAME': name, 'DESCRIPTION': description})
endforeach

foreach name : ['shcConfig.cmake', 'shcConfigVersion.cmake']
  configure_file(input: name + '.in', output: name, install_dir: cmake_folder,
    configuration: values_in[cmake_folder])
endforeach
install_data('shcShaders.cmake', install_dir: cmake_folder)

bazel_folder = data_folder / 'shc/bazel'
install_subdir('../bazel', install_dir: bazel_folder, strip_directory: true)
foreach name, target : {'shc': get_option('bindir') / 'shc', 'plugins': plugin_folder}
  install_symlink(name, install_dir: bazel_folder,
    pointing_to: run_command(relative_path, prefix / target, prefix / bazel_folder, check: true).stdout())
endforeach
