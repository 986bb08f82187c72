#include "render/svg/embedded.h"

#include "base/base64.h"
#include "base/embed.h"

extern const char fg_viewer_style[], fg_viewer_loader[], fg_viewer_script[], fg_viewer_script_end[];

FG_EMBED(fg_viewer_style, "viewer.css");
FG_EMBED(fg_viewer_loader, "loader.js");
FG_EMBED(fg_viewer_script, "viewer.js.gz");

void fg_embedded_write(struct fg_xml *xml)
{
    size_t size = (uintptr_t)fg_viewer_script_end - (uintptr_t)fg_viewer_script;
    struct fg_buffer base64 = {0};
    fg_base64_encode(&base64, (struct fg_text){fg_viewer_script, size});
    fg_xml_code(xml, "style", fg_viewer_style);
    fg_xml_open(xml, "script");
    fg_xml_attribute(xml, "id", "packed-viewer");
    fg_xml_attribute(xml, "type", "application/gzip");
    fg_xml_raw(xml, fg_buffer_text(&base64));
    fg_xml_close_line(xml);
    fg_xml_code(xml, "script", fg_viewer_loader);
    fg_buffer_free(&base64);
}
