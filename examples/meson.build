test('hello', executable('hello', 'hello.c', dependencies: damage), suite: 'unit')

subdir('guides')
subdir('imgui')
subdir('particles')
subdir('toolkit')
