<?xml version="1.0" encoding="UTF-8"?>
<!-- No Debian package has this protocol's XML. Names, order and numbers are fixed by the wire. -->
<protocol name="wlr_layer_shell_unstable_v1">
  <interface name="zwlr_layer_shell_v1" version="4">
    <description summary="makes bars, launchers, notifications and wallpapers"/>

    <request name="get_layer_surface">
      <description summary="gives a wl_surface that has no buffer the layer surface role"/>
      <arg name="id" type="new_id" interface="zwlr_layer_surface_v1"/>
      <arg name="surface" type="object" interface="wl_surface"/>
      <arg name="output" type="object" interface="wl_output" allow-null="true"/>
      <arg name="layer" type="uint" enum="layer"/>
      <arg name="namespace" type="string"/>
    </request>

    <request name="destroy" type="destructor" since="3"/>

    <enum name="error">
      <entry name="role" value="0"/>
      <entry name="invalid_layer" value="1"/>
      <entry name="already_constructed" value="2"/>
    </enum>

    <enum name="layer">
      <description summary="from the lowest up, with windows between bottom and top"/>
      <entry name="background" value="0"/>
      <entry name="bottom" value="1"/>
      <entry name="top" value="2"/>
      <entry name="overlay" value="3"/>
    </enum>
  </interface>

  <interface name="zwlr_layer_surface_v1" version="4">
    <description summary="a surface in a layer, whose set_ requests wait for its next commit"/>

    <request name="set_size">
      <description summary="a side of 0 stretches between two opposite anchors"/>
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
    </request>

    <request name="set_anchor">
      <arg name="anchor" type="uint" enum="anchor"/>
    </request>

    <request name="set_exclusive_zone">
      <description summary="above 0 reserves a strip, 0 avoids such strips, and -1 covers them"/>
      <arg name="zone" type="int"/>
    </request>

    <request name="set_margin">
      <description summary="the gap at each anchored edge"/>
      <arg name="top" type="int"/>
      <arg name="right" type="int"/>
      <arg name="bottom" type="int"/>
      <arg name="left" type="int"/>
    </request>

    <request name="set_keyboard_interactivity">
      <arg name="keyboard_interactivity" type="uint" enum="keyboard_interactivity"/>
    </request>

    <request name="get_popup">
      <description summary="becomes the parent of an xdg_popup that was made without one"/>
      <arg name="popup" type="object" interface="xdg_popup"/>
    </request>

    <request name="ack_configure">
      <arg name="serial" type="uint"/>
    </request>

    <request name="destroy" type="destructor"/>

    <event name="configure">
      <description summary="the size to draw at; the first answers a commit without a buffer"/>
      <arg name="serial" type="uint"/>
      <arg name="width" type="uint"/>
      <arg name="height" type="uint"/>
    </event>

    <event name="closed">
      <description summary="the surface is hidden for good"/>
    </event>

    <request name="set_layer" since="2">
      <arg name="layer" type="uint" enum="zwlr_layer_shell_v1.layer"/>
    </request>

    <enum name="error">
      <entry name="invalid_surface_state" value="0"/>
      <entry name="invalid_size" value="1"/>
      <entry name="invalid_anchor" value="2"/>
      <entry name="invalid_keyboard_interactivity" value="3"/>
    </enum>

    <enum name="anchor" bitfield="true">
      <entry name="top" value="1"/>
      <entry name="bottom" value="2"/>
      <entry name="left" value="4"/>
      <entry name="right" value="8"/>
    </enum>

    <enum name="keyboard_interactivity">
      <entry name="none" value="0"/>
      <entry name="exclusive" value="1"/>
      <entry name="on_demand" value="2" since="4"/>
    </enum>
  </interface>
</protocol>
