// ImGui's context, its look, its input and the picture behind it.
#include <cstring>
#include <imgui.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <initializer_list>

#include "ui.h"

namespace {

ImTextureData *picture;

ImVec4 color(uint32_t rgb, float alpha = 1) {
    return {float(rgb >> 16) / 255, float(rgb >> 8 & 0xff) / 255, float(rgb & 0xff) / 255, alpha};
}

void paint(std::initializer_list<ImGuiCol> parts, ImVec4 with) {
    for (ImGuiCol part : parts) ImGui::GetStyle().Colors[part] = with;
}

void set_look(float scale) {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {7, 4};
    style.ItemSpacing = {6, 5};
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.WindowBorderSize = 0;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    style.FontSizeBase = 14;
    style.FontScaleDpi = scale;
    paint({ImGuiCol_Text}, color(0xe3e6ea));
    paint({ImGuiCol_TextDisabled}, color(0x939ba6));
    paint({ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg}, color(0x1d2025));
    paint({ImGuiCol_PopupBg, ImGuiCol_Header}, color(0x282c33));
    paint({ImGuiCol_FrameBg, ImGuiCol_Button}, color(0x343942));
    paint({ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab},
          color(0x434a56));
    paint({ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab,
           ImGuiCol_TextSelectedBg},
          color(0x2f6f9f));
    paint({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive, ImGuiCol_PlotHistogram}, color(0x6fb7e8));
    paint({ImGuiCol_ModalWindowDimBg}, color(0, 0.5f));
}

void drop_picture() {
    if (!picture) return;
    picture->WantDestroyNextFrame = true;
    picture->UnusedFrames = 1;
    picture->SetStatus(ImTextureStatus_WantDestroy);
    ImGui_ImplOpenGL3_UpdateTexture(picture);
    IM_DELETE(picture);
    picture = nullptr;
}

ImGuiKey key_of(char key) {
    if (key == '\n') return ImGuiKey_Enter;
    if (key == '\033') return ImGuiKey_Escape;
    return ImGuiKey(key <= '9' ? ImGuiKey_0 + (key - '0') : ImGuiKey_A + (key - 'A'));
}

// A slow frame can hold a key's press together with its modifier's release, so this goes by the order of the events.
bool is_held(ImGuiKey modifier) {
    bool held = ImGui::IsKeyDown(modifier);
    for (int i = GImGui->InputEventsTrail.Size; i-- > 0;) {
        const ImGuiInputEvent &event = GImGui->InputEventsTrail[i];
        if (event.Type != ImGuiInputEventType_Key) continue;
        if (event.Key.Key == modifier) held = !event.Key.Down;
        if (event.Key.Down && event.Key.Key >= ImGuiKey_0 && event.Key.Key <= ImGuiKey_Z) return held;
    }
    return ImGui::IsKeyDown(modifier);
}

} // namespace

bool ui_open(GLFWwindow *window) {
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigDragClickToInputText = true;
    io.Fonts->AddFontDefaultVector();
    if (!ImGui_ImplGlfw_InitForOpenGL(window, true)) return false;
    set_look(ImGui_ImplGlfw_GetContentScaleForWindow(window));
    return ImGui_ImplOpenGL3_Init(nullptr);
}

void ui_close() {
    drop_picture();
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

void ui_begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    ImGui::NewFrame();
}

void ui_end_frame() {
    ImGui::Render();
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

bool ui_has_events() { return !GImGui->InputEventsQueue.empty(); }

Input ui_input() {
    const ImGuiIO &io = ImGui::GetIO();
    Input input = {};
    input.window[0] = io.DisplaySize.x;
    input.window[1] = io.DisplaySize.y;
    input.pixels_a_unit = io.DisplayFramebufferScale.x;
    input.scale = ImGui::GetStyle().FontScaleDpi;
    input.pointer[0] = io.MousePos.x;
    input.pointer[1] = io.MousePos.y;
    input.pointer_moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
    input.wheel = io.MouseWheel;
    input.seconds = io.DeltaTime;
    for (int button = 0; button < BUTTON_COUNT; button++) {
        input.down[button] = ImGui::IsMouseDown(button);
        input.pressed[button] = ImGui::IsMouseClicked(button);
    }
    input.double_click = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    input.control = is_held(ImGuiMod_Ctrl);
    input.shift = is_held(ImGuiMod_Shift);
    input.pointer_taken = io.WantCaptureMouse;
    input.keys_taken = io.WantTextInput;
    return input;
}

bool ui_key_down(char key) { return ImGui::IsKeyDown(key_of(key)); }

bool ui_key_pressed(char key) { return ImGui::IsKeyPressed(key_of(key), false); }

void ui_set_picture(const uint8_t *rgba, uint32_t width, uint32_t height) {
    if (picture && picture->Width == int(width) && picture->Height == int(height)) {
        picture->Updates.resize(0);
        picture->Updates.push_back({0, 0, uint16_t(width), uint16_t(height)});
        picture->SetStatus(ImTextureStatus_WantUpdates);
    } else {
        drop_picture();
        picture = IM_NEW(ImTextureData)();
        picture->Create(ImTextureFormat_RGBA32, int(width), int(height));
        picture->SetStatus(ImTextureStatus_WantCreate);
    }
    std::memcpy(picture->GetPixels(), rgba, size_t(picture->GetSizeInBytes()));
    ImGui_ImplOpenGL3_UpdateTexture(picture);
}

void ui_draw_picture(Area area) {
    ImDrawList *behind = ImGui::GetBackgroundDrawList();
    ImVec2 low = {area.x, area.y}, high = {area.x + area.width, area.y + area.height};
    behind->AddRectFilled(low, high, ImGui::GetColorU32(color(0x121417)));
    if (picture) behind->AddImage(picture->GetTexID(), low, high);
}

void ui_draw_ring(const float center[2], float radius) {
    ImDrawList *behind = ImGui::GetBackgroundDrawList();
    behind->AddCircle({center[0], center[1]}, radius, IM_COL32(0, 0, 0, 120), 0, 3);
    behind->AddCircle({center[0], center[1]}, radius, IM_COL32_WHITE);
}
