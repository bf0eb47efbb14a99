core_sources += files(
  'claims.c',
  'files.c',
  'host_targets.c',
  'module_files.c',
  'modules.c',
  'options/choices.c',
  'options/interface.c',
  'options/run.c',
  'options/sources.c',
  'options/spirv.c',
  'options/table.c',
  'options/targets.c',
  'packs.c',
  'recipes.c',
  'runs.c',
  'session.c',
  'symbols.c',
  'workspaces.c',
)
front_sources += files(
  'front_end.c',
  'options/language.c',
)
back_sources += files(
  'api.c',
  'links.c',
  'program.c',
  'reports.c',
  'results.c',
  'selection.c',
  'spirv/embedded.c',
  'spirv/outputs.c',
  'targets.c',
  'text_targets.c',
)
subdir('commands')
