/* Passes the window's events to ImGui. */
#include "input.h"

#include "imgui.h"

#include <linux/input-event-codes.h>
#include <xkbcommon/xkbcommon.h>

/* ImGui 1.87 replaced the arrays of ImGuiIO with functions, and named the whole keyboard. */
#define HAS_INPUT_EVENTS (IMGUI_VERSION_NUM >= 18700)

namespace {

constexpr int NO_KEY = -1;

/* The bits that X11 and every XKB keymap use. */
enum Modifier : uint32_t {
	SHIFT = 1 << 0,
	CONTROL = 1 << 2,
	ALT = 1 << 3,
	SUPER = 1 << 6,
};

struct KeyRange {
	uint32_t keysym;
	int key;
	/* For keysyms and keys that both run on in the same order. */
	uint32_t count;
};

const KeyRange key_ranges[] = {
	{XKB_KEY_Tab, ImGuiKey_Tab, 1},
	{XKB_KEY_ISO_Left_Tab, ImGuiKey_Tab, 1},
	{XKB_KEY_Left, ImGuiKey_LeftArrow, 1},
	{XKB_KEY_Right, ImGuiKey_RightArrow, 1},
	{XKB_KEY_Up, ImGuiKey_UpArrow, 1},
	{XKB_KEY_Down, ImGuiKey_DownArrow, 1},
	{XKB_KEY_Page_Up, ImGuiKey_PageUp, 1},
	{XKB_KEY_Page_Down, ImGuiKey_PageDown, 1},
	{XKB_KEY_Home, ImGuiKey_Home, 1},
	{XKB_KEY_End, ImGuiKey_End, 1},
	{XKB_KEY_Insert, ImGuiKey_Insert, 1},
	{XKB_KEY_Delete, ImGuiKey_Delete, 1},
	{XKB_KEY_BackSpace, ImGuiKey_Backspace, 1},
	{XKB_KEY_space, ImGuiKey_Space, 1},
	{XKB_KEY_Return, ImGuiKey_Enter, 1},
	{XKB_KEY_KP_Enter, ImGuiKey_Enter, 1},
	{XKB_KEY_Escape, ImGuiKey_Escape, 1},
#if HAS_INPUT_EVENTS
	{XKB_KEY_a, ImGuiKey_A, 26},
	{XKB_KEY_0, ImGuiKey_0, 10},
	{XKB_KEY_KP_0, ImGuiKey_Keypad0, 10},
	{XKB_KEY_F1, ImGuiKey_F1, 12},
	{XKB_KEY_Shift_L, ImGuiKey_LeftShift, 1},
	{XKB_KEY_Shift_R, ImGuiKey_RightShift, 1},
	{XKB_KEY_Control_L, ImGuiKey_LeftCtrl, 1},
	{XKB_KEY_Control_R, ImGuiKey_RightCtrl, 1},
	{XKB_KEY_Alt_L, ImGuiKey_LeftAlt, 1},
	{XKB_KEY_Alt_R, ImGuiKey_RightAlt, 1},
	{XKB_KEY_Super_L, ImGuiKey_LeftSuper, 1},
	{XKB_KEY_Super_R, ImGuiKey_RightSuper, 1},
#else
	{XKB_KEY_a, ImGuiKey_A, 1},
	{XKB_KEY_c, ImGuiKey_C, 1},
	{XKB_KEY_v, ImGuiKey_V, 1},
	{XKB_KEY_x, ImGuiKey_X, 3},
#endif
};

/* In ImGui's order. */
const uint32_t button_codes[] = {BTN_LEFT, BTN_RIGHT, BTN_MIDDLE, BTN_SIDE, BTN_EXTRA};
constexpr int BUTTON_COUNT = IM_ARRAYSIZE(button_codes);

#if HAS_INPUT_EVENTS
void send_key(int key, bool pressed) {
	ImGui::GetIO().AddKeyEvent(static_cast<ImGuiKey>(key), pressed);
}

void send_modifiers(uint32_t mask) {
	send_key(ImGuiKey_ModShift, mask & SHIFT);
	send_key(ImGuiKey_ModCtrl, mask & CONTROL);
	send_key(ImGuiKey_ModAlt, mask & ALT);
	send_key(ImGuiKey_ModSuper, mask & SUPER);
}

void send_position(float x, float y) {
	ImGui::GetIO().AddMousePosEvent(x, y);
}

void send_button(int button, bool pressed) {
	ImGui::GetIO().AddMouseButtonEvent(button, pressed);
}

void send_wheel(float x, float y) {
	ImGui::GetIO().AddMouseWheelEvent(x, y);
}
#else
void send_key(int key, bool pressed) {
	ImGui::GetIO().KeysDown[key] = pressed;
}

void send_modifiers(uint32_t mask) {
	ImGuiIO &io = ImGui::GetIO();
	io.KeyShift = mask & SHIFT;
	io.KeyCtrl = mask & CONTROL;
	io.KeyAlt = mask & ALT;
	io.KeySuper = mask & SUPER;
}

void send_position(float x, float y) {
	ImGui::GetIO().MousePos = {x, y};
}

void send_button(int button, bool pressed) {
	ImGui::GetIO().MouseDown[button] = pressed;
}

void send_wheel(float x, float y) {
	ImGui::GetIO().MouseWheelH += x;
	ImGui::GetIO().MouseWheel += y;
}
#endif

int find_key(uint32_t keysym) {
	for (const KeyRange &range : key_ranges) {
		if (keysym - range.keysym < range.count) {
			return range.key + static_cast<int>(keysym - range.keysym);
		}
	}
	return NO_KEY;
}

uint32_t find_modifier(uint32_t keysym) {
	switch (keysym) {
	case XKB_KEY_Shift_L:
	case XKB_KEY_Shift_R:
		return SHIFT;
	case XKB_KEY_Control_L:
	case XKB_KEY_Control_R:
		return CONTROL;
	case XKB_KEY_Alt_L:
	case XKB_KEY_Alt_R:
		return ALT;
	case XKB_KEY_Super_L:
	case XKB_KEY_Super_R:
		return SUPER;
	default:
		return 0;
	}
}

void type_text(const Input &input, const window_key &key) {
	const auto first = static_cast<unsigned char>(key.text[0]);
	if (first >= ' ' && first != '\x7f' && !(input.modifiers & (CONTROL | ALT | SUPER))) {
		ImGui::GetIO().AddInputCharactersUTF8(key.text);
	}
}

void handle_key(Input &input, const window_key &key) {
	// X11 reports what a modifier key did only with the next event.
	const uint32_t modifier = find_modifier(key.keysym);
	send_modifiers(key.pressed ? input.modifiers | modifier : input.modifiers & ~modifier);

	const uint32_t keysym = xkb_keysym_to_lower(key.keysym);
	const auto held = input.keys.find(key.code);
	if (held != input.keys.end()) {
		send_key(held->second, false);
		input.keys.erase(held);
	}
	if (!key.pressed) {
		return;
	}
	const int found = find_key(keysym);
	if (found != NO_KEY) {
		input.keys[key.code] = found;
		send_key(found, true);
	}
	type_text(input, key);
	input.wants_quit |= keysym == XKB_KEY_q && (input.modifiers & CONTROL);
}

void set_buttons(Input &input, uint32_t buttons) {
	input.buttons = buttons;
	for (int i = 0; i < BUTTON_COUNT; i++) {
		send_button(i, buttons >> i & 1);
	}
}

void handle_pointer(Input &input, const window_pointer &pointer, float scale) {
	send_modifiers(input.modifiers);
	send_position(static_cast<float>(pointer.x / scale), static_cast<float>(pointer.y / scale));
	send_wheel(static_cast<float>(-pointer.scroll_x), static_cast<float>(-pointer.scroll_y));
	for (int i = 0; i < BUTTON_COUNT; i++) {
		if (pointer.button == button_codes[i]) {
			const uint32_t bit = 1U << i;
			set_buttons(input, pointer.pressed ? input.buttons | bit : input.buttons & ~bit);
		}
	}
}

bool is_transition(const window_event &event) {
	return event.type != WINDOW_EVENT_POINTER_MOTION && event.type != WINDOW_EVENT_POINTER_SCROLL;
}

} // namespace

