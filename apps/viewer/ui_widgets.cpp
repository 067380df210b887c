// Panes and widgets.
#include <cmath>
#include <imgui.h>

#include "ui.h"

namespace {

constexpr float LABEL_SHARE = 0.38f; // Of a row.
constexpr ImGuiWindowFlags FIXED = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                                   ImGuiWindowFlags_NoFocusOnAppearing;

const char *row_label = "";

// Names a widget by its row.
struct InRow {
    InRow() { ImGui::PushID(row_label); }
    ~InRow() { ImGui::PopID(); }
};

void offer_help(const char *help) {
    if (!help || !ImGui::BeginItemTooltip()) return;
    ImGui::PushTextWrapPos(ImGui::GetFontSize() * 24);
    ImGui::TextUnformatted(help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

float row_width() {
    return ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - ImGui::GetStyle().WindowPadding.x;
}

} // namespace

void ui_begin_pane(const char *name, PaneKind kind, Area area) {
    const ImGuiStyle &style = ImGui::GetStyle();
    ImGui::SetNextWindowPos({area.x, area.y});
    ImGui::SetNextWindowSize({area.width, kind == PANE_CARD ? 0 : area.height});
    ImGui::SetNextWindowBgAlpha(kind == PANE_CARD ? 0.92f : 1);
    float above = kind == PANE_BAR ? (area.height - ImGui::GetTextLineHeight()) / 2 : style.WindowPadding.y;
    ImGui::PushStyleVarY(ImGuiStyleVar_WindowPadding, above);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, kind == PANE_CARD ? 2 * style.FrameRounding : 0);
    ImGui::Begin(name, nullptr,
                 FIXED | (kind == PANE_BAR ? ImGuiWindowFlags_NoScrollbar : 0) |
                     (kind == PANE_CARD ? ImGuiWindowFlags_NoInputs : 0));
    ImGui::PopStyleVar(3);
    ImGui::PushTextWrapPos(kind == PANE_BAR ? -1 : 0);
}

void ui_end_pane() {
    ImGui::PopTextWrapPos();
    ImGui::End();
}

// A window that covers all the others takes their pointer.
void ui_begin_dialog(const char *title, float width) {
    ImVec2 window = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(window);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyleColorVec4(ImGuiCol_ModalWindowDimBg));
    ImGui::PushStyleColor(ImGuiCol_ChildBg, ImGui::GetStyleColorVec4(ImGuiCol_PopupBg));
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 2 * ImGui::GetStyle().FrameRounding);
    ImGui::Begin(title, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::SetCursorPos({(window.x - width) / 2, window.y / 3});
    ImGui::BeginChild("box", {width, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
    ImGui::PushTextWrapPos(0);
    ui_text(INK_ACCENT, "%s", title);
    row_label = title;
}

void ui_end_dialog() {
    ImGui::PopTextWrapPos();
    ImGui::EndChild();
    ImGui::End();
}

bool ui_section(const char *title, bool open_at_first) {
    return ImGui::CollapsingHeader(title, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

void ui_label(const char *label, const char *help, bool resettable) {
    const ImGuiStyle &style = ImGui::GetStyle();
    float start = style.WindowPadding.x + LABEL_SHARE * row_width();
    ImGui::AlignTextToFramePadding();
    ui_text(INK_FAINT, "%s", label);
    offer_help(help);
    ImGui::SameLine(start);
    ImGui::SetNextItemWidth(resettable ? -ImGui::GetFrameHeight() - style.ItemSpacing.x : -FLT_MIN);
    row_label = label;
}

void ui_fill_row() { ImGui::SetNextItemWidth(-FLT_MIN); }

void ui_same_line() { ImGui::SameLine(); }

void ui_gap() { ImGui::Spacing(); }

void ui_text(Ink ink, const char *format, ...) {
    const ImVec4 *colors = ImGui::GetStyle().Colors;
    const ImVec4 inks[] = {colors[ImGuiCol_Text],
                           colors[ImGuiCol_TextDisabled],
                           colors[ImGuiCol_CheckMark],
                           {1, 0.8f, 0.4f, 1},
                           {1, 0.55f, 0.5f, 1}};
    va_list arguments;
    va_start(arguments, format);
    ImGui::TextColoredV(inks[ink], format, arguments);
    va_end(arguments);
}

void ui_progress(float fraction) { ImGui::ProgressBar(fraction, {-FLT_MIN, ImGui::GetFontSize() / 2}, ""); }

bool ui_button(const char *label, ButtonStyle style) {
    float gap = ImGui::GetStyle().ItemSpacing.x, width = std::floor((row_width() + gap) / float(style.share) - gap);
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(style.selected ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    ImGui::BeginDisabled(style.disabled);
    bool pressed = ImGui::Button(label, {width, 0});
    ImGui::EndDisabled();
    ImGui::PopStyleColor();
    offer_help(style.help);
    return pressed;
}

bool ui_drag(double *values, int count, Drag drag) {
    InRow row;
    return ImGui::DragScalarN("##value", ImGuiDataType_Double, values, count, float(drag.speed), &drag.least,
                              &drag.most, drag.format, ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool ui_slider(float *value, float least, float most, const char *format) {
    InRow row;
    return ImGui::SliderFloat("##value", value, least, most, format, ImGuiSliderFlags_AlwaysClamp);
}

bool ui_choice(int *chosen, const char *const *names, int count) {
    InRow row;
    return ImGui::Combo("##value", chosen, names, count, 12);
}

bool ui_check(bool *value) {
    InRow row;
    return ImGui::Checkbox("##value", value);
}

// People choose colours as a screen shows them.
bool ui_color(float linear[3]) {
    InRow row;
    const float gamma = 2.2f;
    float shown[3];
    for (int i = 0; i < 3; i++) shown[i] = std::pow(linear[i], 1 / gamma);
    if (!ImGui::ColorEdit3("##value", shown, ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions))
        return false;
    for (int i = 0; i < 3; i++) linear[i] = std::pow(shown[i], gamma);
    return true;
}

bool ui_reset() {
    InRow row;
    ImGui::SameLine();
    bool pressed = ImGui::Button("x", {ImGui::GetFrameHeight(), 0});
    offer_help("Back to the default");
    return pressed;
}

bool ui_text_field(char *text, size_t size, const char *hint, bool focus) {
    InRow row;
    if (focus) ImGui::SetKeyboardFocusHere();
    return ImGui::InputTextWithHint("##value", hint, text, size,
                                    ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
}
