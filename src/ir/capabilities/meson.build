core_sources += files('sets.c')
core_sources += custom_target('capability_tables.c',
  input: files('../../../tools/capability_tables.py', 'names.txt'), output: 'capability_tables.c',
  command: [python, '@INPUT0@', '@INPUT1@', '@OUTPUT@'])
