/* The scripts, and their player. */
#include "script.h"

#include <cmath>
#include <linux/input-event-codes.h>

namespace {

enum Target {
	FIELD,
	ANIMATE,
	HELP,
	DEMO_FIRST_ROW,
	DEMO_LAST_ROW,
	STYLE_TITLE,
	/* Where that title is when the window lies half over the demo's. */
	STYLE_TITLE_MOVED,
	STYLE_BODY,
	DEMO_TITLE,
};

enum Verb {
	END,
	WAIT,
	/* Takes a Target. */
	MOVE,
	/* Takes whether the left button is down. */
	BUTTON,
	/* Takes hundredths of a notch for each frame. */
	WHEEL,
	/* Takes a mask as XKB has it. */
	MODIFIERS,
	/* Each takes a keysym. */
	PRESS,
	RELEASE,
	/* Types a letter of SENTENCE in each frame. */
	TYPE,
};

struct Action {
	Verb verb;
	int argument, frames;
};

const char SENTENCE[] = "Only the letter that is typed is drawn.";
constexpr int CONTROL_MASK = 1 << 2;
constexpr Action DOWN = {BUTTON, true, 1}, UP = {BUTTON, false, 1}, STOP = {END, 0, 0};

// clang-format off
const Action typing[] = {
	{MOVE, FIELD, 2}, DOWN, UP,
	{MODIFIERS, CONTROL_MASK, 1}, {PRESS, XKB_KEY_a, 1}, {RELEASE, XKB_KEY_a, 1}, {MODIFIERS, 0, 1},
	{TYPE, 0, sizeof(SENTENCE) - 1},
	{PRESS, XKB_KEY_Return, 1}, {RELEASE, XKB_KEY_Return, 1}, STOP};
/* A tooltip takes about half a second to appear. */
const Action hovering[] = {
	{MOVE, DEMO_FIRST_ROW, 2}, {MOVE, DEMO_LAST_ROW, 8}, {MOVE, DEMO_FIRST_ROW, 8},
	{MOVE, HELP, 1}, {WAIT, 0, 36}, {MOVE, DEMO_FIRST_ROW, 1}, STOP};
const Action plot[] = {{MOVE, ANIMATE, 2}, DOWN, UP, {WAIT, 0, 40}, DOWN, UP, STOP};
const Action dragging[] = {
	{MOVE, STYLE_TITLE, 2}, DOWN, {MOVE, STYLE_TITLE_MOVED, 20}, {MOVE, STYLE_TITLE, 20}, UP, STOP};
const Action scrolling[] = {{MOVE, STYLE_BODY, 2}, {WHEEL, 20, 20}, {WHEEL, -20, 20}, STOP};
const Action raising[] = {
	{MOVE, STYLE_TITLE, 2}, DOWN, {MOVE, STYLE_TITLE_MOVED, 4}, UP,
	{MOVE, DEMO_TITLE, 2}, DOWN, UP,
	{MOVE, STYLE_TITLE_MOVED, 2}, DOWN, {MOVE, STYLE_TITLE, 4}, UP,
	/* Or a repeat would click that title twice, which collapses the window. */
	{MOVE, DEMO_TITLE, 2}, DOWN, UP, {WAIT, 0, 2}, STOP};
// clang-format on

/* By enum script_name. */
const Action *const parts[] = {nullptr, typing, hovering, plot, dragging, scrolling, raising};

ImVec2 locate(const Ui &ui, int target) {
	const Rect demo = ui.layout.demo, style = ui.layout.style;
	const ImVec2 title(style.position.x + style.size.x - 24, style.position.y + 9);
	switch (target) {
	case FIELD:
		return ui.field_center;
	case ANIMATE:
		return ui.animate_center;
	case HELP:
		return ui.help_center;
	case DEMO_FIRST_ROW:
		return {demo.position.x + 100, demo.position.y + 78};
	case DEMO_LAST_ROW:
		return {demo.position.x + 100, demo.position.y + 262};
	case STYLE_TITLE:
		return title;
	case STYLE_TITLE_MOVED:
		// In a single column the demo is above, and its title must stay in reach.
		return {title.x + (demo.position.x - style.position.x) / 2, title.y + 40};
	case STYLE_BODY:
		return {title.x, style.position.y + style.size.y / 2};
	default:
		return {demo.position.x + 40, demo.position.y + 9};
	}
}

window_event pointer_event(window_event_type type, const Script &script, const Ui &ui) {
	window_event event = {};
	event.type = type;
	// The middle of a unit, so that ImGui rounds it to the same one at every scale.
	event.pointer = {(std::floor(script.pointer.x) + 0.5) * ui.scale,
		(std::floor(script.pointer.y) + 0.5) * ui.scale, 0, false, 0, 0};
	return event;
}

bool perform(Script &script, const Ui &ui, const Action &action, window_event &event) {
	event = {};
	switch (action.verb) {
	case MOVE: {
		const ImVec2 goal = locate(ui, action.argument);
		const auto left = static_cast<float>(action.frames - script.frame);
		script.pointer.x = goal.x + (script.pointer.x - goal.x) * (left - 1) / left;
		script.pointer.y = goal.y + (script.pointer.y - goal.y) * (left - 1) / left;
		event = pointer_event(WINDOW_EVENT_POINTER_MOTION, script, ui);
		return true;
	}
	case BUTTON:
		event = pointer_event(WINDOW_EVENT_POINTER_BUTTON, script, ui);
		event.pointer.button = BTN_LEFT;
		event.pointer.pressed = action.argument;
		return true;
	case WHEEL:
		event = pointer_event(WINDOW_EVENT_POINTER_SCROLL, script, ui);
		event.pointer.scroll_y = action.argument / 100.0;
		return true;
	case MODIFIERS:
		event.type = WINDOW_EVENT_MODIFIERS;
		event.modifiers = {static_cast<uint32_t>(action.argument), 0, 0, 0};
		return true;
	case PRESS:
	case RELEASE:
		event.type = WINDOW_EVENT_KEY;
		event.key = {
			static_cast<uint32_t>(action.argument), KEY_RESERVED, action.verb == PRESS, ""};
		return true;
	case TYPE:
		// A repeat is text with no press or release.
		event.type = WINDOW_EVENT_KEY_REPEAT;
		event.key = {XKB_KEY_NoSymbol, KEY_RESERVED, true, {SENTENCE[script.frame]}};
		return true;
	default:
		return false;
	}
}

script_name first_part(script_name name) {
	return name == SCRIPT_ALL ? SCRIPT_TYPING : name;
}

script_name next_part(const Script &script) {
	if (script.name == SCRIPT_ALL && script.part + 1 < SCRIPT_ALL) {
		return static_cast<script_name>(script.part + 1);
	}
	return script.repeats ? first_part(script.name) : SCRIPT_NONE;
}

} // namespace

Script script_start(script_name name, bool repeats) {
	Script script;
	script.name = name;
	script.repeats = repeats;
	script.part = first_part(name);
	return script;
}

bool script_is_playing(const Script &script) {
	return script.part != SCRIPT_NONE;
}

bool script_event(Script &script, const Ui &ui, window_event &event) {
	return script_is_playing(script) &&
		perform(script, ui, parts[script.part][script.action], event);
}

void script_advance(Script &script) {
	const Action *actions = parts[script.part];
	if (script_is_playing(script) && ++script.frame == actions[script.action].frames) {
		script.frame = 0;
		if (actions[++script.action].verb == END) {
			script.action = 0;
			script.part = next_part(script);
		}
	}
}
