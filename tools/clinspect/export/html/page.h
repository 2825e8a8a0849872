/* The fixed parts of the report. The build makes these strings from the files in page/. */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_HTML_PAGE_H
#define CLC_TOOLS_CLINSPECT_EXPORT_HTML_PAGE_H

extern const char report_body_html[], report_layout_css[];
extern const char report_data_js[], report_table_js[], report_timeline_js[], report_launch_js[],
    report_main_js[];

#endif
