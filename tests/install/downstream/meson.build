project('downstream', 'c')

executable('program', 'program.c', dependencies: dependency('damage', version: '>= 0.1'))
