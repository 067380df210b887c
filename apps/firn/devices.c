// firn devices: what can render here, and why something cannot.
#include "report.h"

enum { MOST_DEVICES = 64 };

static const char *const TRACERS[] = {
    [FIRN_TRACER_BVH] = "bvh", [FIRN_TRACER_PIPELINE] = "pipeline", [FIRN_TRACER_QUERY] = "query"};

static json_t *describe_in_json(const firn_device_info *device) {
    json_t *tracers = json_array();
    for (int i = FIRN_TRACER_BVH; i <= FIRN_TRACER_QUERY; i++)
        if (device->tracers[i]) json_array_append_new(tracers, json_string(TRACERS[i]));
    return json_pack("{ss so so sb sb sb sI ss? so so}", "id", device->id, "name", report_string(device->name),
                     "driver", report_string(device->driver), "usable", device->usable, "software", device->software,
                     "default", device->automatic, "memory_bytes", (json_int_t)device->memory, "tracer", device->tracer,
                     "tracers", tracers, "note", report_string(device->note));
}

static void describe_in_words(const firn_device_info *device) {
    const char *remark = !device->usable     ? " (not usable)"
                         : device->automatic ? " (default)"
                         : device->software  ? " (software)"
                                             : "";
    report_line("%-10s%s%s", device->id, device->name, remark);
    if (*device->driver) report_line("%-10s%s, %.1f GiB", "", device->driver, (double)device->memory / (1 << 30));
    if (device->usable) {
        printf("%-10stracer: %s", "", device->tracer);
        for (int i = FIRN_TRACER_BVH, listed = 0; i <= FIRN_TRACER_QUERY; i++)
            if (device->tracers[i]) printf("%s%s", listed++ ? ", " : "; it can run ", TRACERS[i]);
        putchar('\n');
    }
    if (*device->note) report_line("%-10s%s", "", device->note);
}

static Status run_devices(Arguments *arguments, firn_error *error) {
    firn_device_info devices[MOST_DEVICES];
    size_t count = firn_device_list(devices, MOST_DEVICES);
    if (!arguments->options[OPTION_JSON]) {
        for (size_t i = 0; i < count; i++) describe_in_words(&devices[i]);
        return STATUS_DONE;
    }
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_array_append_new(list, describe_in_json(&devices[i]));
    return report_json(list, nullptr, error) ? STATUS_DONE : STATUS_FAILED;
}

const Command DEVICES_COMMAND = {
    .name = "devices",
    .syntax = "[--json]",
    .summary = "Tells what can render here, and why something cannot",
    .options[OPTION_JSON] = true,
    .run = run_devices,
};