void input_start() {
	ImGuiIO &io = ImGui::GetIO();
	io.BackendPlatformName = "damage-imgui";
	io.ConfigFlags |= ImGuiConfigFlags_NavEnableKeyboard;
#if HAS_INPUT_EVENTS
	io.ConfigInputTrickleEventQueue = false;
#else
	for (int key = 0; key < ImGuiKey_COUNT; key++) {
		io.KeyMap[key] = key;
	}
#endif
}

bool input_needs_frame(const Input &input, const window_event &event) {
	return input.has_transition || (input.has_motion && is_transition(event));
}

void input_handle(Input &input, const window *source, const window_event &event, float scale) {
	(is_transition(event) ? input.has_transition : input.has_motion) = true;
	switch (event.type) {
	case WINDOW_EVENT_KEY:
		handle_key(input, event.key);
		break;
	case WINDOW_EVENT_KEY_REPEAT:
		// ImGui repeats the keys that edit and move by itself.
		type_text(input, event.key);
		break;
	case WINDOW_EVENT_MODIFIERS:
		input.modifiers = event.modifiers.depressed | event.modifiers.latched;
		send_modifiers(input.modifiers);
		break;
	case WINDOW_EVENT_FOCUS:
		ImGui::GetIO().AddFocusEvent(event.focused);
		break;
	case WINDOW_EVENT_POINTER_LEAVE:
		// On X11 a drag goes on outside the window. On Wayland, leaving ends it with no release.
		if (!input.buttons || window_backend(source) != WINDOW_BACKEND_X11) {
			set_buttons(input, 0);
			send_position(-FLT_MAX, -FLT_MAX);
		}
		break;
	default:
		handle_pointer(input, event.pointer, scale);
	}
}

void input_end_frame(Input &input) {
	input.has_motion = input.has_transition = false;
}

bool input_is_held(const Input &input) {
	return input.buttons || !input.keys.empty();
}
