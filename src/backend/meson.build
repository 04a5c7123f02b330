# Each back end replaces its own when it is built.
damage_wayland = dependency('', required: false)
damage_xcb = dependency('', required: false)
