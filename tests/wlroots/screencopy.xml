<?xml version="1.0" encoding="UTF-8"?>
<!-- As much of wlroots' screencopy protocol as the tests speak. Debian packages no description. -->
<protocol name="screencopy">
	<interface name="zwlr_screencopy_manager_v1" version="2">
		<request name="capture_output">
			<arg name="frame" type="new_id" interface="zwlr_screencopy_frame_v1"/>
			<arg name="with_cursor" type="int"/>
			<arg name="output" type="object" interface="wl_output"/>
		</request>
	</interface>
	<interface name="zwlr_screencopy_frame_v1" version="2">
		<request name="copy"><arg name="buffer" type="object" interface="wl_buffer"/></request>
		<request name="destroy" type="destructor"/>
		<event name="buffer">
			<arg name="format" type="uint"/><arg name="width" type="uint"/><arg name="height" type="uint"/><arg name="stride" type="uint"/>
		</event>
		<event name="flags"><arg name="flags" type="uint"/></event>
		<event name="ready">
			<arg name="seconds_high" type="uint"/><arg name="seconds_low" type="uint"/><arg name="nanoseconds" type="uint"/>
		</event>
		<event name="failed"/>
		<request name="copy_with_damage" since="2"><arg name="buffer" type="object" interface="wl_buffer"/></request>
		<event name="damage" since="2">
			<arg name="x" type="uint"/><arg name="y" type="uint"/><arg name="width" type="uint"/><arg name="height" type="uint"/>
		</event>
	</interface>
</protocol>
